"""Warnings about a corpus that can be read, but may teach little."""

from posmi_core.corpus.plain import NO_SPACES
from posmi_core.corpus.text import Corpus

FEW_TOKENS = 10_000


def advice(corpus: Corpus) -> list[str]:
    warnings = []
    if any(NO_SPACES in source.notes for source in corpus.sources):
        warnings.append(
            f"{NO_SPACES} posmi cannot find its words, so the clusters would be of characters or "
            "phrases. Put spaces between the words first, with a segmenter for the language."
        )
    if len(corpus.text) < FEW_TOKENS:
        warnings.append(
            f"With {len(corpus.text):,} tokens, the text is too small to learn much from. "
            f"Try for at least {FEW_TOKENS:,}."
        )
    return warnings
