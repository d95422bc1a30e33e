"""Warnings about a corpus that can be read, but may teach little or be slow to train on."""

from posmi_core.corpus.formats.plain import NO_SPACES
from posmi_core.corpus.text import Corpus

FEW_TOKENS, MANY_TAGS = 10_000, 100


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
    if warning := many_tags(corpus):
        warnings.append(warning)
    return warnings


def many_tags(corpus: Corpus) -> str | None:
    if corpus.gold is None or (tags := len(corpus.gold.names)) <= MANY_TAGS:
        return None
    return (
        f"The corpus has {tags:,} tags, so by default a run has as many clusters, which is slow. "
        "Ask for fewer, such as 45, or read it with a tag map or another tag column."
    )
