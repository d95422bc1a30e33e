"""Each seed of an experiment, and its measures against time."""

import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import colour_of, figure, literal, titled

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "star", "x", "triangle-down")


def strip_figure(cells: pd.DataFrame, measure: str, title: str) -> go.Figure:
    """A point per run: a line for each variant, within which each corpus has a track."""
    variants, corpora = (cells[name].unique().tolist() for name in ("variant", "corpus"))
    traces = []
    for track, corpus in enumerate(corpora):
        rows = cells[cells["corpus"] == corpus].dropna(subset=measure)
        offset = 0.6 * ((track + 0.5) / len(corpora) - 0.5)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": literal(corpus),
                "x": rows[measure].tolist(),
                "y": [variants.index(variant) + offset for variant in rows["variant"]],
                "marker": {"color": colour_of(track), "size": 8, "opacity": 0.75},
                "customdata": rows["seed"].tolist(),
                "hovertemplate": "%{x:.2f} with seed %{customdata}",
            }
        )
    ticks = {"tickvals": list(range(len(variants))), "ticktext": [literal(v, 50) for v in variants]}
    return figure(
        traces,
        110 + len(variants) * (22 + 6 * min(len(corpora), 6)),
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        xaxis=titled(title),
        yaxis={"range": [len(variants) - 0.5, -0.5], **ticks},
    )


def time_figure(summary: pd.DataFrame, measure: str, title: str) -> go.Figure:
    """A point per corpus and variant, numbered by its variant and shaped by its corpus."""
    corpora, summary = summary["corpus"].unique().tolist(), summary.dropna(subset="seconds")
    traces = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": f"{place + 1} {literal(variant, 36)}",
            "text": [str(place + 1)] * len(rows),
            "textposition": "top center",
            "cliponaxis": False,
            "x": rows["seconds"].clip(lower=0.01).tolist(),
            "y": rows[measure].tolist(),
            "marker": {
                "color": colour_of(place),
                "size": 10,
                "symbol": [SYMBOLS[corpora.index(name) % len(SYMBOLS)] for name in rows["corpus"]],
            },
            "hovertext": [literal(name) for name in rows["corpus"]],
            "hovertemplate": "%{hovertext}: %{y:.2f} in %{x:.3~g} s",
        }
        for place, (variant, rows) in enumerate(summary.groupby("variant", sort=False))
    ]
    wide = summary["seconds"].max() > 5 * summary["seconds"].min()  # enough for 1, 2, 5 as ticks
    xaxis = titled("Seconds of training", type="log", dtick="D2" if wide else None, tickformat="~g")
    return figure(traces, 380, xaxis=xaxis, yaxis=titled(title))
