"""More corpora from one treebank: as field texts come, and as other languages might be."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate

import numpy as np

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import Corpus
from posmi_core.spelling.features import PUNCTUATION

Sentences = list[list[tuple[str, str]]]
Change = Callable[[Sentences, np.random.Generator], Sentences]

AFFIXABLE = ("ADP", "AUX", "DET", "PART", "PRON", "SCONJ")


def excerpt(sentences: Sentences, rng: np.random.Generator, tokens: int) -> Sentences:
    """Consecutive sentences, from anywhere."""
    start = int(rng.integers(len(sentences)))
    turned = sentences[start:] + sentences[:start]
    sizes = accumulate(map(len, turned), initial=0)
    return [sentence for sentence, size in zip(turned, sizes, strict=False) if size < tokens]


def lower_case(sentences: Sentences, rng: np.random.Generator) -> Sentences:
    return [[(word.lower(), tag) for word, tag in sentence] for sentence in sentences]


def unpunctuated(sentences: Sentences, rng: np.random.Generator) -> Sentences:
    return [
        [
            (word, tag)
            for word, tag in sentence
            if tag != "PUNCT" and not PUNCTUATION.fullmatch(word)
        ]
        for sentence in sentences
    ]


def fused(sentences: Sentences, rng: np.random.Generator) -> Sentences:
    """Some kinds of function word become affixes, on the side where they stand least freely."""
    for tag in rng.choice(AFFIXABLE, 3, replace=False).tolist():
        ends = Counter(
            side
            for sentence in sentences
            for side, ordered in ((1, sentence), (-1, sentence[::-1]))
            for place, (_, found) in enumerate(ordered)
            if found == tag and (place == 0 or ordered[place - 1][1] == "PUNCT")
        )
        step = -1 if ends[1] > ends[-1] else 1  # what opens clauses leans on the next word
        sentences = [_fuse(sentence[::step], tag, step)[::step] for sentence in sentences]
    return sentences


def _fuse(sentence: list[tuple[str, str]], affix: str, step: int) -> list[tuple[str, str]]:
    joined = sentence[:1]
    for word, tag in sentence[1:]:
        host, kind = joined[-1]
        if tag == affix and len(word) <= 4 and kind not in ("PUNCT", "NUM", "SYM", ""):
            whole = "".join([host, word.lower()][::step])
            joined[-1] = whole.capitalize() if host.istitle() else whole, kind
        else:
            joined.append((word, tag))
    return joined


def some(tokens: int) -> Change:
    return partial(excerpt, tokens=tokens)


WHOLE = "whole"
VARIANTS: dict[str, tuple[Change, ...]] = {
    WHOLE: (),
    "bare": (lower_case, unpunctuated, some(15_000)),
    "small": (some(3_000),),
    "small and bare": (lower_case, unpunctuated, some(3_000)),
    "fused": (some(15_000), fused),
}


def changed(corpus: Corpus, changes: Iterable[Change], seed: int = 0) -> Corpus:
    if not (changes := list(changes)):
        return corpus
    sentences = [list(zip(*sentence, strict=True)) for sentence in corpus.sentences()]
    rng, builder = np.random.default_rng([seed, len(corpus.text)]), CorpusBuilder()
    for change in changes:
        sentences = [sentence for sentence in change(sentences, rng) if sentence]
    builder.add(([w for w, _ in sentence], [t for _, t in sentence]) for sentence in sentences)
    return builder.build(corpus.name)
