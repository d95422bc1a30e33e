"""A user's dictionary beside a run's texts: what it covers, lacks and may have wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.corpus.dictionaries.entries import Dictionary, Entry
from posmi_core.corpus.text import Ints
from posmi_core.methods import IMPORTED
from posmi_core.model.corrections import checked_name
from posmi_core.model.model import Model
from posmi_core.support.errors import PosmiError
from posmi_core.teaching import word_classes
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.recording import record
from posmi_core.teaching.session import Session
from posmi_core.teaching.sheets import token_rows
from posmi_core.teaching.word_classes import Classes

LEAST_SHARE = 0.01  # of a named class, for it to be guessed
LEAST_TOKENS, LEAST_PEERS = 3, 5  # of an entry, and other words of its class, for it to be doubted
MOST_OWN, LEAST_OTHER = 0.1, 0.7  # the shares of its own classes, and of the likeliest


class WordGuess(NamedTuple):
    tag: str
    probability: float
    tokens: int  # none, if it is by spelling alone


def _likeliest(classes: Classes) -> list[WordGuess | None]:
    """A cluster's number is no class where others have names."""
    named = np.array([not name.isdecimal() for name in classes.names])
    shares = classes.shares * (named | ~named.any())
    rows = zip(
        shares.argmax(1).tolist(), shares.max(1).tolist(), classes.counts.tolist(), strict=True
    )
    return [
        WordGuess(classes.names[best], round(min(share, 1), 3), count)
        if share >= LEAST_SHARE
        else None
        for best, share, count in rows
    ]


def _are_akin(one: str, other: str) -> bool:
    """Whether one is a kind of the other, as `n.rel` is of `n`, or `transitive verb` of `Verb`."""
    a, b = (set(re.findall(r"[^\s.:_-]+", name.casefold())) for name in (one, other))
    return a <= b or b <= a


def _can_name_a_cluster(name: str) -> bool:
    with suppress(PosmiError):
        return bool(checked_name(name, -1))
    return False


def model_guesses(model: Model, entries: Sequence[Entry]) -> list[WordGuess | None]:
    """Guess for a model that has no corpus, so that each headword stands alone."""
    known = model.trained.text.index
    words = [e.word_in(known) or (e.headword if e.kind == "word" else None) for e in entries]
    if not (asked := list(dict.fromkeys(filter(None, words)))):
        return [None] * len(entries)
    classes = word_classes.by_spelling(model, asked)
    found = dict(zip(asked, _likeliest(classes), strict=True))
    return [found[word] if word else None for word in words]


