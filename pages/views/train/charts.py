"""The curves of the runs that are shown."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
import streamlit as st

from pages.widgets import display
from posmi_core.figures.curves import AXES, CURVES, Pen, curve_figure
from posmi_core.queries import distinct_names, references
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run

REFERENCES_HELP = (
    " A dotted line for so many tagged sentences is the plain accuracy of an HMM that is counted "
    "from their gold tags, on the rest of the corpus: what that much tagging by hand would give."
)
NEED_GOLD = ("many_to_one", "v_measure")
IN_ROUNDS = "member_objective"  # the curve of a method whose learning lies in its first few steps
MOST_ACROSS, HEIGHT = 4, 200


class Axis(NamedTuple):
    column: str
    logarithmic: bool


def choose_axis(runs: list[Run]) -> Axis:
    column = st.segmented_control(
        "Plot against",
        list(AXES),
        default="step",
        required=True,
        format_func=str.capitalize,
        key="axis",
        persist_state="session",
    )
    usual = any(IN_ROUNDS in run.method.curves for run in runs)
    help = "It gives the first steps, where most is learned, as much room as the last."
    key = f"logarithmic-{usual}"
    return Axis(column, st.toggle("Log scale", usual, key, help, persist_state="session"))


def _measures(runs: list[Run], table: pd.DataFrame, has_gold: bool) -> list[str]:
    wanted = {*NEED_GOLD, *{"accuracy"}.intersection(table)} if has_gold else set()
    for run in runs:
        if IN_ROUNDS in run.method.curves and (IN_ROUNDS in table or run.state != "finished"):
            wanted |= set(run.method.curves)
        elif IN_ROUNDS in run.method.curves:  # a refit, or a run from before there were previews
            wanted |= {"objective", "agreement"}.intersection(table)
        else:
            wanted |= {*run.method.curves, "clusters_used"}
    return [name for name in CURVES if name in wanted]


def show_curves(pens: Mapping[Run, Pen], table: pd.DataFrame, axis: Axis, narrow: bool) -> None:
    """table: the runs' history. narrow: whether they have half of the page."""
    runs = list(pens)
    by_name = dict(zip(distinct_names(runs), pens.values(), strict=True))
    measures = _measures(runs, table, has_gold := runs[0].corpus.gold is not None)
    rows = -(-len(measures) // MOST_ACROSS) or 1
    across = (1 + (len(measures) > 2)) if narrow else max(2, -(-len(measures) // rows))
    cells = [cell for _ in range(0, len(measures), across) for cell in st.columns(across)]
    judged = "accuracy" if "accuracy" in measures else "many_to_one"
    for cell, measure in zip(cells, measures, strict=False):
        levels = _references(runs) if measure == judged else {}
        with cell, st.container(gap="xxsmall"):
            help = CURVES[measure].help + REFERENCES_HELP * bool(levels)
            st.markdown(f"**{CURVES[measure].title}**", help=help)
            figure = curve_figure(
                table, measure, axis.column, by_name, HEIGHT, levels, axis.logarithmic
            )
            display.chart(figure, measure)
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download(table, "training", label="All curves as CSV")
        if not has_gold:
            st.caption("With gold tags, accuracy and V-measure would be plotted too.")


def _references(runs: list[Run]) -> dict[str, float]:
    """The supervised ones are worked out only while nothing trains, lest they hold up a curve."""
    with_dictionary = [run for run in runs if run.record.dictionary]
    alike = len({run.record.dictionary for run in with_dictionary}) == 1
    idle = not any(run.state in ACTIVE for run in runs)
    levels = references((with_dictionary or runs)[0], wait=idle)
    return {name: level for name, level in levels.items() if alike or name != "random choice"}
