"""A concordance, as a table with the word down the middle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.widgets.display import download
from posmi_core import queries
from posmi_core.analysis.concordance import Side, concordance, sort_lines, spread
from posmi_core.analysis.tables import with_names
from posmi_core.corpus.metadata import REFERENCE, TRANSLATION
from posmi_core.corpus.text import Corpus
from posmi_core.figures.markup import cluster_chip, isolated, text_direction
from posmi_core.store.run import Run

MOST_SENTENCES = 100
ORDERS: dict[str, Side | None] = {
    "Corpus order": None,
    "Left context": "left",
    "Right context": "right",
}
HEADINGS = {
    "cluster": ("Cluster", "The label that the run gives this token."),
    "context_cluster": ("Context says", "The likeliest cluster under p(z|context) alone."),
    "gold_tag": ("Gold", "The tag that the corpus gives this token."),
    REFERENCE: ("Reference", "Where the sentence is in your own files."),
}


def show_occurrences(corpus: Corpus, run: Run | None, words: list[int]) -> None:
    """Some words, given by their ids, in their sentences."""
    st.subheader("In its sentences" if len(words) == 1 else "In their sentences", anchor=False)
    positions = np.flatnonzero(np.isin(corpus.text.tokens, words))
    shown = spread(positions, MOST_SENTENCES)
    lines = queries.concordance(run, shown) if run else concordance(corpus, shown)
    show_concordance(lines, len(positions), "words", run.cluster_names if run else ())


def show_concordance(lines: pd.DataFrame, total: int, key: str, names: Sequence[str]) -> None:
    """`lines` come from `concordance`, and are a sample of `total`."""
    order = st.segmented_control(
        "Sort by",
        list(ORDERS),
        default="Corpus order",
        required=True,
        key=f"order-{key}",
        label_visibility="collapsed",
    )
    lines = sort_lines(lines, ORDERS[order])
    extra = [name for name in HEADINGS if name in lines]
    head = "<th></th><th></th><th></th>" + "".join(
        f'<th title="{HEADINGS[name][1]}">{HEADINGS[name][0]}</th>' for name in extra
    )
    body = "".join(_row(line, extra, names) for line in lines.to_dict("records"))
    direction = text_direction("".join(lines["left"][:9] + lines["word"][:9]))
    st.html(
        f'<div class="posmi-scroll" dir="{direction}"><table class="posmi-table posmi-concordance">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download(with_names(lines, names), "concordance", key)
        if total > len(lines):
            st.caption(f"{len(lines)} of {total:,} occurrences, evenly spaced through the corpus.")


def _row(line: dict[Any, Any], extra: list[str], names: Sequence[str]) -> str:
    word = isolated(line["word"], 30)
    cells = [
        f'<td class="before">{isolated(line["left"], 400)}</td>',
        f'<td class="keyword" title="Sentence {line["sentence"]}">{word}</td>',
        f'<td class="after">{isolated(line["right"], 400)}</td>',
    ]
    for name in extra:
        content = (
            isolated(line[name], 28 if name == REFERENCE else 16)
            if name in ("gold_tag", REFERENCE)
            else cluster_chip(line[name], names)
        )
        if name == "context_cluster":
            content += f' <span class="posmi-quiet">{line["context_probability"]:.0%}</span>'
        cells.append(f'<td class="tight" dir="ltr">{content}</td>')
    row = f"<tr>{''.join(cells)}</tr>"
    if translation := line.get(TRANSLATION):
        below = f'<td colspan="3">{isolated(translation, 400)}</td>' + "<td></td>" * len(extra)
        row += f'<tr class="translation">{below}</tr>'
    return row
