"""Warnings about a corpus that can be read, but may teach little or be slow to train on."""

from posmi_core.corpus.segmenting import WARNINGS
from posmi_core.corpus.tables.table import ERROR_CAUSE
from posmi_core.corpus.text import Corpus

FEW_TOKENS, MANY_TAGS = 10_000, 100


def splitting_warnings(corpus: Corpus) -> list[str]:
    notes = {note for source in corpus.sources for note in source.notes}
    return [warning for note, warning in WARNINGS.items() if note in notes] + [
        note for note in sorted(notes) if note.endswith(ERROR_CAUSE)
    ]


def advice(corpus: Corpus) -> list[str]:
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
