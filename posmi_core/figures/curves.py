"""Training curves."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go

from posmi_core.figures.style import MUTED, colour_of, figure, literal, titled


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
    "member_objective": Curve(
        "A member's bound",
        "nats",
        "H(Z) − H(q, p) over the whole corpus: of the first member as it learns, and then of later "
        "ones as they finish. Only members that see both neighbours are shown.",
    ),
    "halves_agreement": Curve(
        "Agreement between members",
        "%",
        "The members are split in two halves. This is the share of tokens that both halves put in "
        "the same cluster.",
    ),
    "log_likelihood": Curve(
        "Log-likelihood",
        "nats per token",
        "Of the corpus under the HMM. For a Bayesian HMM it is that of the words together with "
        "their sampled tags, so it lies lower.",
    ),
    "bigram_likelihood": Curve(
        "Bigram log-likelihood", "nats per token", "Of each word together with the next."
    ),
    "class_information": Curve(
        "Information between neighbours",
        "bits",
        "What a token's cluster says about the next token's. It is Brown's objective.",
    ),
    "squared_error": Curve(
        "Squared error", "mean", "From each word's vector to its cluster's centre. Lower is better."
    ),
    "contrast": Curve(
        "Contrastive likelihood",
        "nats per token",
        "Of each sentence among its own edits. It starts again for each prior that is tried.",
    ),
    "reconstruction": Curve(
        "Reconstruction",
        "nats per token",
        "The log-likelihood of what the tags must regenerate, given the sentence.",
    ),
    "accuracy": Curve(
        "Plain accuracy", "%", "The share of tokens whose cluster has the name of their gold tag."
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
        "The share of the members that agree with a token's cluster, on average.",
    ),
    "temperature": Curve("Temperature", "T", "The sampler's odds are raised to the power 1/T."),
    "alpha": Curve("Transition prior α", "α", "Below 1, it favours sparse transitions."),
    "beta": Curve(
        "Emission prior β",
        "β",
        "Below 1, it favours tags with few words. With one for each tag, their geometric mean.",
    ),
    "variance": Curve("Prior variance σ²", "σ²", "Of each weight. Small keeps weights near zero."),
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

LABEL_GAP = 6.0  # a level that is closer above another has its name only under the mouse
LETTER_SHARE = 0.02  # of a chart's width, that a letter of a label takes
BAND = "rgba(128, 128, 128, 0.1)"
DASHES = (), (7, 4), (2, 3), (10, 3, 2, 3), (14, 6), (2, 3, 2, 8)
LOGARITHMIC = ("alpha", "beta", "variance")
AXES = {"step": "Step", "tokens": "Tokens seen", "seconds": "Seconds of training"}


class Pen(NamedTuple):
    """How a run's line is drawn. Dashes tell runs apart where colours cannot."""

    colour: str
    dashes: tuple[int, ...] = ()  # pixels drawn and left out, in turn

    @classmethod
    def of(cls, colour: int, dashes: int) -> "Pen":
        return cls(colour_of(colour), DASHES[dashes % len(DASHES)])


def curve_figure(
    history: pd.DataFrame,
    measure: str,
    x: str = "step",
    pens: Mapping[str, Pen] | None = None,
    height: int = 380,
    references: Mapping[str, float] | None = None,
    logarithmic: bool = False,
) -> go.Figure:
    """A line per run, from the columns run, `x` and `measure`.

    With `pens` by run, the caller shows the legend. references: levels to mark, by name.
    logarithmic: of the x axis.
    """
    curve, traces = CURVES[measure], list[dict[str, object]]()
    rows = history.reindex(columns=["run", x, measure]).dropna()
    for run, points in rows.groupby("run", sort=False):
        colour, dashes = pens[str(run)] if pens else Pen.of(len(traces), len(traces))
        dash = ",".join(f"{length}px" for length in dashes) or "solid"
        traces.append(
            {
                "type": "scatter",
                "x": points[x].tolist(),
                "y": points[measure].tolist(),
                "name": literal(run),
                "mode": "lines+markers" if len(points) < (8 if dashes else 70) else "lines",
                "line": {"color": colour, "width": 2, "dash": dash},
                "marker": {"color": colour, "size": 4},
                "hovertemplate": "%{y:.4~g} at %{x:,}",
            }
        )
    counting: dict[str, object] = (
        {"rangemode": "tozero", "tickformat": "d"} if measure == "clusters_used" else {}
    )
    if measure in LOGARITHMIC:
        counting = {"type": "log", "dtick": 1, "tickformat": "~g"}
    place = math.log10 if logarithmic else float  # as plotly wants ranges and annotations
    reached = [at for at in history[x].tolist() if at > 0] or [1]
    first = min((at for at in rows[x].tolist() if at > 0), default=min(reached))
    reach = [first * logarithmic, max(reached)]
    for name, level in (references or {}).items():
        traces.append(
            {
                "type": "scatter",
                "x": reach,
                "y": [level, level],
                "name": name,
                "mode": "lines",
                "line": {"color": MUTED, "width": 1, "dash": "dot"},
                "hovertemplate": "%{y:.1f}",
                "showlegend": False,
            }
        )
    label = {"yanchor": "bottom", "showarrow": False, "font": {"size": 10}}
    labels, below = [], -LABEL_GAP
    for name, level in sorted((references or {}).items(), key=lambda pair: pair[1]):
        if level >= below + LABEL_GAP:
            labels.append(
                label | {"xref": "paper", "x": 0, "xanchor": "left", "y": level, "text": name}
            )
            below = level
    low, high = map(place, reach)
    stages, shapes = _stages(history, x), []
    for number, (name, start, end) in enumerate(stages):
        left, right = max(low, place(start)), place(end)
        if right - left > len(name) * LETTER_SHARE * (high - low):
            middle = (left + right) / 2
            labels.append(label | {"x": middle, "yref": "paper", "y": 1, "text": name})
        if number % 2:
            band = {"type": "rect", "layer": "below", "fillcolor": BAND, "line": {"width": 0}}
            shapes.append(band | {"x0": start, "x1": end, "yref": "paper", "y0": 0, "y1": 1})
    spare = (high - low) / 40 or 0.5
    scale = dict[str, object](type="log", tickformat=",~g") if logarithmic else {}
    if logarithmic and high - low >= 0.7:
        scale |= {"dtick": 1 if high - low >= 1.7 else "D2"}
    return figure(
        traces,
        height,
        showlegend=not pens,
        xaxis=titled(AXES[x], range=[low - spare * logarithmic, high + spare], **scale),
        yaxis=titled(curve.unit if pens else f"{curve.title}, {curve.unit}", **counting),
        margin={"l": 8, "r": 8, "t": 18 if stages else 8, "b": 8},
        uirevision=f"{x} {logarithmic}",
        annotations=labels,
        shapes=shapes,
    )


def _stages(history: pd.DataFrame, x: str) -> list[tuple[str, float, float]]:
    """The names, starts and ends of a consensus's first member and rounds, if it is drawn alone."""
    if "round" not in history or history["run"].nunique() > 1:
        return []
    rows = history[history[x] > 0].dropna(subset="round")
    ends = rows.groupby("round")[x].max()
    names = {0: "first member", 1: "round 1"}
    starts = [rows[x].min(), *ends]
    return [
        (names.get(number, f"{number:g}"), start, end)
        for number, start, end in zip(ends.index, starts, ends, strict=False)
    ]
