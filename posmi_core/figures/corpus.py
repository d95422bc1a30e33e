"""Pictures of a corpus."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import ACCENT, figure, gold_colours, literal, titled


def tag_share_figure(tags: pd.DataFrame) -> go.Figure:
    """A bar per tag, from the columns tag, share and examples."""
    places = list(range(len(tags)))
    names = [literal(tag, 16) for tag in tags["tag"]]
    bars = {
        "type": "bar",
        "x": places,
        "y": tags["share"].tolist(),
        "marker": {"color": gold_colours(tags["tag"].tolist())},
        "hovertext": [
            f"{n}: {literal(x, 60)}" for n, x in zip(names, tags["examples"], strict=True)
        ],
        "hovertemplate": "%{y:.1f}% %{hovertext}<extra></extra>",
    }
    ticks = {
        "tickvals": places,
        "ticktext": names,
        "tickfont": {"size": 12 if len(tags) < 25 else 9},
    }
    return figure([bars], 300, xaxis=ticks, yaxis=titled("Share of tokens (%)"))


def frequency_figure(words: pd.DataFrame) -> go.Figure:
    """Count against rank on log axes, from the columns word and count, commonest first."""
    ranks = np.unique(np.geomspace(1, len(words), 400).round().astype(int))
    shown = words.iloc[ranks - 1]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": ranks.tolist(),
        "y": shown["count"].tolist(),
        "marker": {"color": ACCENT, "size": 6},
        "hovertext": [literal(word) for word in shown["word"]],
        "hovertemplate": "%{hovertext}<br>rank %{x:,}, count %{y:,}<extra></extra>",
    }
    axis = {"type": "log", "dtick": 1}
    return figure([points], 300, xaxis=titled("Rank", **axis), yaxis=titled("Count", **axis))
