"""Hands the words to the map in `chart/`, which the browser draws, zooms and labels by itself."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.views.map.colourings import colourings, group_words
from pages.views.map.layout import MapPoints
from pages.views.map.picks import Picks, note_pick
from pages.widgets.state import sent_by
from posmi_core.analysis.projection import place_beside
from posmi_core.store.run import Run

FOLDER = Path(__file__).with_name("chart")
SCRIPTS = ("camera", "dots", "regions", "labels", "painting", "scene", "gestures", "legend", "main")
HTML, CSS = ((FOLDER / f"map.{kind}").read_text(encoding="utf-8") for kind in ("html", "css"))
# One module, since a component's script cannot import files.
JS = "\n".join((FOLDER / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
SIDE = 99_999  # positions travel as whole numbers up to this
MOST_RARE = 2_000  # words that are picked out and drawn, though too rare to have been laid out


def _key(run: Run) -> str:
    return f"map-{run.record.corpus}"  # whose words the ids are of


def _hidden_groups(run: Run) -> dict[str, Any]:
    """What the chart last said that its legend hides: `groups`, by their numbers in `colour`."""
    return st.session_state.get(_key(run), {}).get("hidden") or {"colour": None, "groups": []}


def hidden_words(run: Run, other: Run | None, words: pd.DataFrame, colour: str) -> set[int]:
    """The ids of all words in the groups that the legend hides, whether or not they are drawn."""
    if (hidden := _hidden_groups(run))["colour"] != colour:
        return set()
    numbers = group_words(run, other, words, colour).numbers
    return set(words.index[np.isin(numbers, hidden["groups"])].tolist())


def rows_to_draw(run: Run, words: pd.DataFrame, layout: MapPoints, picks: Picks) -> pd.DataFrame:
    """The rows to draw, with x and y: the words laid out, and any rarer ones that are picked."""
    size, points = len(layout.points), layout.points
    rare = {word for word in picks.lassoed if word >= size}
    rare |= {*[word for word in picks.found if word >= size][:MOST_RARE]}
    extra = sorted(rare | {word for word in picks.words[:1] if word >= size})
    if extra:
        vectors = run.session.word_vectors
        points = np.vstack([points, place_beside(points, vectors[:size], vectors[extra])])
    return words.iloc[[*range(size), *extra]].assign(x=points[:, 0], y=points[:, 1])


def draw_map(
    run: Run,
    other: Run | None,
    rows: pd.DataFrame,
    layout: MapPoints,
    colour: str,
    picks: Picks,
) -> None:
    """rows: from `rows_to_draw`."""
    low, span = layout.points.min(0), np.ptp(layout.points, axis=0)
    shares = np.where(span > 0, (rows[["x", "y"]].to_numpy() - low) / np.maximum(span, 1e-30), 0.5)
    x, y = (SIDE * shares.clip(0, 1)).astype(np.int64).T.tolist()
    data = {
        "layout": layout.name,
        "ids": rows.index.tolist(),
        "words": rows["word"].tolist(),
        "counts": rows["count"].tolist(),
        "x": x,
        "y": y,
        "side": SIDE,
        "colourings": {name: one._asdict() for name, one in colourings(run, other, rows).items()},
        "colour": colour,
        "query": picks.query,
        "found": rows.index.intersection(picks.found).tolist(),
        "lassoed": picks.lassoed,
        "chosen": picks.chosen,
        "neighbours": picks.neighbours,
        "disputed": picks.disputed and rows.index.intersection(picks.disputed).tolist(),
        "hidden": _hidden_groups(run),
    }
    key = _key(run)

    def picked() -> None:
        if choice := sent_by(key, "picked"):
            note_pick(run, choice)

    chart = st.components.v2.component("posmi_map", html=HTML, css=CSS, js=JS, isolate_styles=False)
    chart(key=key, data=data, on_picked_change=picked, on_hidden_change=lambda: None)
