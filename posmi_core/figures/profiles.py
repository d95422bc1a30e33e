"""Two labels side by side, and a dendrogram of all labels."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from posmi_core.corpus.text import Floats
from posmi_core.figures.style import MUTED, PALETTE, figure, literal, titled

ROW_HEIGHT = 22


def comparison_figure(parts: Mapping[str, pd.DataFrame], label: str, other: str) -> go.Figure:
    """A pair of dots for each feature, under the heading of its part.

    parts: tables with the columns kind, feature, share, other_share, words and other_words.
    """
    ticks, tables = list[str](), []
    for heading, part in parts.items():
        ticks.append(f"<b>{literal(heading)}</b>")
        tables.append(part.set_axis(range(len(ticks), len(ticks) + len(part))))
        ticks += [literal(f"{k}: {f}") for k, f in zip(part["kind"], part["feature"], strict=True)]
    rows = pd.concat(tables)
    pairs = list(zip(rows.index, rows["share"], rows["other_share"], strict=True))
    joins = {
        "type": "scatter",
        "mode": "lines",
        "x": [x for _, first, second in pairs for x in (first, second, None)],
        "y": [y for place, _, _ in pairs for y in (place, place, None)],
        "line": {"color": MUTED, "width": 1.5},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": literal(name),
            "x": rows[prefix + "share"].tolist(),
            "y": rows.index.tolist(),
            "customdata": rows[prefix + "words"].tolist(),
            "cliponaxis": False,
            "marker": {"color": colour, "size": 11, "symbol": symbol},
            "hovertemplate": "%{x:.1f}% of its tokens, in %{customdata} words",
        }
        for name, prefix, colour, symbol in (
            (label, "", PALETTE[0], "circle"),
            (other, "other_", PALETTE[1], "diamond"),
        )
    ]
    places = {"tickvals": list(range(len(ticks))), "ticktext": ticks}
    return figure(
        [joins, *dots],
        ROW_HEIGHT * len(ticks) + 100,
        xaxis=titled("Share of the label's tokens, %", rangemode="tozero"),
        yaxis=places | {"range": [len(ticks) - 0.5, -0.5], "fixedrange": True},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
    )


def dendrogram_figure(linkage: Floats, names: Sequence[str]) -> go.Figure:
    """linkage: as scipy makes it, of at least two labels with these names."""
    from scipy.cluster.hierarchy import dendrogram, leaves_list

    tree = dendrogram(linkage, no_plot=True)
    branches = {
        "type": "scatter",
        "mode": "lines",
        "x": [x for branch in tree["dcoord"] for x in (*branch, None)],
        "y": [y for branch in tree["icoord"] for y in (*branch, None)],
        "line": {"color": PALETTE[0], "width": 1.5},
        "hovertemplate": "Distance %{x:.2f}<extra></extra>",
    }
    leaves = {
        "tickvals": [10 * place + 5 for place in range(len(names))],  # where scipy puts them
        "ticktext": [literal(names[leaf], 50) for leaf in leaves_list(linkage).tolist()],
        "range": [10 * len(names), 0],
        "showgrid": False,
    }
    distance = titled("Distance between their habits", rangemode="tozero")
    return figure([branches], ROW_HEIGHT * len(names) + 70, xaxis=distance, yaxis=leaves)
