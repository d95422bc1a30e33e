"""Gradient bias against batch size, and the estimates that cause it."""

import math
import zlib
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from posmi_core.analysis.bias.findings import slope, title_of
from posmi_core.analysis.bias.settings import CONTROL, ROUNDING
from posmi_core.figures.style import ALERT, MUTED, colour_of, figure, titled, translucent

Scale = Literal["absolute", "relative", "cosine", "alignment"]

LEGEND = {"orientation": "h", "x": 0, "y": 0, "yanchor": "bottom", "yref": "container"}
COLOURS = {"variational": 0, "generalized-brown": 1, "joint-brown": 2}
THEOREM = {"variational": "cross-thin-open", "generalized-brown": "x-thin-open"}


def objective_style(objective: str, dash: str = "solid") -> dict[str, Any]:
    """An objective's line style. Variational is widest, so it shows under another line."""
    other = len(COLOURS) + zlib.crc32(objective.encode()) % 7  # for one that was registered
    colour = MUTED if objective == CONTROL else colour_of(COLOURS.get(objective, other))
    width = 4.5 if objective == "variational" and dash == "solid" else 2
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "line": {"color": colour, "width": width, "dash": dash},
        "marker": {"color": colour, "size": 3 + 1.5 * width},
    }


def size_axis(sizes: pd.Series, whole: int | None = None) -> dict[str, Any]:
    ticks = sorted(set(sizes.tolist()))
    text = ["all" if size == whole else f"{size:,}" for size in ticks]
    return titled("Batch size (tokens)", type="log", tickvals=ticks, ticktext=text)


def _series(table: pd.DataFrame) -> list[tuple[pd.DataFrame, dict[str, Any]]]:
    """Each line's rows and look. A moving average is dotted, and the control has none."""
    lines, mixed = [], table["moving_average"].nunique() > 1
    for _, rows in table.groupby(["moving_average", "objective"], sort=False):
        objective, decay = rows["objective"].iloc[0], rows["moving_average"].iloc[0]
        if not (mixed and decay and objective == CONTROL):
            name = title_of(objective) + (f", average {decay:g}" if decay else "")
            look = objective_style(objective, "dot" if decay else "solid")
            lines.append((rows, look | {"name": name, "legendgroup": name}))
    return lines


