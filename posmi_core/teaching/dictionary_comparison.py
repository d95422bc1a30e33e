"""A user's dictionary beside a run's texts: what it covers, lacks and may have wrong."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from posmi_core.corpus.dictionaries.entries import Dictionary, Entry
from posmi_core.corpus.formats.interlinear import BREAKS
from posmi_core.corpus.morphology import morphemes_of
from posmi_core.corpus.text import Ints
from posmi_core.methods import IMPORTED
from posmi_core.model.corrections import checked_name
from posmi_core.numerics.sparse import count_pairs
from posmi_core.support.errors import PosmiError
from posmi_core.teaching import word_classes
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.entry_evidence import word_forms
from posmi_core.teaching.entry_guesses import guess_entries
from posmi_core.teaching.recording import record
from posmi_core.teaching.session import Session
from posmi_core.teaching.sheets import token_rows

LEAST_TOKENS, LEAST_PEERS = 3, 5  # of an entry, and other words of its class, for it to be doubted
MOST_LISTED, LEAST_OTHER = 0.1, 0.7  # the shares of its own classes, and of the likeliest


def _are_akin(one: str, other: str) -> bool:
    """Whether one is a kind of the other, as `n.rel` is of `n`, or `transitive verb` of `Verb`."""
    a, b = (set(re.findall(r"[^\s.:_-]+", name.casefold())) for name in (one, other))
    return a <= b or b <= a


def _can_name_a_cluster(name: str) -> bool:
    with suppress(PosmiError):
        return bool(checked_name(name, -1))
    return False


class Comparison:
    """A dictionary and a session's corpus. The session itself does not change."""

    def __init__(self, session: Session, dictionary: Dictionary) -> None:
        self.dictionary, self._session, self._text = dictionary, session, session.text
        self._forms = word_forms(session)

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        """The classes of each word, as a model can be taught them."""
        listed = defaultdict[str, list[str]](list)
        usable = set(filter(_can_name_a_cluster, self.dictionary.classes))
        tags_new_words = self._session.trained.method.name != IMPORTED
        for word, entry in self.dictionary.words(self._text):
            classes = [name for name in entry.classes if name in usable]
            if classes and (tags_new_words or word in self._text.index):
                listed[word] = list(dict.fromkeys(listed[word] + classes))
        return listed

    @cached_property
    def _taught(self) -> Session:
        """The session as it would be if it were taught the dictionary."""
        is_new = record(editor := Editor(self._session), AnswerBatch(listed=self._listed))
        return self._session.trial(editor.edits) if is_new else self._session

    @property
    def is_new(self) -> bool:
        """Whether teaching the dictionary would tell the model anything."""
        return self._taught is not self._session

    @cached_property
    def _lacking(self) -> np.ndarray:
        """(V,) whether no entry has each word, in any letter case or as a variant."""
        return np.array([word.lower() not in self._entry_forms for word in self._text.words])

    @cached_property
    def _entry_forms(self) -> set[str]:
        entries = self.dictionary.entries
        return {f.lower() for e in entries for f in (e.headword, *e.spellings, *e.variants)}

    def _made_of_entries(self) -> np.ndarray:
        """Return (V,) whether most analyses of each word have an entry for every morpheme."""
        text, layer = self._text, self._session.corpus.layers.morphemes
        if layer is None:
            return np.zeros(len(text.words), bool)
        listed = {form.strip(BREAKS) for form in self._entry_forms}
        is_listed = [
            listed.issuperset(part.strip(BREAKS) for part in morphemes_of(analysis.lower()))
            for analysis in layer.values
        ]
        votes = np.where(is_listed, 1, -1)[layer.ids] * (layer.ids > 0)
        return np.bincount(text.tokens, votes, len(text.words)) > 0

    def coverage(self) -> dict[str, float]:
        """Return its counts, and the percentages of tokens with a class and with an entry."""
        text, proper = self._text, self._session.baseline.vocabulary.proper
        classed = {word for word, entry in self.dictionary.words(text) if entry.classes}
        has = [w in classed or (w.lower() in classed and w not in proper) for w in text.words]
        in_texts = sum(entry.word_in(self._forms) is not None for entry in self.dictionary.entries)
        return self.dictionary.counts() | {
            "in_texts": in_texts,
            "coverage": float(100 * text.counts[has].sum() / len(text)),
            "listed": float(100 * text.counts[~self._lacking].sum() / len(text)),
        }

    def _with_examples(self, table: pd.DataFrame, positions: Ints) -> pd.DataFrame:
        rows = token_rows(self._session.corpus, positions).rename(columns={"context": "example"})
        return pd.concat([table, rows.drop(columns=["word", "token"])], axis=1)

    def missing(self, count: int) -> pd.DataFrame:
        """List the commonest words that have no entry, and are not made of entries either."""
        text, totals, spelled = self._text, Counter[str](), dict[str, str]()
        analysed = {text.words[at].lower() for at in np.flatnonzero(self._made_of_entries())}
        for at in np.flatnonzero(self._lacking).tolist():
            if any(map(str.isalpha, word := text.words[at])) and word.lower() not in analysed:
                totals[word.lower()] += int(text.counts[at])
                if word.islower() or word.lower() not in spelled:
                    spelled[word.lower()] = word
        words = [word for word, _ in totals.most_common(count)]
        owners = word_classes.owners(text, words)
        use = word_classes.in_texts(self._session, owners, len(words))
        pairs = zip(words, self._usual_glosses(owners, len(words)), strict=True)
        entries = [Entry(word, (), 0, "word", glosses=glosses) for word, glosses in pairs]
        guesses = list(filter(None, guess_entries(self._session, self.dictionary, entries)))
        columns = {
            "word": pd.array([spelled[word] for word in words], dtype="str"),
            "count": use.counts,
            "class": pd.array([guess.tag for guess in guesses], dtype="str"),
            "probability": np.array([guess.probability for guess in guesses], np.float64),
        }
        return self._with_examples(pd.DataFrame(columns), use.examples)

    def _usual_glosses(self, owners: Ints, size: int) -> list[tuple[str, ...]]:
        """Return the commonest gloss, if any, of each of the words that `owners` numbers."""
        if (layer := self._session.corpus.layers.glosses) is None or not size:
            return [()] * size
        words = owners[self._text.tokens]
        glossed = (words >= 0) & (layer.ids > 0)
        counts = count_pairs(words[glossed], layer.ids[glossed], (size, len(layer.values)))
        return [(layer.values[id],) if id else () for id in counts.argmax(axis=1).tolist()]

    def contradicted(self, count: int) -> pd.DataFrame:
        """List entries that are used unlike their class, the surest first.

        A class with few words cannot be known by its other members, so it is never doubted.
        """
        words = [word for word in self._listed if word in self._forms]
        use, corrections = word_classes.held_out(self._taught, words), self._taught.corrections
        tag_shares = use.shares * np.isin(use.names, [*corrections.tags()])  # no cluster's number
        peers = Counter(name for word in words for name in self._listed[word])
        lines = {w: e.line for w, e in reversed([*self.dictionary.words(self._text)]) if e.classes}
        rows = []
        for row, word in enumerate(words):
            taught = {corrections.names[cluster] for cluster in corrections.listed[word]}
            listed_share = sum(use.shares[row, use.names.index(name)] for name in taught)
            listed, likeliest = self._listed[word], use.names[tag_shares[row].argmax()]
            if (
                use.counts[row] >= LEAST_TOKENS
                and min(peers[name] for name in listed) > LEAST_PEERS
                and listed_share < MOST_LISTED
                and (share := float(tag_shares[row].max())) >= LEAST_OTHER
                and not any(_are_akin(name, likeliest) for name in listed)
            ):
                entry = word, lines[word], use.counts[row], "; ".join(listed)
                guess = self._as_written(likeliest), round(min(1, share), 3)
                rows.append((listed_share, use.examples[row], (*entry, *guess)))
        rows = sorted(rows)[:count]
        names = ["word", "line", "count", "listed", "class", "probability"]
        table = pd.DataFrame([cells for *_, cells in rows], columns=names)
        return self._with_examples(table, np.array([at for _, at, _ in rows], np.int64))

    def _as_written(self, tag: str) -> str:
        """Return a tag as the dictionary spells it, such as its Noun for NOUN."""
        classes = self.dictionary.classes
        by_folded = {name.casefold(): name for name in classes}
        return tag if tag in classes else by_folded.get(tag.casefold(), tag)
