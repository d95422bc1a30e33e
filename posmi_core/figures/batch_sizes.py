"""What training reaches, against its batch size."""

import pandas as pd
import plotly.graph_objects as go

from posmi_core.analysis.bias.findings import title_of
from posmi_core.figures.bias import LEGEND, objective_style, size_axis
from posmi_core.figures.curves import CURVES
from posmi_core.figures.style import figure, titled

DASHES = {"none": "solid", "moving average": "dot", "warm start": "dash"}


def batch_size_figure(summary: pd.DataFrame, measure: str) -> go.Figure:
    """A line per method and remedy: the mean over seeds, with bars from the worst to the best."""
    traces = []
    for _, rows in summary.groupby(["method", "remedy"], sort=False):
        method, remedy, mean = rows["method"].iloc[0], rows["remedy"].iloc[0], rows[measure]
        look = objective_style(method, DASHES.get(remedy, "dashdot"))
        bars = {
            "array": (rows[f"{measure}_high"] - mean).tolist(),
            "arrayminus": (mean - rows[f"{measure}_low"]).tolist(),
        }
        traces.append(
            look
            | {"x": rows["batch_size"].tolist(), "y": mean.tolist()}
            | {"name": title_of(method) + ("" if remedy == "none" else f", {remedy}")}
            | {"error_y": bars | {"color": look["line"]["color"], "thickness": 1, "width": 3}}
            | {"hovertemplate": "%{y:.3~g} at batch size %{x:,}"}
        )
    curve = CURVES[measure]
    return figure(
        traces,
        400,
        xaxis=size_axis(summary["batch_size"]),
        yaxis=titled(f"{curve.title}, {curve.unit}"),
        legend=LEGEND,
        showlegend=True,
    )
