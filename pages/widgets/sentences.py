"""A concordance, whose tokens can be corrected and whose sentences can be copied as examples."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.widgets import display
from pages.widgets.fields import pick_one
from pages.widgets.tag_choices import HINT, correctable
from pages.widgets.translations import equivalent_finder
from posmi_core.analysis.concordance import Side, concordance, context_order, spread
from posmi_core.analysis.interlinear import as_gb4e, as_text, example_at
from posmi_core.analysis.tables import to_csv, with_names
from posmi_core.api import exploring
from posmi_core.corpus.text import Corpus, Ints
from posmi_core.figures.concordance import concordance_table
from posmi_core.figures.style import shorten
from posmi_core.store.run import Run

MOST_SENTENCES = 100  # at a time
SAMPLE = "Sample"
ORDERS: dict[str, Side | None] = {
    "Corpus order": None,
    "Left context": "left",
    "Right context": "right",
}
FIRST_EXAMPLES = 3


def show_occurrences(corpus: Corpus, run: Run | None, words: list[int]) -> None:
    """Some words, given by their ids, in their sentences."""
    st.subheader("In its sentences" if len(words) == 1 else "In their sentences", anchor=False)
    show_concordance(corpus, run, np.flatnonzero(np.isin(corpus.text.tokens, words)), "words")


def show_concordance(
    corpus: Corpus,
    run: Run | None,
    positions: Ints,
    key: str,
    stops: Ints | None = None,
    ranked: bool = False,
) -> None:
    """The tokens at some positions, or the spans from those up to `stops`, a hundred at a time.

    run: whose labels are shown, and can be corrected.
    ranked: whether the positions are a few in an order of their own, which is to be kept.
    """
    stops = positions + 1 if stops is None else stops
    order: Ints = np.arange(len(positions))
    chosen, extent = order, ""
    if not ranked:
        order, chosen, extent = _choose_lines(corpus, positions, stops, key)
    shown, shown_stops = positions[chosen], stops[chosen]
    labels, names = (run.labels(), run.cluster_names) if run else (None, ())
    are_words = bool((stops - positions == 1).all())

    def lines_at(rows: Ints) -> pd.DataFrame:
        if run and are_words:
            return exploring.concordance(run, positions[rows])
        lines = concordance(corpus, positions[rows], stops=stops[rows])
        return lines if are_words else lines.drop(columns="gold_tag", errors="ignore")

    lines, find = lines_at(chosen), equivalent_finder(corpus)
    table = concordance_table(corpus, shown, lines, labels, names, find, shown_stops)
    if run:
        correctable(table, key, run, run.corpus.text)
    else:
        st.html(table)
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download_button(
            "CSV",
            lambda: to_csv(with_names(lines_at(order), names)),
            "posmi-concordance.csv",
            mime="text/csv",
            key=f"download-{key}",
            help="All the lines, and not only those that are shown.",
        )
        _copy_examples(corpus, shown, shown_stops, key)
        st.caption(extent + HINT * bool(run))


def _choose_lines(corpus: Corpus, starts: Ints, stops: Ints, key: str) -> tuple[Ints, Ints, str]:
    """Draw the controls. Returns the order of all the lines, those to show, and a note on them."""
    total, row = len(starts), st.container(horizontal=True, vertical_alignment="center")
    options = [SAMPLE] * (total > MOST_SENTENCES) + list(ORDERS)
    with row:
        choice = pick_one(
            "Sort by", options, f"order-{key}-{len(options)}", label_visibility="collapsed"
        )
    side = ORDERS.get(choice)
    order = context_order(corpus.text, starts, stops, side) if side else np.arange(total)
    if total <= MOST_SENTENCES:
        return order, order, ""
    if choice == SAMPLE:
        note = f"{MOST_SENTENCES} of {total:,} occurrences, evenly spaced through the corpus. "
        return order, spread(order, MOST_SENTENCES), note
    content = f"{key}-{hash((corpus.digest, starts.tobytes(), stops.tobytes()))}"
    pages = -(-total // MOST_SENTENCES)
    page = row.number_input(
        "Page",
        1,
        pages,
        key=f"page-{content}-{choice}",
        label_visibility="collapsed",
        width=150,
        persist_state="session",
    )
    row.caption(f"of {pages:,} pages")
    first = (page - 1) * MOST_SENTENCES
    chosen = order[first : first + MOST_SENTENCES]
    return order, chosen, f"Lines {first + 1:,} to {first + len(chosen):,} of {total:,}. "


def _copy_examples(corpus: Corpus, starts: Ints, stops: Ints, key: str) -> None:
    """A popover, in which some of the lines on show become numbered examples."""
    popover = st.popover(
        "Copy examples",
        type="tertiary",
        icon=":material/content_copy:",
        key=f"examples-{key}",
        on_change="rerun",
    )
    if not popover.open:
        return
    examples = [
        example_at(corpus, *span) for span in zip(starts.tolist(), stops.tolist(), strict=True)
    ]
    titles = [
        f"{number}. {example.reference}: {shorten(' '.join(example.words), 60)}"
        for number, example in enumerate(examples, 1)
    ]
    with popover, st.container(width=720):
        rows = st.multiselect(
            "Sentences",
            range(len(examples)),
            range(min(FIRST_EXAMPLES, len(examples))),
            titles.__getitem__,
            key=f"copied-{key}-{hash(starts.tobytes())}",
            persist_state="session",
        )
        if chosen := [examples[row] for row in rows]:
            as_plain, as_latex = st.tabs(["Aligned text", "LaTeX (gb4e)"])
            as_plain.code(as_text(chosen), None)
            as_latex.code(as_gb4e(chosen), "latex")
