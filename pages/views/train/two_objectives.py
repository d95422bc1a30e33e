"""The paper's two objectives, side by side."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from pages.views.train.overlay import show_only
from pages.widgets import actions, training
from pages.widgets.subjects import Subject
from posmi_core.api.exploring import distinct_names
from posmi_core.corpus.text import Corpus
from posmi_core.methods import PAPERS_PAIR
from posmi_core.model.planning import plan_run
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace

MEANING = (
    "Variational is rewarded when the context predicts a word's cluster. Generalized Brown only "
    "asks its two classifiers to be confident and varied, and not to agree. So the heights of "
    "their objectives cannot be compared, but their **cross-entropies** can."
)


def train_both_button(
    workspace: Workspace, corpus: Corpus, values: Mapping[str, Any], device: str
) -> None:
    """values: the settings of both."""

    def start() -> None:
        plans = [plan_run(corpus, name, dict(values), device) for name in PAPERS_PAIR]
        show_only(corpus.digest, training.start(workspace, plans))

    actions.submit(
        "Compare the paper's two objectives",
        "train-both",
        start,
        Subject.of_corpus(workspace, corpus.digest, corpus.name),
        doing="Starting",
        type="tertiary",
        icon=":material/compare_arrows:",
        help="Trains the same network with Variational and with Generalized Brown, side by side.",
    )


def explain(runs: Sequence[Run], history: pd.DataFrame) -> None:
    """If one run of each objective is shown, what their curves say."""
    box, names = st.container(), dict(zip(runs, distinct_names(runs), strict=True))
    found = [[run for run in runs if run.record.method == method] for method in PAPERS_PAIR]
    if any(len(of_method) != 1 for of_method in found):
        return
    pair, measures = [of_method[0] for of_method in found], ["run", "cross_entropy", "many_to_one"]
    latest = history.reindex(columns=measures).groupby("run").last()
    said = finding(
        latest.reindex([names[run] for run in pair]), pair[0].record.settings["clusters"]
    )
    live = any(run.state in ACTIVE for run in pair)
    box.info(
        f"{MEANING} {('So far' if live else 'Here') * bool(said)}{said}", icon=":material/school:"
    )


def finding(latest: pd.DataFrame, clusters: int) -> str:
    """latest: cross_entropy and many_to_one, in a row for each of the pair."""
    if latest["cross_entropy"].isna().any():
        return ""
    ours, theirs = latest["cross_entropy"]
    said = (
        f" they are {ours:.2f} nats for Variational and {theirs:.2f} for Generalized Brown, where "
        f"an even guess gives {math.log(clusters):.2f} and lower is better."
    )
    if latest["many_to_one"].isna().any():
        return f"{said} The words below show whose clusters look like parts of speech."
    ours, theirs = latest["many_to_one"].round(1)
    if ours == theirs:
        return f"{said} Their clusters are as accurate as each other, at {ours:.1f}%."
    return (
        f"{said} **{'Variational' if ours > theirs else 'Generalized Brown'} has the better "
        f"clusters**: {max(ours, theirs):.1f}% of the tokens are right, against "
        f"{min(ours, theirs):.1f}%."
    )
