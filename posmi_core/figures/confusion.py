"""The confusion matrix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import ACCENT, colour_of, figure, literal, shorten, titled
from posmi_core.support.errors import counted

MOST_COLUMNS_WITH_TEXT = 24
SCALE = [[0, "rgba(61, 111, 209, 0.04)"], [1, "rgba(61, 111, 209, 0.75)"]]  # for any background


def confusion_figure(
    values: pd.DataFrame,
    counts: pd.DataFrame,
    row_words: Sequence[Sequence[str]],
    row_names: Sequence[str],
    column_title: str,
) -> go.Figure:
    """Draw `values`, which are the `counts` or their percentages, with clusters down the rows.

    A heatmap sends no clicks, so markers lie over the cells, and the nearest one takes the
    mouse. A marker's x and y are its cell's place. Large tables have none on empty cells.
    """
    cells, tokens = values.to_numpy(), counts.to_numpy()
    as_shares, roomy = cells.dtype.kind == "f", values.shape[1] <= MOST_COLUMNS_WITH_TEXT
    row_height = 30 if len(values) <= 20 else 19
    names = [literal(name, 14) for name in values.columns]
    titles = [literal(row_names[cluster], 16) for cluster in values.index]
    heat = {
        "type": "heatmap",
        "z": np.sqrt(cells).round(3).tolist(),  # so that small confusions show
        "zmin": 0,
        "colorscale": SCALE,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hoverinfo": "skip",
    }
    rows, columns = (places.tolist() for places in np.nonzero((tokens > 0) | roomy))
    places = list(zip(rows, columns, strict=True))
    markers = {
        "type": "scatter",
        "mode": "markers+text",
        "x": columns,
        "y": rows,
        "text": [_number(cells[place], as_shares) if roomy else "" for place in places],
        "textfont": {"size": 11},
        "marker": {"symbol": "square", "size": row_height - 4, "color": "rgba(0, 0, 0, 0)"},
        "selected": {"marker": {"color": "rgba(238, 125, 32, 0.75)"}},
        "hoverlabel": {"bgcolor": ACCENT, "font": {"color": "white"}},
        "hovertext": [
            f"Cluster {titles[row]} and {names[column]}: {counted(tokens[row, column], 'token')}"
            + (f" ({cells[row, column]:.1f}%)" if as_shares else "")
            for row, column in places
        ],
        "hoverinfo": "text",
    }
    row_labels = [
        f"{literal(shorten(' '.join(row_words[cluster]), 22))}&#8206;  "  # left to right from here
        f'<b>{title}</b> <span style="color:{colour_of(cluster, row_names[cluster])}">■</span>'
        for cluster, title in zip(values.index, titles, strict=True)
    ]
    bare = {"showgrid": False, "fixedrange": True, "tickfont": {"size": 12 if roomy else 10}}
    return figure(
        [heat, markers],
        90 + row_height * len(values),
        showlegend=False,
        clickmode="event+select",
        dragmode="pan",
        hoverdistance=-1 if roomy else 4,
        xaxis=titled(
            literal(column_title, 60),
            side="top",
            tickangle=None if roomy else -90,
            tickvals=list(range(len(names))),
            ticktext=names,
            range=[-0.5, len(names) - 0.5],
            **bare,
        ),
        yaxis=titled(
            "Cluster",
            tickvals=list(range(len(values))),
            ticktext=row_labels,
            range=[len(values) - 0.5, -0.5],
            **bare,
        ),
    )


def _number(value: float, as_share: bool) -> str:
    if not value:
        return ""
    if as_share:
        return f"{value:.0f}" if value >= 0.5 else "·"
    return f"{value / 1000:.0f}k" if value >= 10_000 else f"{value:.0f}"
