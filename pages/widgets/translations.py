"""Sentences with their glosses and translation, in which a word's likely equivalent is marked."""

from typing import TYPE_CHECKING

from pages.widgets.background import Pending, in_background
from posmi_core.corpus.text import Corpus
from posmi_core.figures.interlinear import FindEquivalent

if TYPE_CHECKING:
    from posmi_core.methods.universal.equivalents import Equivalents

PATIENCE = 3.0  # seconds, in which a field corpus is aligned


def equivalents_of(corpus: Corpus) -> "Pending[Equivalents | None]":
    """The alignment with its translation, which a large corpus gets only after a while."""
    if not corpus.layers.translations:
        return Pending(None, None)

    def align(progress: object) -> "Equivalents | None":
        from posmi_core.methods.universal.equivalents import Equivalents

        return Equivalents.of(corpus.text, corpus.layers)

    return in_background(f"equivalents-{corpus.digest}", align, PATIENCE)


def equivalent_finder(corpus: Corpus) -> FindEquivalent | None:
    """For the functions of `figures.interlinear`. None until the corpus has been aligned."""
    equivalents = equivalents_of(corpus).result
    return equivalents.span if equivalents else None
