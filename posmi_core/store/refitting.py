"""A new run that has learned from the corrections to another."""

import re
from time import perf_counter

import pandas as pd

from posmi_core.analysis.tables import with_names
from posmi_core.methods import METHODS
from posmi_core.methods.base import Snapshot
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.consensus.tagger import ConsensusTagger
from posmi_core.methods.state import State
from posmi_core.numerics.threads import single_blas
from posmi_core.store.creation import free_name, new_record, new_run
from posmi_core.store.derived import lexicon_under
from posmi_core.store.recorder import store_finished
from posmi_core.store.records import ACTIVE, EditLog
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.refit import (
    doubtful_words,
    inheritance,
    learning_from_moves,
    refitted_model,
)


def review_queue(run: Run, count: int = 20) -> pd.DataFrame:
    """List the words whose correction should help most.

    Args:
        run: A run that has a model.
        count: How many to list.

    Returns:
        A row per word: word, count, its likeliest cluster, any name, and doubt.

    Example:
        >>> len(posmi.review_queue(run, 5))
        5
    """
    if count < 1:
        raise PosmiError("Ask for at least one word.")
    learned = lexicon_under(run, learning_from_moves(corrections := run.corrections))
    return with_names(doubtful_words(learned, corrections.pins, count), corrections.names)


def refit(run: Run, *, name: str | None = None, into: Run | None = None) -> Run:
    """Make a new run in which similar words follow the corrected ones.

    Args:
        run: A run that is not training. Its cluster numbers, names, pins and answers carry over.
        name: What to call the new run.
        into: A handle with a fresh id, to store it under.

    Returns:
        The new run.

    Example:
        >>> posmi.refit(run).record.parent == run.id
        True
    """
    if run.state in ACTIVE:
        raise PosmiError(
            f"The run {quote(run.name)} is still training. Refit it when it has ended."
        )
    started, parent, text = perf_counter(), run.record, run.corpus.text
    stem = re.sub(r" refit( \(\d+\))?$", "", run.name) + " refit"
    name = free_name(Workspace(run.layout.root), parent.corpus, stem, name)
    learned = lexicon_under(run, learning_from_moves(corrections := run.corrections))
    values = {"clusters": len(corrections.names), "separate_punctuation": False}
    settings = ConsensusSettings.parse(
        values | {"fold_case": parent.settings.get("fold_case", False)}
    )
    with single_blas():
        model = refitted_model(learned, settings)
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
    store_finished(new, run.corpus, record, name, end, EditLog(inherited=inheritance(corrections)))
    return new
