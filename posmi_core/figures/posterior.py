"""A word's distribution over clusters."""

import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import colour_of, figure, literal, titled


def posterior_figure(clusters: pd.DataFrame) -> go.Figure:
    """A bar per row, from the columns cluster, probability and examples, and any name."""
    places, titles = list(range(len(clusters))), clusters.get("name", clusters["cluster"])
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": clusters["probability"].tolist(),
        "y": places,
        "marker": {"color": list(map(colour_of, clusters["cluster"], titles))},
        "texttemplate": "%{x:.1%}",
        "textposition": "outside",
        "cliponaxis": False,
        "hovertemplate": "%{x:.4g}<extra></extra>",
    }
    names = [
        f"{literal(examples, 24)}&#8206;  <b>{literal(name, 16)}</b> "
        for name, examples in zip(titles, clusters["examples"], strict=True)
    ]
    bare = {"fixedrange": True, "showgrid": False}
    return figure(
        [bars],
        80 + 36 * len(clusters),
        xaxis=titled(
            "The model's P(cluster | word)", range=[0, 1.2], tickvals=[0, 0.5, 1], fixedrange=True
        ),
        yaxis={"tickvals": places, "ticktext": names, "autorange": "reversed"} | bare,
    )
