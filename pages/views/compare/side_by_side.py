"""The structure of one run, or of two side by side."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import dialogs, display
from pages.widgets.keyboard_buttons import keyboard_button
from pages.widgets.markup import plain
from pages.widgets.pacing import let_browser_paint
from pages.widgets.sentences import show_concordance
from pages.widgets.subjects import Subject
from posmi_core.analysis.structure import EDGE, Structure
from posmi_core.analysis.tables import distinct_titles
from posmi_core.figures.markup import isolated
from posmi_core.figures.structure import ambiguity_figure, size_figure, transition_figure
from posmi_core.store.run import Run
from posmi_core.support.errors import counted

MOST_CLUSTERS = 100
GINI = "The Gini coefficient of the sizes in {}: 0 when all are equal, near 1 when one has all."
MEASURES = {
    "sparsity": ("Sparsity", "{:.0f}%", "The share of transitions that are less likely than 1%."),
    "next_entropy": ("Next cluster", "{:.2f} bits", "Its entropy, given a token's own cluster."),
    "token_inequality": ("Unevenness in tokens", "{:.2f}", GINI.format("tokens")),
    "type_inequality": ("Unevenness in types", "{:.2f}", GINI.format("word types")),
    "clusters_per_word": (
        "Clusters per word",
        "{:.2f}",
        "The mean, over words seen twice or more.",
    ),
}


def show_runs(runs: list[Run]) -> None:
    """Each part is a row, with the same scales for both runs."""
    structures = [run.session.structure for run in runs]
    sides = list(zip(runs, structures, strict=True))
    _row(sides, _transitions)
    most = pd.concat([structure.sizes() for structure in structures])[["tokens", "types"]].max()
    _row(sides, partial(_sizes, most=most))
    _row(sides, _ambiguity)


def _row(sides: list[tuple[Run, Structure]], draw: Callable[[Run, Structure], None]) -> None:
    """Each under its name, since on a narrow screen the two runs take turns."""
    for cell, (run, structure) in zip(st.columns(2, gap="large"), sides, strict=False):
        with cell:
            st.html(f'<div class="posmi-side">{isolated(run.title, 150)}</div>')
            draw(run, structure)
        let_browser_paint()


def _sizes(run: Run, structure: Structure, most: "pd.Series[int]") -> None:
    _measures(structure.summary(), "token_inequality", "type_inequality")
    sizes = structure.sizes().iloc[structure.order]
    for unit in ("tokens", "types"):
        figure = size_figure(sizes.head(MOST_CLUSTERS), unit, most[unit])
        display.chart(figure, f"sizes-in-{unit}", f"{unit}-{run.id}")
    display.download(sizes, "cluster-sizes", f"sizes-{run.id}")


def _ambiguity(run: Run, structure: Structure) -> None:
    _measures(structure.summary(), "clusters_per_word")
    table = structure.clusters_per_word()
    display.chart(ambiguity_figure(table), "clusters-per-word", f"ambiguity-{run.id}")
    display.download(table, "clusters-per-word", f"ambiguity-{run.id}")


def _measures(summary: dict[str, float], *names: str) -> None:
    for cell, name in zip(st.columns(2), names, strict=False):
        title, form, help = MEASURES[name]
        cell.metric(title, form.format(summary[name]), help=help)


def _transitions(run: Run, structure: Structure) -> None:
    _measures(structure.summary(), "sparsity", "next_entropy")
    shares = structure.transitions()
    shown = [*range(min(MOST_CLUSTERS, len(shares) - 1)), len(shares) - 1]

    def open_cell(row: int, column: int) -> None:
        draw = partial(_sentences, run, *structure.clusters_at(shown[row], shown[column]))
        title = "Where one cluster follows another"
        dialogs.show(dialogs.Dialog(title, draw, Subject.of(run), "large"))

    figure = transition_figure(shares.iloc[shown, shown])
    display.clickable_chart(figure, "transitions", f"transitions-{run.id}", open_cell, len(shown))
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download(shares.reset_index(allow_duplicates=True), "transitions", run.id)
        cut = " The chart is cut to fit; the CSV is whole." * (len(shown) < len(shares))
        st.caption("Largest clusters first. Click a cell to see its sentences." + cut)
        names = shares.index[shown].tolist()
        keyboard_button("Open a cell", run.id, lambda: {"Cluster": names, "Next": names}, open_cell)


def _sentences(run: Run, first: int, second: int) -> None:
    """It counts anew each time that it is drawn, since tokens can be corrected in it."""
    structure = run.session.structure
    titles = dict(enumerate(distinct_titles(structure.names))) | {-1: EDGE}
    one, other = (plain(titles.get(cluster, str(cluster))) for cluster in (first, second))
    positions = structure.positions(first, second)
    st.markdown(f"**{one}**, then **{other}**: {counted(len(positions), 'time')}.")
    show_concordance(run.corpus, run, positions, "transition")
