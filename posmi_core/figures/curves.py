"""Training curves."""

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

LOGARITHMIC = ("alpha", "beta", "variance")
AXES = {"step": "Step", "tokens": "Tokens seen", "seconds": "Seconds of training"}


def curve_figure(history: pd.DataFrame, measure: str) -> go.Figure:
    """A line per run, from the columns run, step and `measure`."""
    curve, rows = CURVES[measure], history.reindex(columns=["run", "step", measure]).dropna()
    traces = [
        {
            "type": "scatter",
            "x": points["step"].tolist(),
            "y": points[measure].tolist(),
            "name": literal(run),
            "mode": "lines+markers" if len(points) < 40 else "lines",
            "line": {"color": colour_of(place), "width": 2},
            "marker": {"color": colour_of(place), "size": 5},
            "hovertemplate": "%{y:.4~g} at %{x:,}",
        }
        for place, (run, points) in enumerate(rows.groupby("run", sort=False))
    ]
    scale: dict[str, object] = {}
    if measure == "clusters_used":
        scale = {"rangemode": "tozero", "tickformat": "d"}
    elif measure in LOGARITHMIC:
        scale = {"type": "log", "dtick": 1, "tickformat": "~g"}
    return figure(
        traces,
        380,
        showlegend=True,
        xaxis=titled(AXES["step"], rangemode="tozero"),
        yaxis=titled(f"{curve.title}, {curve.unit}", **scale),
    )
