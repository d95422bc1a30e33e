"""Recording corrections. Each is checked and stored under a lock, so no writer loses another's."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from filelock import FileLock

from posmi_core.analysis.edits import Add, Corrections, Edit, Merge, Move, Name, Split
from posmi_core.analysis.metrics import score
from posmi_core.corpus.builder import normalise
from posmi_core.errors import PosmiError, quote
from posmi_core.workspace.derived import lexicon_of, lexicon_under
from posmi_core.workspace.records import ACTIVE, EditLog, Entry
from posmi_core.workspace.run import EDITS, Run

Cluster = int | str
"""A number, or a name."""

PATIENCE = 60  # seconds


@contextmanager
def _changing(run: Run) -> Iterator[EditLog]:
    """Nothing is stored unless the block succeeds."""
    lock = run.layout.root / "locks" / f"{run.id}.edits"
    with FileLock(lock, timeout=PATIENCE, poll_interval=0.005):
        if run.state in ACTIVE:
            raise PosmiError(
                f"The run {quote(run.name)} is still training. Edit it when it has ended."
            )
        run.checkpoint()  # which says so if there is no model
        log = run.edits.model_copy(update={"entries": run.edits.entries[:]})
        yield log
        if log.entries or run.record.parent:
            save_edits(run, log)
        else:
            (run.folder / EDITS).unlink(missing_ok=True)


def save_edits(run: Run, log: EditLog) -> None:
    """With the scores that they lead to."""
    corrections, corpus = Corrections(run.first_names, log.edits()), run.corpus
    if corpus.gold:
        labels = corrections.relabel(corpus.text, run.labels(edited=False))
        log.scores = score(labels, corpus.gold, corrections.names).known()
    log.save(run.folder / EDITS)


class Editor:
    """Edits that are stored, and undone, together. Each sees the effect of those before it."""

    def __init__(self, run: Run, log: EditLog) -> None:
        self._run, self.corrections = run, Corrections(run.first_names, log.edits())
        self.edits: list[Edit] = []
        self.summary: list[str] = []

    def _apply(self, edit: Edit) -> None:
        self.corrections.apply(edit)
        self.edits.append(edit)

    def _one(self, reference: Cluster) -> int:
        first, *others = self.corrections.find(reference)
        if others:
            numbers = ", ".join(map(str, [first, *others]))
            raise PosmiError(
                f"The clusters {numbers} are all called {quote(str(reference))}. Give a number."
            )
        return first

    def name(self, reference: Cluster, name: str) -> None:
        self._apply(Name(cluster=(cluster := self._one(reference)), name=name))
        self.summary.append(f"Named {cluster} {quote(self.corrections.names[cluster])}")

    def add(self, name: str = "") -> int:
        cluster = len(self.corrections.names)
        self._apply(Add())
        self._apply(Name(cluster=cluster, name=name))
        self.summary.append(f"Added {self.corrections.title(cluster)}")
        return cluster

    def merge(self, references: Sequence[Cluster]) -> None:
        """Into the first. A name stands for every cluster that has it."""
        found = (cluster for one in references for cluster in self.corrections.find(one))
        if len(clusters := list(dict.fromkeys(found))) < 2:
            raise PosmiError("Give at least two different clusters to merge.")
        titles = [self.corrections.title(cluster) for cluster in clusters]
        for cluster in clusters[1:]:
            self._apply(Merge(cluster=cluster, into=clusters[0]))
        self.summary.append(f"Merged {', '.join(titles[1:])} into {titles[0]}")

    def split(self, reference: Cluster) -> None:
        """In two, by the vectors of its words. Pinned words stay."""
        cluster = self._one(reference)
        title, new = self.corrections.title(cluster), len(self.corrections.names)
        if not (words := lexicon_under(self._run, self.corrections).halves(cluster)):
            raise PosmiError(f"Cluster {title} has too few different words to split.")
        self._apply(Add())
        self._apply(Split(cluster=cluster, into=new, words=words))
        self.summary.append(f"Split {_listed(words)} from {title} into {new}")

    def move(self, words: Iterable[str], reference: Cluster, pinned: bool) -> None:
        """Where several clusters have the name, each word goes to its likeliest of them."""
        words, options = [normalise(word) for word in words], self.corrections.find(reference)
        if not words or not all(word.strip() for word in words):
            raise PosmiError("Give the word to move or pin.")
        targets = [options[0]] * len(words)
        if options[1:]:
            beliefs, ids = lexicon_of(self._run).beliefs(0.01), self._run.corpus.text.ids_of(words)
            known = [option for option in options if option < beliefs.shape[1]] or options[:1]
            targets = [
                known[beliefs[i, known].argmax() if i >= 0 and known[1:] else 0] for i in ids
            ]
        for cluster in dict.fromkeys(targets):
            own = [word for word, target in zip(words, targets, strict=True) if target == cluster]
            self._apply(Move(cluster=cluster, words=own, pinned=pinned))
            verb = "Pinned" if pinned else "Moved"
            self.summary.append(f"{verb} {_listed(own)} to {self.corrections.title(cluster)}")


def _listed(words: list[str]) -> str:
    return quote(words[0], 30) + f" and {len(words) - 1:,} more" * (len(words) > 1)


@contextmanager
def editing(run: Run) -> Iterator[Editor]:
    with _changing(run) as log:
        yield (editor := Editor(run, log))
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
    """Record corrections, in the order of these arguments, as one step for `undo`."""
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
    """Take back the last step, and say what it was. expected: the id that it must have."""
    with _changing(run) as log:
        if not log.entries:
            raise PosmiError(f"The run {quote(run.name)} has no edit to undo.")
        if expected not in (None, log.entries[-1].id):
            raise PosmiError(
                "The run has been edited elsewhere since. Look at the last edit again."
            )
        return log.entries.pop().summary
