"""The app's main figures for Python programs: a run in, a plotly figure out."""

from collections.abc import Collection
from typing import Literal, get_args

import pandas as pd
import plotly.graph_objects as go

from posmi_core.analysis.confusion import Shares
from posmi_core.analysis.projection import pca
from posmi_core.api import exploring
from posmi_core.api.editing import check_word_count
from posmi_core.figures.bias import Scale, bias_figure
from posmi_core.figures.confusion import confusion_figure
from posmi_core.figures.curves import CURVES, curve_figure
from posmi_core.figures.word_map import Colouring, map_figure
from posmi_core.jobs import projections
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.support.errors import PosmiError, quote

Projection = Literal["umap", "pca"]


def _check_choice(noun: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        listed = ", ".join(choices)
        raise PosmiError(f"There is no {noun} {quote(str(value))}. Choose from {listed}.")


def plot_training(*runs: Run | Model, measure: str | None = None) -> go.Figure:
    """Draw one measure against the training step, a line per run.

    Args:
        runs: Runs, or models that `fit` has made.
        measure: Such as objective or many_to_one. By default, what the first run optimises.

    Returns:
        A plotly figure.

    Example:
        >>> figure = posmi.plot_training(run, measure="many_to_one")
    """
    table = exploring.history(runs)
    optimised = [
        n for run in runs for n in run.method.curves if n != "batch_objective" and n in table
    ]
    measure = measure or (*optimised, "objective")[0]
    _check_choice("measure", measure, CURVES)
    return curve_figure(table, measure)


def plot_confusion(
    run: Run | Model, other: Run | Model | None = None, *, shares: Shares = "rows"
) -> go.Figure:
    """Draw a run's clusters against the gold tags, or against another run's clusters.

    Args:
        run: The run whose clusters are the rows.
        other: A run to take the place of the gold tags.
        shares: counts, or percentages of the rows or the columns.

    Returns:
        A plotly figure.

    Example:
        >>> figure = posmi.plot_confusion(run, shares="columns")
    """
    _check_choice("kind of shares", shares, get_args(Shares))
    table = exploring.confusion(run, other)
    columns = "Gold tag" if other is None else f"Cluster of {other.title}"
    return confusion_figure(
        table.matrix(shares), table.matrix(), table.row_words(), table.row_titles, columns
    )


def plot_map(
    run: Run | Model,
    *,
    words: int = 3_000,
    colour: Colouring = "cluster",
    projection: Projection = "umap",
) -> go.Figure:
    """Draw the commonest words in the plane. A run's first UMAP takes seconds, and is then kept.

    Args:
        run: A run or a model.
        words: How many to draw.
        colour: cluster, gold_tag, count or confidence.
        projection: umap or pca.

    Returns:
        A plotly figure.

    Example:
        >>> figure = posmi.plot_map(run, words=100, projection="pca")
    """
    _check_choice("projection", projection, get_args(Projection))
    check_word_count(words)
    table = (session := session_of(run)).words.head(words)
    if colour not in table or colour not in get_args(Colouring):
        raise PosmiError(f"This run's map cannot be coloured by {quote(colour)}.")
    if projection == "pca":
        points = pca(session.word_vectors[:words])
    elif isinstance(run, Run):
        points = projections.wait_for_umap(run, len(table))
    else:
        points = projections.umap_points(session.word_vectors[:words])
    table, gold = table.assign(x=points[:, 0], y=points[:, 1]), session.corpus.gold
    return map_figure(table, colour, gold.names if gold else (), exploring.confidence_title(run))


def plot_bias(table: pd.DataFrame, *, scale: Scale = "absolute") -> go.Figure:
    """Draw the bias of each objective against the batch size.

    Args:
        table: What `gradient_bias` returned.
        scale: absolute, relative, cosine or alignment.

    Returns:
        A plotly figure.

    Example:
        >>> network = posmi.train(corpus, "variational", dimension=16, iterations=20)
        >>> figure = posmi.plot_bias(posmi.gradient_bias(network, [20, 80]))
    """
    _check_choice("scale", scale, get_args(Scale))
    return bias_figure(table.reset_index(drop=True), scale)