class Comparison:
    """The model learns the dictionary's classes for this alone, unless it was taught them."""

    def __init__(self, session: Session, dictionary: Dictionary) -> None:
        self.dictionary, self._text = dictionary, session.text
        self._forms = self._text.index.keys() | {word.lower() for word in self._text.words}
        self._imported = session.trained.method.name == IMPORTED
        self._listed: dict[str, list[str]] = defaultdict(list)
        usable = set(filter(_can_name_a_cluster, dictionary.classes))
        for word, entry in dictionary.words(self._text):
            if (own := [c for c in entry.classes if c in usable]) and (
                word in self._text.index or not self._imported
            ):
                self._listed[word] = list(dict.fromkeys(self._listed[word] + own))
        self.is_new = bool(record(editor := Editor(session), AnswerBatch(listed=self._listed)))
        self._session = session.trial(editor.edits) if self.is_new else session
        self._corrections = self._session.corrections
        self._spelled = {name.casefold(): name for name in dictionary.classes}

    def _as_written(self, name: str) -> str:
        """The run may have `NOUN` for the dictionary's `Noun`."""
        return name if name in self.dictionary.classes else self._spelled.get(name.casefold(), name)

    def _in_texts(self, words: Sequence[str], others: Sequence[str] = ()) -> Classes:
        owner = word_classes.owners(self._text, words, others)
        return word_classes.in_texts(self._session, owner, len(words))

    @cached_property
    def _held_out(self) -> tuple[list[str], Classes]:
        words = [word for word in self._listed if word in self._forms]
        return words, word_classes.held_out(self._session, words)

    def _own_shares(self, classes: Classes, row: int, word: str) -> dict[str, float]:
        names = (self._corrections.names[cluster] for cluster in self._corrections.listed[word])
        return {name: float(classes.shares[row, classes.names.index(name)]) for name in names}

    def guesses(self, entries: Sequence[Entry]) -> list[WordGuess | None]:
        """None for an affix or a phrase that the texts do not have as a word."""
        words = [
            e.word_in(self._forms) or (e.headword if e.kind == "word" else "") for e in entries
        ]
        asked = [word for word in dict.fromkeys(words) if word]
        present = [word for word in asked if word in self._forms]
        headwords = [word for word, _ in self.dictionary.words(self._text)]
        found = dict(zip(present, _likeliest(self._in_texts(present, headwords)), strict=True))
        if not self._imported and (absent := [word for word in asked if word not in found]):
            spelled = word_classes.by_spelling(self._session.model, absent)
            found |= zip(absent, _likeliest(spelled), strict=True)
        if homographs := set(present) & self._listed.keys():  # whose other entry is no proof
            judged, classes = self._held_out
            for row, word in enumerate(judged):
                if word in homographs and (guess := found[word]):
                    share = self._own_shares(classes, row, word).get(guess.tag, guess.probability)
                    found[word] = guess._replace(probability=round(min(share, 1), 3))
        return [
            guess._replace(tag=self._as_written(guess.tag)) if (guess := found.get(word)) else None
            for word in words
        ]

    @cached_property
    def _lacking(self) -> np.ndarray:
        """(V,) whether no entry has each word, in any letter case or as a variant."""
        entries = self.dictionary.entries
        forms = {f.lower() for e in entries for f in (e.headword, *e.spellings, *e.variants)}
        return np.array([word.lower() not in forms for word in self._text.words])

    def coverage(self) -> dict[str, float]:
        """Its counts; and the percentages of tokens with a class, and with an entry."""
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
        totals, spelled = Counter[str](), dict[str, str]()
        for at in np.flatnonzero(self._lacking).tolist():
            if any(map(str.isalpha, word := self._text.words[at])):
                totals[word.lower()] += int(self._text.counts[at])
                if word.islower() or word.lower() not in spelled:
                    spelled[word.lower()] = word
        words = [word for word, _ in totals.most_common(count)]
        found = _likeliest(classes := self._in_texts(words))
        columns = {
            "word": pd.array([spelled[word] for word in words], dtype="str"),
            "count": classes.counts,
            "class": pd.array([self._as_written(g.tag) if g else "" for g in found], dtype="str"),
            "probability": np.array([guess.probability if guess else 0.0 for guess in found]),
        }
        return self._with_examples(pd.DataFrame(columns), classes.examples)

    def contradicted(self, count: int) -> pd.DataFrame:
        """The surest first. A class with few words cannot be known by its other members."""
        (words, classes), rows = self._held_out, []
        peers = Counter(name for word in words for name in self._listed[word])
        lines = {w: e.line for w, e in reversed([*self.dictionary.words(self._text)]) if e.classes}
        for row, (word, guess) in enumerate(zip(words, _likeliest(classes), strict=True)):
            own, listed = sum(self._own_shares(classes, row, word).values()), self._listed[word]
            if (
                guess
                and guess.tokens >= LEAST_TOKENS
                and min(peers[name] for name in listed) > LEAST_PEERS
                and own < MOST_OWN
                and not any(_are_akin(name, guess.tag) for name in listed)
                and guess.probability >= LEAST_OTHER
            ):
                tags = "; ".join(listed), self._as_written(guess.tag)
                cells = word, lines[word], guess.tokens, *tags, guess.probability
                rows.append((own, classes.examples[row], cells))
        rows = sorted(rows)[:count]
        names = ["word", "line", "count", "listed", "class", "probability"]
        table = pd.DataFrame([cells for *_, cells in rows], columns=names)
        return self._with_examples(table, np.array([at for _, at, _ in rows], np.int64))
