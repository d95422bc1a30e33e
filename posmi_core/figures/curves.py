"""Training curves."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import colour_of, figure, literal, titled


class Curve(NamedTuple):
    title: str
    unit: str
    help: str


CURVES = {
    "batch_objective": Curve(
        "Minibatch objective",
        "nats",
        "The value that each run climbs, as its minibatches estimate it. "
        "Different objectives are on different scales.",
    ),
    "objective": Curve(
        "Whole-corpus objective",
        "nats",
        "The same objective, computed exactly over every token.",
    ),
    "many_to_one": Curve(
        "Accuracy (many-to-one)",
        "%",
        "The share of tokens that are right when each cluster stands for its commonest gold tag.",
    ),
    "v_measure": Curve(
        "V-measure",
        "%",
        "High when each cluster holds one tag and each tag lies in one cluster.",
    ),
    "entropy": Curve(
        "H(Z)",
        "nats",
        "The entropy of the labels. It is highest when all clusters are used evenly.",
    ),
    "cross_entropy": Curve(
        "Cross-entropy H(q, p)",
        "nats",
        "How badly the context predicts a word's cluster. Lower is better.",
    ),
    "agreement": Curve(
        "Agreement",
        "%",
        "The share of the members that agree with a token's cluster, on average. It falls at "
        "first, as more members are heard.",
    ),
    "clusters_used": Curve("Clusters in use", "clusters", "Clusters with at least one token."),
    "one_to_one": Curve(
        "Accuracy (one-to-one)",
        "%",
        "The share of tokens that are right when no two clusters may stand for the same tag.",
    ),
    "variation_of_information": Curve(
        "Variation of information",
        "bits",
        "What the clusters and the tags fail to say about each other. Lower is better.",
    ),
}

AXES = {"step": "Step", "tokens": "Tokens seen", "seconds": "Seconds of training"}


def curve_figure(
    history: pd.DataFrame,
    measure: str,
    x: str = "step",
    colours: Mapping[str, str] | None = None,
    height: int = 380,
) -> go.Figure:
    """A line per run, from the columns run, `x` and `measure`.

    With `colours` by run, the caller shows the legend.
    """
    curve, traces = CURVES[measure], list[dict[str, object]]()
    rows = history.reindex(columns=["run", x, measure]).dropna()
    for run, points in rows.groupby("run", sort=False):
        colour = colours[str(run)] if colours else colour_of(len(traces))
        traces.append(
            {
                "type": "scatter",
                "x": points[x].tolist(),
                "y": points[measure].tolist(),
                "name": literal(run),
                "mode": "lines+markers" if len(points) < 40 else "lines",
                "line": {"color": colour, "width": 2},
                "marker": {"color": colour, "size": 5},
                "hovertemplate": "%{y:.4~g} at %{x:,}",
            }
        )
    counting = {"rangemode": "tozero", "tickformat": "d"} if measure == "clusters_used" else {}
    return figure(
        traces,
        height,
        showlegend=not colours,
        xaxis=titled(AXES[x], rangemode="tozero"),
        yaxis=titled(curve.unit if colours else f"{curve.title}, {curve.unit}", **counting),
        uirevision=x,
    )
