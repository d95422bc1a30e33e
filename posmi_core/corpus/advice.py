"""Warnings about a corpus that can be read, but may teach little or be slow to train on."""

from posmi_core.corpus.segmenting import WARNINGS
from posmi_core.corpus.text import Corpus

FEW_TOKENS, MANY_TAGS, MOST_WARNINGS = 10_000, 100, 10


def file_warnings(corpus: Corpus) -> list[str]:
    """What was left out of the files, or may have been misread in them."""
    warnings = [f"{s.file}: {warning}" for s in corpus.sources for warning in s.warnings]
    if (more := len(warnings) - MOST_WARNINGS) > 1:
        warnings[MOST_WARNINGS:] = [f"There are {more:,} more warnings about the files."]
    return warnings


def splitting_warnings(corpus: Corpus) -> list[str]:
    """What the user should check about how the files were read and split."""
    notes = {note for source in corpus.sources for note in source.notes}
    return file_warnings(corpus) + [warning for note, warning in WARNINGS.items() if note in notes]


def advice(corpus: Corpus) -> list[str]:
    """Every warning about a corpus that is to be trained on."""
    warnings = splitting_warnings(corpus)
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
