"""The curves of the runs that are shown.

The browser draws them, with the scripts in `curves/`. A plotly chart would be made anew at each
refresh, which blinks, loses the zoom and takes time from training.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.views.train.line_styles import LineStyle
from pages.widgets import dialogs, display
from pages.widgets.fields import pick_one
from pages.widgets.state import remembered
from posmi_core.api.exploring import distinct_names, references
from posmi_core.figures.curves import AXES, CURVES, LOGARITHMIC
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run

REFERENCES_HELP = (
    " A dotted line for so many tagged sentences is the plain accuracy of an HMM that is counted "
    "from their gold tags, on the rest of the corpus: what that much tagging by hand would give."
)
NEED_GOLD = ("many_to_one", "v_measure")
IN_ROUNDS = "member_objective"  # the curve of a method whose learning lies in its first few steps

FOLDER = Path(__file__).with_name("curves")
HTML, CSS = ((FOLDER / f"curves.{kind}").read_text(encoding="utf-8") for kind in ("html", "css"))
JS = "\n".join(
    (FOLDER / f"{n}.js").read_text(encoding="utf-8") for n in ("scales", "chart", "main")
)


class Axis(NamedTuple):
    column: str
    logarithmic: bool


def choose_axis(runs: list[Run]) -> Axis:
    column = pick_one("Plot against", list(AXES), "axis", format_func=str.capitalize)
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


def _lines(rows: pd.DataFrame, x: str, measures: list[str]) -> dict[str, Any]:
    """Of one run. A row that lacks a measure has None for it."""
    curves = {
        name: [None if math.isnan(y) else float(f"{y:.6g}") for y in rows[name].tolist()]
        for name in measures
        if name in rows
    }
    return {"steps": rows["step"].tolist(), "x": rows[x].tolist(), "curves": curves}


def _stages(rows: pd.DataFrame, x: str) -> list[tuple[str, float, float]]:
    """The names, starts and ends of a consensus's first member and its rounds."""
    if "round" not in rows:
        return []
    ends, names = rows.groupby("round")[x].max(), {0: "first member", 1: "round 1"}
    spans = zip(ends.index.tolist(), [0, *ends.tolist()], ends.tolist(), strict=False)
    return [(names.get(number, f"{number:g}"), start, end) for number, start, end in spans]


def show_curves(styles: Mapping[Run, LineStyle], table: pd.DataFrame, axis: Axis) -> None:
    """table: the runs' history."""
    runs = list(styles)
    measures = _measures(runs, table, has_gold := runs[0].corpus.gold is not None)
    judged = "accuracy" if "accuracy" in measures else "many_to_one"

    def about(measure: str) -> dict[str, Any]:
        curve, levels = CURVES[measure], _references(runs) if measure == judged else {}
        return curve._asdict() | {
            "help": curve.help + REFERENCES_HELP * bool(levels),
            "levels": levels,
            "logarithmic": measure in LOGARITHMIC,
            "whole": measure == "clusters_used",
        }

    data = {
        "axis": AXES[axis.column],
        "logarithmic": axis.logarithmic,
        "measures": {measure: about(measure) for measure in measures},
        "stages": _stages(table, axis.column) if len(runs) == 1 else [],
        "runs": [
            {"id": run.id, "name": name, **styles[run]._asdict()}
            | _lines(table[table["run"] == name], axis.column, measures)
            for run, name in zip(runs, distinct_names(runs), strict=True)
        ],
    }
    st.components.v2.component("posmi_curves", html=HTML, css=CSS, js=JS, isolate_styles=False)(
        key="curves", data=data
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download(table, "training", label="All curves as CSV")
        st.caption(
            "Drag to zoom."
            + " With gold tags, accuracy and V-measure would be plotted too." * (not has_gold)
        )


@dataclass
class _ReferencesComputed:
    done: bool = False


def _idle(runs: list[Run]) -> bool:
    return not any(run.state in ACTIVE for run in runs)


def await_references(runs: list[Run]) -> None:
    """At the page's end, since on a large corpus they take seconds the first time."""
    if (
        runs
        and _idle(runs)
        and not (awaited := remembered(_ReferencesComputed, runs[0].record.corpus)).done
    ):
        drawn, found = references(runs[0], wait=False), references(runs[0])
        awaited.done = True
        if found != drawn:
            dialogs.redraw_page()


def _references(runs: list[Run]) -> dict[str, float]:
    """The supervised ones are worked out only while nothing trains, lest they hold up a curve."""
    with_dictionary = [run for run in runs if run.record.dictionary]
    alike = len({run.record.dictionary for run in with_dictionary}) == 1
    wait = remembered(_ReferencesComputed, runs[0].record.corpus).done and _idle(runs)
    levels = references((with_dictionary or runs)[0], wait)
    return {name: level for name, level in levels.items() if alike or name != "random choice"}
