"""What points to the class of a dictionary's entry: its word's use, its gloss and its spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import diags_array, hstack

from posmi_core.corpus.dictionaries.entries import HOMOGRAPH_NUMBER, Dictionary, Entry
from posmi_core.corpus.morphology import grammatical_labels, word_structures
from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods import IMPORTED
from posmi_core.methods.universal.glosses import gloss_probabilities
from posmi_core.model.corrections import labels_of_clusters
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence
from posmi_core.spelling.features import affixes, shape
from posmi_core.teaching import word_classes
from posmi_core.teaching.session import Session
from posmi_core.teaching.word_classes import MOST_TOKENS

SPELLING_WEIGHT = 0.5  # of each prefix and suffix
SMALLEST_SHARE = 0.01  # smaller ones are dropped, so that the features are sparse
GLOSS_WORDS = re.compile(r"[^\s$.,;:()\[\]_=-]+").findall


def word_forms(session: Session) -> set[str]:
    """Return the words that a model knows, as they are written and in lower case."""
    corpus = session.baseline.corpus_if_any
    words = (corpus.text if corpus else session.trained.text).words
    return {*words, *map(str.lower, words)}


class EntryEvidence:
    """Tables with a row for each of E entries. The session has T labels, by name."""

    def __init__(
        self, session: Session, dictionary: Dictionary, entries: Sequence[Entry], words: list[str]
    ) -> None:
        """words: each entry's headword as the texts spell it."""
        self._session, self._dictionary, self._entries = session, dictionary, entries
        self._corpus, self.words = session.baseline.corpus_if_any, words
        self.labels, self._cluster_labels = labels_of_clusters(session.names)
        self.is_tag = np.isin(self.labels, [*session.corrections.tags()])  # (T,) or only a number
        of_words = self._tokens_of_words()
        with_gloss = self._tokens_with_glosses(of_words)
        pairs = list(zip(with_gloss, of_words, strict=True))
        tokens = [glossed if len(glossed) else of_word for glossed, of_word in pairs]
        # (E,) how far the evidence for a word is evidence for this entry, and not for a homograph.
        headwords = Counter(map(_bare_headword, dictionary.entries))
        is_shared = [bool(e.glosses) and headwords[_bare_headword(e)] > 1 for e in entries]
        glossed_share = [len(glossed) / max(1, len(of_word)) for glossed, of_word in pairs]
        self._share_of_word = np.where(is_shared, glossed_share, 1)
        self.counts = np.array([len(positions) for positions in tokens], np.int64)  # (E,)
        samples = [positions[:: 1 + len(positions) // (MOST_TOKENS + 1)] for positions in tokens]
        self._positions, sizes = np.concatenate(samples), np.array(list(map(len, samples)))
        owners = np.repeat(np.arange(len(entries)), sizes)
        sums = count_pairs(owners, np.arange(len(owners)), (len(entries), len(owners)))
        self._mean_by_entry = diags_array(1 / sizes.clip(min=1)) @ sums  # (E, positions)

    def _tokens_of_words(self) -> list[Ints]:
        """Return the positions of each entry's word."""
        if self._corpus is None:
            return [np.zeros(0, np.int64)] * len(self.words)
        text = self._corpus.text
        numbers = {word: number for number, word in enumerate(dict.fromkeys(self.words))}
        headwords = [word for word, _ in self._dictionary.words(text)]
        owners = word_classes.owners(text, list(numbers), headwords)[text.tokens]
        order = np.argsort(owners, kind="stable")
        starts = np.searchsorted(owners[order], np.arange(len(numbers) + 1))
        return [order[starts[numbers[word]] : starts[numbers[word] + 1]] for word in self.words]

    def _tokens_with_glosses(self, of_words: list[Ints]) -> list[Ints]:
        """Return those of each entry's tokens that the texts gloss as the entry does."""
        if self._corpus is None or (layer := self._corpus.layers.glosses) is None:
            return [positions[:0] for positions in of_words]
        ids = defaultdict(list)
        for id, gloss in enumerate(layer.values[1:], 1):
            ids[_gloss_key(gloss)].append(id)
        wanted = (
            [id for g in e.glosses for id in ids.get(_gloss_key(g), ())] for e in self._entries
        )
        pairs = zip(of_words, wanted, strict=True)
        return [positions[np.isin(layer.ids[positions], among)] for positions, among in pairs]

    @cached_property
    def shares(self) -> Floats:
        """(E, T) how the model labels an entry's tokens; or its word alone, if it has none."""
        session, absent = self._session, np.flatnonzero(self.counts == 0)
        shares = np.zeros((len(self.words), len(self.labels)), np.float32)
        if len(self._positions):
            by_token = session.labelling.at(self._positions)[1] @ self._cluster_labels
            shares[:] = self._mean_by_entry @ by_token
        if len(absent) and session.trained.method.name != IMPORTED:
            alone = [self.words[row] for row in absent.tolist()]
            shares[absent] = word_classes.by_spelling(session.model, alone)
        return shares

    @cached_property
    def gloss_tags(self) -> Floats:
        """(E, 17) the universal tags that an entry's glosses suggest, or zeros."""
        glosses = ["; ".join(entry.glosses) for entry in self._entries]
        return gloss_probabilities(glosses, self._dictionary.gloss_language)

    def features(self) -> Sparse:
        """Return (E, F) features."""
        in_texts, of_word = (self.counts > 0)[:, None], self._share_of_word[:, None]
        reliability = (self.counts / (self.counts + 0.5))[:, None]  # few tokens say less
        shares = [self.shares * reliability * of_word, self.shares * ~in_texts * of_word]
        if clusters := self._clusters_around():
            itself, *beside = clusters
            shares += [itself * reliability * of_word]
            shares += [table * reliability * (of_word > 0) for table in beside]
        shares.append(self.gloss_tags)
        blocks = [canonical(np.sqrt(table * (table >= SMALLEST_SHARE))) for table in shares]
        spelling = incidence([shape(word), *affixes(word, 4, 4)] for word in self.words)[0]
        blocks += [
            canonical(diags_array(SPELLING_WEIGHT * self._share_of_word) @ spelling),
            canonical(in_texts),
        ]
        glosses = [" ".join(entry.glosses) for entry in self._entries]
        labels = [
            [x for g in entry.glosses for x in grammatical_labels(g)] for entry in self._entries
        ]
        blocks.append(_unit_bags(GLOSS_WORDS(gloss.casefold()) for gloss in glosses))
        blocks.append(_unit_bags([*found, *["any label"] * bool(found)] for found in labels))
        blocks.append(_unit_bags(self._affixes_taken()))
        return canonical(hstack(blocks))

    def _clusters_around(self) -> list[Floats]:
        """Return (E, K) the untaught clusters of the entry's word, and of those on each side."""
        if self._corpus is None or not len(self._positions):
            return []
        text = self._corpus.text
        with_edge = np.pad(self._session.baseline.word_posteriors, ((0, 1), (0, 1)))
        with_edge[-1, -1] = 1
        columns = [text.tokens[self._positions], *text.contexts(self._positions, 1).T]
        return [self._mean_by_entry @ with_edge[words] for words in columns]

    def _affixes_taken(self) -> list[list[str]]:
        """Return the affixes and clitics that the texts' own analyses attach to each word."""
        by_stem = defaultdict[str, set[str]](set)
        for word in word_structures(self._corpus.layers) if self._corpus else ():
            by_stem[word.stem] |= {*word.prefixes, *word.suffixes}
        return [sorted(by_stem.get(word.lower(), ())) for word in self.words]


def _bare_headword(entry: Entry) -> str:
    return HOMOGRAPH_NUMBER.sub("", entry.headword)


def _gloss_key(gloss: str) -> str:
    """`to be.empty` and `be empty` are one gloss."""
    return " ".join(GLOSS_WORDS(gloss.casefold())).removeprefix("to ")


def _unit_bags(bags: Iterable[Sequence[str]]) -> Sparse:
    """Return a column for each distinct string, and a row of length 1 for each bag of them."""
    matrix = incidence(list(dict.fromkeys(bag)) for bag in bags)[0]
    return canonical(diags_array(matrix.sum(1).clip(min=1) ** -0.5) @ matrix)
