"""A translation as tokens, and their links to the tokens of the text."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.layers import Layers, Translation
from posmi_core.corpus.morphology import word_structures
from posmi_core.corpus.segmenting import Segmenter
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Ints, Text
from posmi_core.methods.universal.alignment import Side, align
from posmi_core.numerics.sparse import Sparse, numbering
from posmi_core.spelling.case import WORDLIKE

CLITIC = regex.compile(
    r"(?i)((?:[cdjlmnst]|\p{L}*qu)')([aeiouyhàâéèêîôœ].*)|(\p{L}+?)(n't|'(?:s|re|ve|ll|m|d))"
)
"""A French or English word that treebanks split in two: l'eau, don't, she's."""


class AlignedTranslation(NamedTuple):
    text: Text  # M tokens, in the sentences that have any
    offsets: Ints  # (S + 1,) of those tokens, for each sentence of the corpus
    links: Sparse  # (N, M) the probability that a token is translated by another


def sentences_of(translation: Translation) -> Iterable[str]:
    return (translation.sentences[number] for number in range(len(translation.sentences)))


def _parts(word: str) -> list[str]:
    match = CLITIC.fullmatch(word)
    return [part for part in match.groups() if part] if match else [word]


def _tokenise(translation: Translation) -> tuple[Text, Ints] | None:
    words_of, parts_of = Segmenter(sentences_of(translation), Splitting()).words, cache(_parts)
    builder, offsets = CorpusBuilder(verbatim=True), [0]
    for sentence in sentences_of(translation):
        if WORDLIKE.search(sentence):
            words = list(chain.from_iterable(map(parts_of, words_of(sentence.replace("’", "'")))))
            builder.add([(words, [""] * len(words))])
        offsets.append(len(builder))
    return (builder.build().text, np.array(offsets)) if len(builder) else None


def _numbered(strings: Iterable[str], tokens: Ints) -> Ints:
    """For each token, a number that is equal where the strings of their words are."""
    return numbering(strings)[0][tokens]


def _stems(text: Text, layers: Layers) -> Ints:
    """(N,) numbers for each token's stem, or its first letters if it is not cut into morphemes."""
    beginnings = [word.lower()[:4] for word in text.words]
    if not layers.morphemes:
        return _numbered(beginnings, text.tokens)
    stems, ids = [word.stem for word in word_structures(layers)], layers.morphemes.ids
    return _numbered([*beginnings, *stems], np.where(ids, len(beginnings) + ids, text.tokens))


def align_translation(
    text: Text, layers: Layers, translation: Translation, threads: int = 1
) -> AlignedTranslation | None:
    """Tokenise and align one of a text's translations. Returns None if it has no word."""
    if not (tokenised := _tokenise(translation)):
        return None
    other, offsets = tokenised
    lowers = [word.lower() for word in (*text.words, *other.words)]
    spellings = numbering(word[:4] for word in lowers)[0]
    is_word = np.array([WORDLIKE.search(word) is not None for word in lowers])
    other_words = len(text.words) + other.tokens
    source = Side(text.offsets, spellings[text.tokens], is_word[text.tokens])
    target = Side(offsets, spellings[other_words], is_word[other_words])
    beginnings = _numbered((word.lower()[:5] for word in other.words), other.tokens)
    endings = _numbered((word.lower()[-5:] for word in text.words), text.tokens)
    views = [(_stems(text, layers), beginnings), (endings, beginnings)]
    return AlignedTranslation(other, offsets, align(source, target, views, threads))
