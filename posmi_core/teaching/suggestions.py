"""A universal tag for each cluster of any model."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from posmi_core.corpus.upos import UPOS
from posmi_core.methods.state import Arrays, State, pack, unpack
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal.trust import Trust
from posmi_core.methods.universal.weights import load_weights
from posmi_core.model.fitting import fit_plan, trained_model
from posmi_core.model.marks import EDITED
from posmi_core.model.planning import plan_run
from posmi_core.numerics.sparse import count_pairs
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.session import Session

VALUES = "values/"


def trust_of(session: Session) -> Trust:
    """Return how often universal tags are right: the model's own, or the shipped weights'."""
    if session.trained.method.universal_tags:
        return Trust.among(session.trained.state.values)
    return load_weights().card.trust


def universal_tagger(
    session: Session, report: Callable[[float], object] = lambda fraction: None
) -> Tagger:
    """Return the model's own, or else that of `universal`, which is trained once for a corpus.

    report: is told the share of that training that is done. It may raise, to end it.
    """
    corpus, trained = session.corpus, session.trained
    if not trained.method.universal_tags:
        plan = plan_run(corpus, "universal", device="cpu")

        def train() -> Arrays:
            state = fit_plan(plan, lambda now: report(now.step / now.steps)).trained.state
            return state.arrays | pack(VALUES, dict(state.values))

        arrays = session.baseline.corpus_cache.get("universal", train, plan.method.version)
        trained = trained_model(plan, State(0, arrays, unpack(VALUES, arrays)))
    return trained.method_tagger().with_layers(corpus.text, corpus.layers)


def suggestions(session: Session) -> pd.DataFrame:
    """Return the table that `posmi.suggest` gives."""
    labels, size, start = session.labels, len(session.names), 0
    sums = np.zeros((size, len(UPOS)))
    for block in universal_tagger(session).posterior_blocks(session.text):
        clusters = labels[start : (start := start + len(block))]
        sums += count_pairs(clusters, np.arange(len(block)), (size, len(block))) @ block
    used = np.flatnonzero(tokens := np.bincount(labels, minlength=size))
    shares = sums[used] / tokens[used, None]
    names = np.array(UPOS)[shares.argmax(1)]
    return pd.DataFrame({"cluster": used, "name": names, "probability": shares.max(1).round(3)})


def named_by_user(session: Session) -> list[int]:
    """Return the clusters that an edit has named, in this model or in one that it came from."""
    by_method = () if EDITED in session.trained.marks else session.trained.names
    return [
        cluster
        for cluster, name in enumerate(session.names)
        if name not in (str(cluster), *by_method[cluster : cluster + 1])
    ]


def accept(editor: Editor, names: Mapping[int, str]) -> None:
    """Name some clusters, with one line of summary."""
    changes = {c: name for c, name in names.items() if editor.corrections.names[c] != name}
    for cluster, name in changes.items():
        editor.name(cluster, name)
    if len(changes) > 1:
        editor.summary[-len(changes) :] = [f"Named {len(changes)} clusters as suggested"]
