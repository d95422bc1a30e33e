"""Naming clusters and tagging words, in a run or a model; and taking that back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import perf_counter
from typing import TypeVar

import pandas as pd

from posmi_core.model.model import Model
from posmi_core.store.creation import free_name, new_run
from posmi_core.store.editing import locked_for_editing, save_session
from posmi_core.store.importing import store_session
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import SESSIONS, Run, session_of
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.editor import Cluster, Editor
from posmi_core.teaching.refit import doubtful_words, refitted
from posmi_core.teaching.session import Session
from posmi_core.teaching.suggestions import accept, named_by_user, suggestions

RunOrModel = TypeVar("RunOrModel", Run, Model)


def _locked(source: Run | Model) -> AbstractContextManager[None]:
    return locked_for_editing(source) if isinstance(source, Run) else nullcontext()


def _keep(source: Run | Model, session: Session, learn: bool) -> None:
    """Make a session the present one of a run or a model, unless learning its answers fails."""
    if isinstance(source, Model):
        weights, estimate = session.labelling.weights, session.estimate
        source.edits, source.weights, source.estimate = session.log, weights, estimate
        SESSIONS[source] = session
    else:
        if learn:
            _ = session.labels
        save_session(source, session)


@contextmanager
def editing(source: Run | Model, learn: bool = True) -> Iterator[Editor]:
    """Give an editor, whose edits are kept as one step if the block succeeds.

    learn: whether to wait until a run has learned from them. If not, call `learn_soon` next.
    """
    with _locked(source):
        yield (editor := Editor(session_of(source)))
        if editor.edits:
            _keep(source, editor.result(), learn)


def take_back(source: Run | Model, expected: str | None = None, learn: bool = True) -> str:
    """Do what `undo` does. learn: as for `editing`."""
    with _locked(source):
        log = (session := session_of(source)).log
        if not log.entries:
            raise PosmiError(f"{quote(source.name)} has no edit to undo.")
        if expected not in (None, log.entries[-1].id):
            raise PosmiError(
                "The run has been edited elsewhere since. Look at the last edit again."
            )
        _keep(source, session.with_log(log.without_last_step()), learn)
    return log.entries[-1].summary


def edit(
    run: Run | Model,
    *,
    name: Mapping[Cluster, str] | None = None,
    add: Iterable[str] = (),
    split: Iterable[Cluster] = (),
    merge: Iterable[Sequence[Cluster]] = (),
    move: Mapping[str, Cluster] | None = None,
    pin: Mapping[str, Cluster] | None = None,
    accept_loss: bool = False,
) -> None:
    """Record corrections, in the order of these arguments, as one step for `undo`.

    Args:
        run: A model, or a run that is not training. Its clusters go by number or by name.
        name: A new name for each of some clusters.
        add: The names of new, empty clusters.
        split: Clusters to split in two, by the vectors of their words.
        merge: Groups of clusters, each merged into its first.
        move: As pin, but no other word follows.
        pin: A tag or a cluster for each of some words. Similar words follow. A tag may be new.
        accept_loss: If the run's log is damaged, set it aside and go on with what was recovered.
            Any edit does that too.

    Example:
        >>> posmi.edit(run, name={0: "NOUN"}, pin={"dog": "NOUN"})
        >>> posmi.tag(run, "dog")
        [[('dog', 'NOUN')]]
    """
    if accept_loss and isinstance(run, Run) and run.warning:
        with _locked(run):
            _keep(run, session_of(run), learn=True)
    with editing(run) as editor:
        for cluster, new in (name or {}).items():
            editor.name(cluster, new)
        for new in [add] if isinstance(add, str) else add:
            editor.add(new)
        for cluster in [split] if isinstance(split, str) else split:
            editor.split(cluster)
        for clusters in merge:
            if isinstance(clusters, Cluster):
                raise PosmiError("Give merge a list of groups, such as [(1, 2)].")
            editor.merge(clusters)
        for teach, tags in ((False, move), (True, pin)):
            by_tag = defaultdict[Cluster, list[str]](list)
            for word, tag in (tags or {}).items():
                by_tag[tag].append(word)
            for tag, words in by_tag.items():
                editor.tag_words(words, tag, teach)


def undo(run: Run | Model, expected: str | None = None) -> str:
    """Take back the last step of corrections.

    Args:
        run: An edited run or model.
        expected: The id that the step must have, lest it be one that the caller has not seen.

    Returns:
        What the step was.

    Example:
        >>> posmi.edit(run, name={1: "VERB"})
        >>> posmi.undo(run)
        'Named 1 “VERB”'
    """
    return take_back(run, expected)


def apply_suggestions(source: Run | Model, table: pd.DataFrame, overwrite: bool) -> list[int]:
    """Name the clusters as `suggest` proposed. Returns those that keep the user's other name."""
    names = dict(zip(table["cluster"].tolist(), table["name"].tolist(), strict=True))
    with editing(source) as editor:
        named, now = [] if overwrite else named_by_user(editor.session), editor.session.names
        kept = [cluster for cluster in named if names.get(cluster, now[cluster]) != now[cluster]]
        accept(editor, {cluster: name for cluster, name in names.items() if cluster not in kept})
    return kept


def suggest(run: Run | Model, *, apply: bool = False, overwrite: bool = False) -> pd.DataFrame:
    """Suggest a universal tag for each cluster, from what the method `universal` makes of it.

    Args:
        run: A run or a model.
        apply: Whether to name the clusters so, as one step for `undo`.
        overwrite: Whether that replaces the names that you have given, too.

    Returns:
        A row per cluster that has tokens: cluster, name, and the probability from 0 to 1 that
        a token of the cluster has that tag.

    Example:
        >>> list(posmi.suggest(run))
        ['cluster', 'name', 'probability']
    """
    table = suggestions(session_of(run))
    if apply:
        apply_suggestions(run, table, overwrite)
    return table


def check_word_count(count: int) -> None:
    if count < 1:
        raise PosmiError("Ask for at least one word.")


def review_queue(run: Run | Model, count: int = 20) -> pd.DataFrame:
    """List the words whose correction should help most.

    Args:
        run: A run or a model.
        count: How many to list.

    Returns:
        A row per word: word, count, its likeliest cluster, any name, and doubt.

    Example:
        >>> len(posmi.review_queue(run, 5))
        5
    """
    check_word_count(count)
    return doubtful_words(session_of(run), count)


def refit(run: RunOrModel, *, name: str | None = None, into: Run | None = None) -> RunOrModel:
    """Make a new run or model, with a tagger that is trained on the corrected labels.

    Args:
        run: A model, or a run that is not training. Its clusters, names and answers carry over.
        name: What to call a new run.
        into: A handle with a fresh id, to store a new run under.

    Returns:
        A new run for a run, and a new model for a model.

    Example:
        >>> posmi.refit(run).record.parent == run.id
        True
    """
    if isinstance(run, Model):
        return refitted(session_of(run)).new_model()
    if run.state in ACTIVE:
        raise PosmiError(
            f"The run {quote(run.name)} is still training. Refit it when it has ended."
        )
    run.require_all_edits()
    stem, started = re.sub(r" refit( \(\d+\))?$", "", run.name) + " refit", perf_counter()
    name = free_name(Workspace(run.layout.root), run.record.corpus, stem, name)
    session, new = refitted(run.session), into or new_run(run.layout)
    return store_session(new, session, name, parent=run.id, seconds=perf_counter() - started)
