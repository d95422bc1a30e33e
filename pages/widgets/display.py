"""Charts and tables, shown the same way on every page."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit import column_config as columns

from pages.widgets import actions, selection
from pages.widgets.keyboard_buttons import keyboard_button
from pages.widgets.navigation import go_to
from pages.widgets.state import sent_by, widget_key
from posmi_core.analysis.tables import to_csv
from posmi_core.api.exploring import confidence_title
from posmi_core.store.run import Run

CONFIDENCE_HELP = (
    "Agreement is the share of a consensus's members that put the word in its cluster. Other runs "
    "give their own probability. Neither is the chance of being right, which a spot check on the "
    "Teach page measures. A word that you tagged has 1."
)
ROW_LABELS_WIDTH, LEAST_CELL_WIDTH = 200, 24  # of a matrix on a phone, in pixels
MOST_LISTED = 5_000  # rows of a table that are sent to the browser
COLUMNS: dict[str, Any] = {
    "word": columns.TextColumn("Word", help="Click a word to see its neighbours and sentences."),
    "count": columns.NumberColumn("Count", format="localized"),
    "tokens": columns.NumberColumn("Tokens", format="localized"),
    "cluster": columns.NumberColumn("Cluster"),
    "name": columns.TextColumn("Name"),
    "types": columns.NumberColumn("Types", format="localized"),
    "runner_up": columns.TextColumn("Runner-up", help="The next likeliest cluster."),
    "pinned": columns.CheckboxColumn("Tagged by you"),
    "gold_tag": columns.TextColumn("Gold tag", help="The word's commonest gold tag."),
    "tag": columns.TextColumn("Tag"),
    "examples": columns.TextColumn("Commonest words"),
    "similarity": columns.NumberColumn("Cosine", format="%.3f"),
    "x": None,  # a map's coordinates are in the download only
    "y": None,
}


def confidence_column(run: Run) -> dict[str, Any]:
    title = confidence_title(run)
    return {"confidence": columns.NumberColumn(title, help=CONFIDENCE_HELP, format="%.2f")}


def decimal(label: str, help: str | None = None) -> Any:
    return columns.NumberColumn(label, help=help, format="%.1f")


def _alt_text(name: str) -> str:
    """A chart's or a table's name, for a screen reader."""
    return name.replace("-", " ").replace("_", " ").capitalize()


def chart(
    figure: go.Figure, name: str, key: str | None = None, toolbar: bool = False, **selecting: Any
) -> Any:
    """`name` is that of the picture that the camera button downloads.

    toolbar: show it always, not only under the mouse.
    """
    config = {
        "displayModeBar": toolbar or "hover",
        "displaylogo": False,
        "toImageButtonOptions": {"filename": f"posmi-{name}", "scale": 3},
        "modeBarButtonsToRemove": ["autoScale2d", "zoomIn2d", "zoomOut2d"],
    }
    return st.plotly_chart(figure, key=key or name, config=config, alt=_alt_text(name), **selecting)


def clickable_chart(
    figure: go.Figure, name: str, key: str, on_click: Callable[[int, int], None], cells_across: int
) -> None:
    """A matrix. On a narrow screen it scrolls sideways, so that its cells stay large enough to tap.

    on_click: an action, which gets a cell's row and column in this very figure.
    """
    widget = widget_key(key)  # acting renews it, which clears the selection

    def clicked() -> None:
        for point in _selected(widget, "points")[:1]:
            on_click(round(point["y"]), round(point["x"]))

    with st.container(key=f"scrolling-{key}", gap=None):
        least = ROW_LABELS_WIDTH + LEAST_CELL_WIDTH * cells_across
        st.html(f"<style>.st-key-scrolling-{key} {{--least-width: {least}px}}</style>")
        on_select = actions.callback(key, clicked)
        chart(figure, name, widget, on_select=on_select, selection_mode="points")


def _selected(widget: str, things: str) -> list[Any]:
    """The points or cells that are selected in a chart or a table."""
    return list((sent_by(widget, "selection") or {}).get(things, []))


def download_button(label: str, data: Callable[[], bytes | str], file: str, **look: Any) -> None:
    """data: is called only when the button is pressed. look: for `st.download_button`."""
    look.setdefault("type", "tertiary")
    st.download_button(label, data, file, on_click="ignore", icon=":material/download:", **look)


def download(rows: pd.DataFrame, name: str, key: str | None = None, label: str = "CSV") -> None:
    """Offer a table as CSV."""
    data, file = partial(to_csv, rows), f"posmi-{name}.csv"
    download_button(label, data, file, mime="text/csv", key=f"download-{key or name}")


def table(
    rows: pd.DataFrame,
    name: str,
    key: str | None = None,
    config: Mapping[str, Any] | None = None,
    most_rows: int = 10,
    on_click: Callable[[int], object] | None = None,
) -> None:
    """A table with its download, which has all of its rows even if the table is cut short.

    on_click: an action, which gets the place of a row among these very rows.
    """
    key, all_rows, rows = key or name, rows, rows.head(MOST_LISTED)
    things = rows.filter(["run", "word", "cluster", "tag"]).astype(str)
    identity = f"table-{key}-{hash(tuple(things.to_numpy().flat))}"  # other rows make another table
    widget = widget_key(identity)

    def clicked() -> None:
        for row, _ in _selected(widget, "cells")[:1]:
            if on_click:
                on_click(row)

    with st.container(gap="xxsmall", key=f"clickable-{key}" if on_click else None):
        st.dataframe(
            rows,
            key=widget,
            hide_index=True,
            height=30 * min(max(len(rows), 1), most_rows) + 36,
            row_height=30,
            placeholder="–",
            column_config=COLUMNS | dict(config or {}),
            on_select=actions.callback(identity, clicked) if on_click else "ignore",
            selection_mode="single-cell",
            alt=_alt_text(name),
        )
        label = "CSV" if len(rows) == len(all_rows) else f"CSV, with all {len(all_rows):,} rows"
        download(all_rows, name, key, label)
        if on_click and len(rows):
            keyboard_button("Open a row", identity, lambda: {"Row": _lines(rows)}, on_click)


def _lines(rows: pd.DataFrame) -> list[str]:
    shown = rows.drop(columns=["x", "y"], errors="ignore").round(2).itertuples(index=False)
    return [f"{n}. " + " · ".join(str(x)[:40] for x in row) for n, row in enumerate(shown, 1)]


def word_table(
    rows: pd.DataFrame,
    name: str,
    key: str | None = None,
    most_rows: int = 10,
    config: Mapping[str, Any] | None = None,
) -> None:
    """A table with a column `word`, in which a click opens the Word page."""
    table(rows, name, key, config, most_rows, lambda row: open_word(rows["word"].iloc[row]))


def open_word(word: str) -> None:
    selection.choose("word", word)
    go_to("word")


def vectors_note(run: Run) -> None:
    if not (run.method.own_vectors or (run.method.name == "kmeans" and run.record.vectors)):
        st.caption(
            "This method has no word vectors of its own. These are an SVD of context counts."
        )
