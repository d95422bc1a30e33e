"""Transitions between clusters, their sizes, and clusters per word."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import ACCENT, colour_of, figure, literal, titled
from posmi_core.support.errors import counted

SCALE = [[0, "rgba(61, 111, 209, 0.03)"], [1, "rgba(61, 111, 209, 1)"]]


def transition_figure(shares: pd.DataFrame) -> go.Figure:
    """Draw a table of percentages. A heatmap sends no clicks, so markers lie over the cells."""
    cells, names = shares.to_numpy(), [literal(name, 14) for name in shares.index]
    rows, columns = (places.tolist() for places in np.nonzero(cells))
    heat = {"type": "heatmap", "z": np.sqrt(cells).round(2).tolist(), "zmin": 0, "zmax": 10}
    heat |= {"colorscale": SCALE, "showscale": False, "xgap": 1, "ygap": 1, "hoverinfo": "skip"}
    markers = {
        "type": "scatter",
        "mode": "markers",
        "x": columns,
        "y": rows,
        "marker": {"symbol": "square", "size": 330 / len(names), "color": "rgba(0, 0, 0, 0)"},
        "hoverlabel": {"bgcolor": ACCENT, "font": {"color": "white"}},
        "hovertext": [
            f"After {names[row]}, {_percentage(cells[row, column])} are {names[column]}"
            for row, column in zip(rows, columns, strict=True)
        ],
        "hoverinfo": "text",
    }
    axis = {"tickvals": list(range(len(names))), "ticktext": [*names[:-1], "edge"]}
    axis |= {
        "showgrid": False,
        "fixedrange": True,
        "tickfont": {"size": 11 if len(names) < 25 else 8},
    }
    return figure(
        [heat, markers],
        440 if len(names) < 25 else 560,
        showlegend=False,
        clickmode="event+select",
        dragmode="pan",
        xaxis=titled("Next cluster", side="top", range=[-0.5, len(names) - 0.5], **axis),
        yaxis=titled("Cluster", range=[len(names) - 0.5, -0.5], **axis),
    )


def _percentage(value: float) -> str:
    """Two significant digits, and never an exponent."""
    return np.format_float_positional(float(f"{value:.2g}"), trim="-") + "%"


def size_figure(sizes: pd.DataFrame, unit: str, most: float) -> go.Figure:
    """A bar per row of `Structure.sizes`, for the column `unit`, on an axis that reaches `most`."""
    titles = sizes.get("name", sizes["cluster"])
    names = [literal(name, 14) for name in titles]
    places = list(range(len(sizes)))
    bars = {
        "type": "bar",
        "x": places,
        "y": sizes[unit].tolist(),
        "marker": {"color": list(map(colour_of, sizes["cluster"], titles))},
        "hovertext": [literal(words, 60) for words in sizes["examples"]],
        "hovertemplate": f"%{{y:,}} {unit}<br>%{{hovertext}}<extra></extra>",
    }
    ticks = {
        "tickvals": places,
        "ticktext": names,
        "tickfont": {"size": 11 if len(names) < 25 else 8},
    }
    return figure([bars], 170, xaxis=ticks, yaxis=titled(unit.capitalize(), range=[0, 1.05 * most]))


def ambiguity_figure(table: pd.DataFrame) -> go.Figure:
    """Draw how many words have 1, 2, ... clusters, from `Structure.clusters_per_word`."""
    names = [*map(str, table["clusters"][:-1]), f"{table['clusters'].iloc[-1]} or more"]
    bars = {
        "type": "bar",
        "x": names,
        "y": (100 * table["words"] / max(1, table["words"].sum())).tolist(),
        "marker": {"color": ACCENT},
        "texttemplate": "%{y:.0f}%",
        "textposition": "outside",
        "hovertext": [counted(words, "word") for words in table["words"]],
        "hoverinfo": "text",
    }
    yaxis = titled("% of words", range=[0, 115])
    return figure([bars], 200, xaxis=titled("Clusters", type="category"), yaxis=yaxis)
