"""Recording corrections. Each is checked and stored under a lock, so no writer loses another's."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from posmi_core.analysis.metrics import score
from posmi_core.model.corrections import Corrections
from posmi_core.store.derived import lexicon_under
from posmi_core.store.locks import editing_lock
from posmi_core.store.records import ACTIVE, EDITS, EditLog, Entry
from posmi_core.store.run import Run
from posmi_core.store.versions import FORMAT
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.editor import Cluster, Editor


@contextmanager
def _changing(run: Run) -> Iterator[EditLog]:
    """Nothing is stored unless the block succeeds."""
    with editing_lock(run.folder):
        if run.state in ACTIVE:
            raise PosmiError(
                f"The run {quote(run.name)} is still training. Edit it when it has ended."
            )
        run.checkpoint()  # which says so if there is no model
        log = run.edits.model_copy(update={"entries": run.edits.entries[:]})
        yield log
        if run.warning:  # someone may yet mend it
            disk.rename(run.folder / EDITS, run.folder / f"edits-{secrets.token_hex(4)}.damaged")
        if log.entries or run.record.parent:
            save_edits(run, log)
        else:
            (run.folder / EDITS).unlink(missing_ok=True)


def save_edits(run: Run, log: EditLog) -> None:
    """With the scores that they lead to, unless those have to wait for a lesson."""
    corrections = Corrections(run.first_names, log.edits(), run.corrections.casing)
    if corrections.taught:
        log.scores = {}
    elif (corpus := run.corpus).gold:
        labels = corrections.relabel(corpus.text, run.labels(edited=False))
        log.scores = score(labels, corpus.gold, corrections.names).known()
    log.model_copy(update={"format": FORMAT}).save(run.folder / EDITS)


@contextmanager
def editing(run: Run) -> Iterator[Editor]:
    with _changing(run) as log:
        yield (editor := Editor(run.corrections, partial(lexicon_under, run)))
        if editor.edits:
            id, summary = secrets.token_hex(4), "; ".join(editor.summary)
            log.entries.append(
                Entry(id=id, made=datetime.now(UTC), summary=summary, edits=editor.edits)
            )


def edit(
    run: Run,
    *,
    name: Mapping[Cluster, str] | None = None,
    add: Iterable[str] = (),
    split: Iterable[Cluster] = (),
    merge: Iterable[Sequence[Cluster]] = (),
    move: Mapping[str, Cluster] | None = None,
    pin: Mapping[str, Cluster] | None = None,
) -> None:
    """Record corrections, in the order of these arguments, as one step for `undo`.

    Args:
        run: A run that is not training. Its clusters are given by number or by name.
        name: A new name for each of some clusters.
        add: The names of new, empty clusters.
        split: Clusters to split in two, by the vectors of their words.
        merge: Groups of clusters, each merged into its first.
        move: A cluster for every token of each of some words.
        pin: The same, and a refit must keep them there.

    Example:
        >>> posmi.edit(run, name={0: "NOUN"}, pin={"dog": "NOUN"})
        >>> posmi.tag(run, "dog")
        [[('dog', 'NOUN')]]
    """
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
        for pinned, words in ((False, move), (True, pin)):
            for word, cluster in (words or {}).items():
                editor.move([word], cluster, pinned)


def undo(run: Run, expected: str | None = None) -> str:
    """Take back the last step of corrections.

    Args:
        run: An edited run.
        expected: The id that the step must have, lest it be one that the caller has not seen.

    Returns:
        What the step was.

    Example:
        >>> posmi.edit(run, name={1: "VERB"})
        >>> posmi.undo(run)
        'Named 1 “VERB”'
    """
    with _changing(run) as log:
        if not log.entries:
            raise PosmiError(f"The run {quote(run.name)} has no edit to undo.")
        if expected not in (None, log.entries[-1].id):
            raise PosmiError(
                "The run has been edited elsewhere since. Look at the last edit again."
            )
        return log.entries.pop().summary
