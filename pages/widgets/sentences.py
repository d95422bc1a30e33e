"""A concordance, whose tokens can be corrected."""

import numpy as np
import streamlit as st

from pages.widgets.display import download
from pages.widgets.tag_choices import HINT, correctable
from posmi_core.analysis.concordance import Side, concordance, sort_lines, spread
from posmi_core.analysis.tables import with_names
from posmi_core.api import exploring
from posmi_core.corpus.text import Corpus, Ints
from posmi_core.figures.concordance import concordance_table
from posmi_core.store.run import Run

MOST_SENTENCES = 100
ORDERS: dict[str, Side | None] = {
    "Corpus order": None,
    "Left context": "left",
    "Right context": "right",
}


def show_occurrences(corpus: Corpus, run: Run | None, words: list[int]) -> None:
    """Some words, given by their ids, in their sentences."""
    st.subheader("In its sentences" if len(words) == 1 else "In their sentences", anchor=False)
    show_concordance(corpus, run, np.flatnonzero(np.isin(corpus.text.tokens, words)), "words")


def show_concordance(corpus: Corpus, run: Run | None, positions: Ints, key: str) -> None:
    order = st.segmented_control(
        "Sort by",
        list(ORDERS),
        default="Corpus order",
        required=True,
        key=f"order-{key}",
        label_visibility="collapsed",
    )
    shown, names = spread(positions, MOST_SENTENCES), run.cluster_names if run else ()
    lines = exploring.concordance(run, shown) if run else concordance(corpus, shown)
    lines = sort_lines(lines, ORDERS[order])
    table = concordance_table(corpus.text, shown, lines, run.labels() if run else None, names)
    if run:
        correctable(table, key, run, run.corpus.text)
    else:
        st.html(table)
    with st.container(horizontal=True, vertical_alignment="center"):
        download(with_names(lines, names), "concordance", key)
        cut = f"{len(lines)} of {len(positions):,} occurrences, evenly spaced through the corpus. "
        st.caption(cut * (len(positions) > len(lines)) + HINT * bool(run))
