"""A new run that has learned from the corrections to another."""

import re
from time import perf_counter

import numpy as np
import pandas as pd

from posmi_core.analysis import following
from posmi_core.analysis.edits import Corrections, Edit, Merge, Move
from posmi_core.analysis.lexicon import Lexicon
from posmi_core.analysis.metrics import commonest_label
from posmi_core.analysis.tables import with_names
from posmi_core.corpus.vectors import unit_rows
from posmi_core.errors import PosmiError, quote
from posmi_core.methods import METHODS
from posmi_core.methods.base import Snapshot, State
from posmi_core.methods.consensus.model import Model
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.consensus.tagger import ConsensusTagger
from posmi_core.methods.sparse import count_pairs
from posmi_core.threads import single_blas
from posmi_core.workspace.derived import unmoved_lexicon
from posmi_core.workspace.launch import free_name, new_record, new_run
from posmi_core.workspace.records import ACTIVE, EditLog
from posmi_core.workspace.run import Run
from posmi_core.workspace.store import Workspace
from posmi_core.workspace.training import store_finished


def review_queue(run: Run, count: int = 20) -> pd.DataFrame:
    """The words whose correction should help most: word, count, likeliest cluster, and doubt."""
    if count < 1:
        raise PosmiError("Ask for at least one word.")
    unmoved, corrections = unmoved_lexicon(run)
    return with_names(following.review_queue(unmoved, corrections, count), corrections.names)


def _model(unmoved: Lexicon, corrections: Corrections, settings: ConsensusSettings) -> Model:
    """The last stage of a consensus, which works on forms: words with opening capitals folded."""
    from posmi_core.methods.consensus.agreement import Verdict
    from posmi_core.methods.consensus.fitting import fit
    from posmi_core.methods.consensus.problem import Problem

    text, outcome = unmoved.corpus.text, following.follow(unmoved, corrections)
    forms = (problem := Problem(text, settings)).forms
    shares = count_pairs(forms.tokens, text.tokens, (len(forms.words), len(text.words)))
    shares.data /= np.repeat(forms.counts, np.diff(shares.indptr))
    labels, posteriors = (
        commonest_label(forms, outcome.labels[text.tokens])[0],
        shares @ outcome.posteriors,
    )
    posteriors[np.arange(len(labels)), labels] = posteriors.max(1) + 1e-3  # the label must lead
    posteriors /= posteriors.sum(1, keepdims=True)
    return fit(
        problem,
        Verdict(posteriors, unit_rows(shares @ unmoved.vectors), shares @ outcome.confidence),
    )


def _inheritance(corrections: Corrections) -> list[Edit]:
    merges = [Merge(cluster=cluster, into=into) for cluster, into in corrections.merged.items()]
    pins: dict[int, list[str]] = {}
    for word in sorted(corrections.pins):
        pins.setdefault(corrections.moves[word], []).append(word)
    return [*merges, *(Move(cluster=c, words=words, pinned=True) for c, words in pins.items())]


def refit(run: Run, *, name: str | None = None, into: Run | None = None) -> Run:
    """Cluster numbers, names and pins carry over. into: a handle from `new_run`, to fill."""
    if run.state in ACTIVE:
        raise PosmiError(
            f"The run {quote(run.name)} is still training. Refit it when it has ended."
        )
    started, parent, text = perf_counter(), run.record, run.corpus.text
    stem = re.sub(r" refit( \(\d+\))?$", "", run.name) + " refit"
    name = free_name(Workspace(run.layout.root), parent.corpus, stem, name)
    unmoved, corrections = unmoved_lexicon(run)
    values = {"clusters": len(corrections.names), "separate_punctuation": False}
    settings = ConsensusSettings.parse(
        values | {"fold_case": parent.settings.get("fold_case", False)}
    )
    with single_blas():
        model = _model(unmoved, corrections, settings)
    record = new_record(
        METHODS["consensus"],
        settings,
        parent.corpus,
        marks=parent.marks,
        parent=run.id,
        names=tuple(corrections.names),
        seconds=perf_counter() - started,
    )
    state = State(1, model.arrays())
    end = Snapshot(1, 1, len(text), {}, lambda: ConsensusTagger(text, model), lambda _: state)
    new = into or new_run(run.layout)
    store_finished(new, record, name, end, EditLog(inherited=_inheritance(corrections)))
    return new
