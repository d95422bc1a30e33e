"""The words of a translation that stand for each word of a corpus, to show beside it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.layers import Layers, Translation
from posmi_core.corpus.text import Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.languages import KNOWN_IN_TEXT, choose_tagger
from posmi_core.methods.universal.matching import check_translation
from posmi_core.methods.universal.translations import align_translation, sentences_of
from posmi_core.numerics.sparse import numbering

LIKELY = 0.35  # the probability from which a link is shown
LEAST_SHARE = 0.05  # of a word's translated tokens, for one of its commonest equivalents


class Equivalent(NamedTuple):
    word: str  # of the translation
    tag: str  # its usual universal tag there, or empty if its language has no tagger
    share: float  # of the translated tokens of the corpus's word


class _Links(NamedTuple):
    """The likeliest links from N tokens to the M tokens of one translation."""

    translation: Translation
    text: Text  # of the translation
    offsets: Ints  # (S + 1,) of its tokens, for each sentence of the corpus
    targets: Ints  # (N,) a position among those tokens, or -1
    tags: Ints | None  # (M,) places in UPOS


def _link(text: Text, layers: Layers, translation: Translation) -> _Links | None:
    usable = check_translation(text, translation).usable
    if not (aligned := align_translation(text, layers, usable)):
        return None
    links = aligned.links.tocoo()
    likely = np.flatnonzero(links.data >= LIKELY)
    likely = likely[np.lexsort((-links.data[likely], links.row[likely]))]
    rows, firsts = np.unique(links.row[likely], return_index=True)
    targets = np.full(len(text), -1, np.int32)
    targets[rows] = links.col[likely[firsts]]
    chosen = choose_tagger(translation.language, sentences_of(usable), KNOWN_IN_TEXT)
    tags = chosen.tagger.labels(aligned.text) if chosen else None
    return _Links(translation, aligned.text, aligned.offsets, targets, tags)


class Equivalents:
    """Needs only a corpus, so it serves a run of any method."""

    def __init__(self, text: Text, links: Sequence[_Links | None]) -> None:
        self._text, self._links = text, links

    @classmethod
    def of(cls, text: Text, layers: Layers) -> "Equivalents | None":
        """Align every translation. Returns None if there is none that matches the text."""
        links = [_link(text, layers, translation) for translation in layers.translations]
        return cls(text, links) if any(links) else None

    def span(self, position: int, translation: int = 0) -> tuple[int, int] | None:
        """Where a token's likely equivalent starts and ends in its sentence's translation.

        translation: a place in `layers.translations`.
        """
        if not (links := self._links[translation]) or (target := links.targets[position]) < 0:
            return None
        sentence = int(self._text.sentence_of(np.array([position]))[0])
        written = links.translation.sentences[sentence].replace("’", "'")
        start = stop = 0
        for word in links.text.spell(links.offsets[sentence], target + 1):
            if (start := written.find(word, stop)) >= 0:  # unless tokenising has respelled it
                stop = start + len(word)
        return (start, stop) if start >= 0 else None

    def commonest(self, word: str, count: int = 3) -> list[Equivalent]:
        """A word's commonest equivalents, in the first translation that gives it any."""
        positions = np.flatnonzero(self._text.tokens == self._text.index.get(word, -1))
        found = (self._ranked(links, positions)[:count] for links in self._links if links)
        return next(filter(None, found), [])

    def _ranked(self, links: _Links, positions: Ints) -> list[Equivalent]:
        translated = np.count_nonzero(np.diff(links.offsets)[self._text.sentence_of(positions)])
        targets = links.targets[positions][links.targets[positions] >= 0]
        words = links.text.tokens[targets]
        kinds, _ = numbering(links.text.words[word].lower() for word in words.tolist())
        counts, equivalents = np.bincount(kinds), []
        for kind in np.argsort(-counts, kind="stable").tolist():
            if counts[kind] < LEAST_SHARE * translated:
                break
            spelling = links.text.words[np.bincount(words[kinds == kind]).argmax()]
            tags = None if links.tags is None else links.tags[targets[kinds == kind]]
            tag = "" if tags is None else UPOS[np.bincount(tags).argmax()]
            equivalents.append(Equivalent(spelling, tag, float(counts[kind] / translated)))
        return equivalents
