"""A measure against the number of clusters."""

import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import ACCENT, PALETTE, figure, titled

UNITS = {"information": "bits per token", "stability": "% of tokens"}


def count_figure(table: pd.DataFrame, measure: str) -> go.Figure:
    """Draw `measure` against the column clusters, with the suggested number marked."""
    marked = table["suggested"].tolist()
    line = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": table["clusters"].tolist(),
        "y": table[measure].tolist(),
        "line": {"color": ACCENT},
        "marker": {"size": [(7, 14)[m] for m in marked], "color": [PALETTE[m] for m in marked]},
        "hovertemplate": "%{y:.3~g} at %{x} clusters<extra></extra>",
    }
    xaxis = titled("Clusters", type="log", tickvals=line["x"])
    return figure([line], 220, xaxis=xaxis, yaxis=titled(UNITS[measure]))
