"""Words as points in the plane, for Python programs. The app draws its own map."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from rich.cells import cell_len

from posmi_core.figures.style import colour_of, figure, gold_colours, literal

Colouring = Literal["cluster", "gold_tag", "count", "confidence"]

DOUBT = [[0, "#a50f15"], [0.4, "#e6550d"], [0.7, "#e9b949"], [1, "#3b6fd4"]]
SILENT = {"hoverinfo": "skip", "showlegend": False}
LABELS = 80
LABEL_ROOM = (0.012, 0.03)  # what a character takes up, as a share of the map's width and height


def map_figure(
    words: pd.DataFrame,
    colour: Colouring = "cluster",
    tags: Sequence[str] = (),
    measure: str = "Confidence",
) -> go.Figure:
    """Draw the columns x, y, word, count, cluster and any gold_tag or confidence, commonest first.

    Each point carries its row's index as custom data.
    tags: the corpus's tags, in the order that fixes their colours.
    measure: what to call the confidence.
    """
    words = words.assign(name=words.get("name", words["cluster"]))
    hover = [
        f"<b>{literal(word)}</b><br>count {count:,}, cluster {literal(name)}"
        for word, count, name in words[["word", "count", "name"]].to_numpy().tolist()
    ]
    if "gold_tag" in words:
        hover = [
            f"{text}, {literal(tag)}" for text, tag in zip(hover, words["gold_tag"], strict=True)
        ]
    if "confidence" in words:
        shares = zip(hover, words["confidence"], strict=True)
        hover = [f"{text}<br>{measure.lower()} {share:.2f}" for text, share in shares]
    weight = np.log(words["count"]) / np.log(max(2, words["count"].max()))
    words = words.assign(hover=hover, size=(4 + 11 * weight**2).round(1))
    dots = {"opacity": 0.65, "line": {"width": 0}}
    spelled = words.loc[list(_room_for_labels(words))]
    traces, texts = [], []
    for group, (name, rows, marker) in enumerate(_groups(words, colour, tags, measure)):
        legend = {"legendgroup": str(group)}
        traces.append(
            _points(rows)
            | legend
            | {
                "name": name,
                "customdata": [[row] for row in rows.index.tolist()],
                "hovertext": rows["hover"].tolist(),
                "hoverinfo": "text",
                "marker": marker | dots | {"size": rows["size"].tolist()},
            }
        )
        if len(labelled := spelled[spelled.index.isin(rows.index)]):
            texts.append(_labels(labelled) | legend)  # which a click in the legend hides too
    return figure(
        traces + texts,
        620,
        dragmode="lasso",
        margin={"l": 8, "r": 8, "t": 30, "b": 8},
        showlegend=colour in ("cluster", "gold_tag"),
        legend={"itemsizing": "constant", "tracegroupgap": 0},
        xaxis={"visible": False},
        yaxis={"visible": False},
    )


def _points(rows: pd.DataFrame) -> dict[str, Any]:
    return {
        "type": "scatter",  # WebGL is missing from many remote desktops
        "mode": "markers",
        "x": rows["x"].astype(float).round(4).tolist(),
        "y": rows["y"].astype(float).round(4).tolist(),
    }


def _labels(rows: pd.DataFrame) -> dict[str, Any]:
    """Words as a trace of text, which the browser draws several times as fast as annotations."""
    text = [literal(word, 20) for word in rows["word"]]
    return _points(rows) | SILENT | {"mode": "text", "text": text, "textposition": "top center"}


def _groups(
    words: pd.DataFrame, colour: Colouring, tags: Sequence[str], measure: str
) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Each legend entry's name, rows and marker."""
    if colour == "count":
        decades = {"tickvals": list(range(8)), "ticktext": [f"{10**n:,}" for n in range(8)]}
        bar = {"title": {"text": "Count"}, "thickness": 12, **decades}
        shades = np.log10(words["count"]).round(2).tolist()
        yield "", words, {"color": shades, "colorscale": "Viridis", "colorbar": bar}
    elif colour == "confidence":
        scale = {"colorscale": DOUBT, "cmin": 0, "cmax": 1}
        bar = {"title": {"text": measure}, "thickness": 12}
        yield "", words, {"color": words["confidence"].tolist(), "colorbar": bar, **scale}
    elif colour == "cluster":
        for cluster, rows in words.groupby("cluster"):
            title, examples = literal(rows["name"].iloc[0], 16), " ".join(rows["word"][:3])
            name = f"<b>{title}</b>&#8206;  {literal(examples, 22)}"
            yield name, rows, {"color": colour_of(int(str(cluster)), rows["name"].iloc[0])}
    else:
        by_tag = dict(list(words.groupby("gold_tag", sort=False)))
        every = list(dict.fromkeys([*tags, *map(str, by_tag)]))
        for tag, shade in zip(every, gold_colours(every), strict=True):
            if tag in by_tag:
                yield literal(tag or "no tag"), by_tag[tag], {"color": shade}


def _room_for_labels(words: pd.DataFrame) -> Iterator[int]:
    """Rows to spell out, commonest first, skipping any that would cover another."""
    points = words[["x", "y"]].to_numpy()
    room = np.ptp(points, axis=0) * LABEL_ROOM
    candidates = words.head(10 * LABELS)
    taken = np.empty((0, 3))  # x, y and half the width
    for row, word, x, y in candidates[["word", "x", "y"]].itertuples():
        half = room[0] * (cell_len(word[:20]) + 1) / 2
        across, up = np.abs(taken[:, 0] - x), np.abs(taken[:, 1] - y)
        if len(taken) < LABELS and not ((across < taken[:, 2] + half) & (up < room[1])).any():
            taken = np.vstack([taken, (x, y, half)])
            yield row