def _band(rows: pd.DataFrame, low: pd.Series, high: pd.Series, look: dict[str, Any]) -> Any:
    sizes = rows["batch_size"].tolist()
    return {
        "type": "scatter",
        "mode": "none",
        "x": sizes + sizes[::-1],
        "y": low[rows.index].tolist() + high[rows.index].tolist()[::-1],
        "fill": "toself",
        "fillcolor": translucent(look["line"]["color"], 0.2),
        "legendgroup": look["legendgroup"],
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _line(rows: pd.DataFrame, y: pd.Series, look: dict[str, Any]) -> dict[str, Any]:
    hover = {"hovertemplate": "%{y:.3~g} at batch size %{x:,}"}
    return look | hover | {"x": rows["batch_size"].tolist(), "y": y[rows.index].tolist()}


def bias_figure(
    table: pd.DataFrame,
    scale: Scale = "absolute",
    measure: Literal["bias", "noise"] = "bias",
    whole: int | None = None,
) -> go.Figure:
    """On log axes. Rings on the lowest row are zero, to rounding. A bias that the partitions
    cannot tell from zero is a triangle at the most that it could be.

    whole: the batch size that is the whole corpus.
    """
    if scale in ("cosine", "alignment"):
        return _cosine_figure(table, scale, whole)
    unit = table["gradient_norm"].clip(lower=ROUNDING) if scale == "relative" else 1
    columns = table[["bias", "bias_low", "bias_high", "noise", "theorem"]].astype(float)
    y, most = columns.div(unit, axis=0), "bias_high" if measure == "bias" else "noise"
    zero = table[most] <= ROUNDING
    clear = table["distinguishable"] if measure == "bias" else ~zero
    logs = np.log10(y[measure].where(clear, y[most])[~zero]).tolist() or [0.0]
    ticks = range(math.floor(min(logs) - 0.4), math.ceil(max(logs)) + 1)
    floor, traces = pd.Series(10.0 ** ticks[0], table.index), []
    for rows, look in _series(table):
        if (fitted := slope(rows, measure)) is not None:
            look["name"] += f" (slope {fitted:.2f})".replace("-", "−")
        sure = rows[clear[rows.index]]
        if len(sure) and measure == "bias":
            traces.append(_band(sure, y["bias_low"].clip(lower=floor), y["bias_high"], look))
        marks = [
            _line(sure, y[measure], look),
            _hollow(rows[(~clear & ~zero)[rows.index]], y[most], look, "triangle-down-open"),
            _hollow(rows[zero[rows.index]], floor, look, "circle-open"),
        ]
        drawn = [trace for trace in marks if trace["x"]]
        traces += [trace | {"showlegend": trace is drawn[0]} for trace in drawn]
    for objective, symbol in THEOREM.items() if measure == "bias" else ():
        if len(rows := table[(table["objective"] == objective) & clear & y["theorem"].notna()]):
            marker = {"symbol": symbol, "size": 11, "color": ALERT, "line": {"width": 1.2}}
            look = {"type": "scatter", "mode": "markers", "marker": marker}
            look["name"] = f"Theorem 4.1, {title_of(objective)}"
            traces.append(_line(rows, y["theorem"], look))
    title = {"bias": "Bias ‖E ε‖", "noise": "Noise of one minibatch"}[measure]
    y_axis = titled(
        title + (" / ‖full gradient‖" if scale == "relative" else ""),
        type="log",
        range=[ticks[0] - 0.25, max(logs) + 0.3],
        tickvals=[10.0**power for power in ticks],
        ticktext=["0", *(f"10<sup>{power}</sup>".replace("-", "−") for power in ticks[1:])],
    )
    return _chart(traces, table, whole, y_axis)


def _hollow(rows: pd.DataFrame, y: pd.Series, look: dict[str, Any], symbol: str) -> dict[str, Any]:
    """A marker of another size for each objective, since several can lie on one spot."""
    sizes = [11 + 4 * COLOURS.get(objective, -1) for objective in rows["objective"]]
    marker = look["marker"] | {
        "symbol": symbol,
        "size": sizes,
        "opacity": 1,
        "line": {"width": 1.5},
    }
    hover = "Zero" if "circle" in symbol else "Too small to tell from zero: at most %{y:.2~g}"
    return _line(rows, y, look) | {"mode": "markers", "marker": marker, "hovertemplate": hover}


def _cosine_figure(table: pd.DataFrame, scale: str, whole: int | None) -> go.Figure:
    traces = []
    for rows, look in _series(table):
        if len(rows := rows[rows[scale].notna()]):
            traces.append(_band(rows, rows[f"{scale}_low"], rows[f"{scale}_high"], look))
            traces.append(_line(rows, rows[scale], look))
    what = "bias" if scale == "cosine" else "mean minibatch gradient"
    return _chart(traces, table, whole, titled(f"cos({what}, full gradient)", zeroline=True))


def value_figure(table: pd.DataFrame, whole: int | None = None) -> go.Figure:
    """The mean of the minibatches' objectives, less the whole corpus's."""
    traces = [_line(rows, rows["value_bias"], look) for rows, look in _series(table)]
    return _chart(traces, table, whole, titled("Minibatch value − true value (nats)"), 340)


def _chart(
    traces: list[Any], table: pd.DataFrame, whole: int | None, y_axis: Any, height: int = 460
) -> go.Figure:
    x_axis = size_axis(table["batch_size"], whole)
    return figure(traces, height, xaxis=x_axis, yaxis=y_axis, legend=LEGEND, showlegend=True)


def marginal_figure(clusters: pd.DataFrame) -> go.Figure:
    """Each cluster's true share, over a box of its shares in minibatches of one size."""
    rows = clusters.sort_values("share", ascending=False)
    parts = {"lowerfence": "q05", "q1": "q25", "median": "median", "q3": "q75", "upperfence": "q95"}
    traces = [
        {key: [row[column]] for key, column in parts.items()}
        | {"type": "box", "x": [str(row["cluster"])], "name": "", "showlegend": False}
        | {"line": {"color": colour_of(row["cluster"]), "width": 1.5}}
        for row in rows.to_dict("records")
    ]
    true = {
        "type": "scatter",
        "mode": "markers",
        "name": "True share. Boxes hold half of the minibatches, and whiskers 90%.",
        "x": rows["cluster"].astype(str).tolist(),
        "y": rows["share"].tolist(),
        "marker": {"symbol": "diamond", "size": 9, "color": ALERT},
        "hovertemplate": "%{y:.1%}<extra></extra>",
    }
    return figure(
        [*traces, true],
        340,
        xaxis=titled("Cluster", type="category"),
        yaxis=titled("Share of the tokens", tickformat="~%", rangemode="tozero"),
        legend=LEGEND,
        showlegend=True,
    )
