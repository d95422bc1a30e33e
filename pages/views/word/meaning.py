"""What the corpus's glosses and translations say of a word."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from pages.widgets.background import show_progress
from pages.widgets.translations import equivalents_of
from posmi_core.corpus.layers import TokenLayer
from posmi_core.corpus.text import Corpus, Ints
from posmi_core.corpus.upos import MEANINGS
from posmi_core.figures.markup import isolated

if TYPE_CHECKING:
    from posmi_core.methods.universal.equivalents import Equivalent

MOST_LISTED = 4


def _commonest(layer: TokenLayer, positions: Ints) -> list[tuple[str, int]]:
    ids = layer.ids[positions]
    return [(layer.values[id], n) for id, n in Counter(ids[ids > 0].tolist()).most_common()]


def _listed(counts: list[tuple[str, int]]) -> str:
    shown = ", ".join(f"<b>{isolated(value)}</b> {n:,}" for value, n in counts[:MOST_LISTED])
    return shown + ", …" * (len(counts) > MOST_LISTED)


def equivalents_note(equivalents: Sequence["Equivalent"]) -> str:
    """Such as: Mostly translated by *go*, *went*: verbs."""
    by_tag: dict[str, list[str]] = {}
    for word, tag, share in equivalents:
        shown = f'<i title="{share:.0%} of its tokens"><b>{isolated(word)}</b></i>'
        by_tag.setdefault(tag, []).append(shown)
    groups = (", ".join(words) + _class_name(tag, len(words)) for tag, words in by_tag.items())
    is_most = sum(equivalent.share for equivalent in equivalents) >= 0.5
    return f"{'Mostly' if is_most else 'Most often'} translated by {'; '.join(groups)}"


def _class_name(tag: str, count: int) -> str:
    """What follows some words of one universal tag, such as `: a verb` or `: verbs`."""
    if tag in ("", "X", "PUNCT"):
        return ""
    name = MEANINGS[tag]
    if count > 1:
        return ": " + " or ".join(part + "s" for part in name.split(" or ")).replace("ys", "ies")
    return f": {'an' if name[0] in 'aeiou' else 'a'} {name}"


def show_meaning(corpus: Corpus, word: str) -> None:
    """One line, if the corpus has anything to say."""
    layers, notes, place = corpus.layers, list[str](), st.container()
    positions = np.flatnonzero(corpus.text.tokens == corpus.text.index.get(word, -1))
    equivalents, job = equivalents_of(corpus) if len(positions) else (None, None)
    if equivalents and (commonest := equivalents.commonest(word)):
        notes.append(equivalents_note(commonest))
    if layers.glosses and (glosses := _commonest(layers.glosses, positions)):
        notes.append(f"Glossed {_listed(glosses)}")
    cuts = _commonest(layers.morphemes, positions) if layers.morphemes else []
    if any(cut.lower() != word.lower() for cut, _ in cuts):
        notes.append(f"Cut as {_listed(cuts)}")
    if meanings := layers.meanings.get(word) or layers.meanings.get(word.lower()):
        notes.append(f"In the word list: {isolated('; '.join(meanings), 200)}")
    with place:
        if notes:
            st.html(" · ".join(notes))
        if job:
            show_progress(job, "Aligning the text with its translation")
