"""The workspace: every stored corpus and run."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from posmi_core.corpus.text import Corpus
from posmi_core.methods import absence
from posmi_core.store import corpora, trash
from posmi_core.store.checkpoints import MODEL
from posmi_core.store.corpora import CorpusRecord
from posmi_core.store.edit_files import EDITS
from posmi_core.store.layout import Layout, default_root
from posmi_core.store.migration import migrated
from posmi_core.store.recorder import set_fields
from posmi_core.store.records import NAME, RECORD, RunRecord, checked_name, read_name
from posmi_core.store.run import Run
from posmi_core.store.trash import Deleted
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote
from posmi_core.support.job_pool import JOBS

P = TypeVar("P")
T = TypeVar("T")
WorkspaceLike = str | os.PathLike[str] | None
"""A `Workspace`, its folder, or None for the default one."""


class Workspace:
    """A folder that the app, the command line and Python programs can use at once.

    Args:
        root: The folder. By default it is POSMI_HOME, or else the one that the app uses.

    Example:
        >>> posmi.Workspace("empty").runs()
        []
    """

    def __init__(self, root: WorkspaceLike = None) -> None:
        self.layout = Layout(Path(root or default_root()).expanduser().resolve())

    def __repr__(self) -> str:
        return f"Workspace({str(self.layout.root)!r})"

    def __fspath__(self) -> str:
        """A workspace stands for its folder, so `Workspace(x)` takes a path or a workspace."""
        return str(self.layout.root)

    def add_corpus(self, corpus: Corpus) -> bool:
        """Store a corpus, and say whether it is new. Adding it again mends a damaged copy."""
        folder = self.layout.corpora / corpus.digest
        try:
            stored = corpora.load_corpus(folder)
        except PosmiError:
            corpora.save_corpus(folder, corpus)
            return True
        if stored.layers and not corpus.layers:
            self._move_translated(stored)
            corpora.replace_corpus(folder, corpus)
            return True
        corpora.update_originals(folder, stored, corpus)
        corpora.update_metadata(folder, corpus.metadata)
        return False

    def _move_translated(self, stored: Corpus) -> None:
        """Store a corpus of format 3, whose digest leaves its translations out, under today's.

        Its runs follow it, but for those of experiments, which find them by the old digest.
        """
        self.add_corpus(moved := replace(stored))  # which computes the digest anew
        for run in self.runs(stored.digest):
            if not run.record.grid:
                set_fields(run, corpus=moved.digest)
        disk.remove_folder(self.layout.derived(stored.digest))

    def corpus(self, digest: str) -> Corpus:
        return corpora.load_corpus(self.layout.corpora / digest)

    def corpora(self) -> list[CorpusRecord]:
        """The readable corpora, newest first."""
        records = _readable(self._corpus_folders(), self._corpus_record)
        return sorted(records, key=lambda record: record.added, reverse=True)

    def rename_corpus(self, digest: str, name: str) -> None:
        """Give a stored corpus another name. Its digest and its runs stay as they are."""
        if (folder := self.layout.corpora / digest) not in self._corpus_folders():
            raise PosmiError(f"There is no corpus {quote(digest)}.")
        corpora.rename_corpus(folder, checked_name(name, "corpus"))

    def delete_corpus(self, digest: str) -> None:
        """Move a corpus to the trash with its runs, which cannot be opened without it."""
        bin = trash.new_bin(self.layout)
        for job in JOBS.stop(self.job_key(digest)):
            job.wait()
        for run in self.runs(digest):
            run.delete(bin)
        for folder in self._corpus_folders():
            if folder.name == digest:
                trash.put(folder, bin)
                disk.remove_folder(self.layout.derived(digest))
        for run in self.runs(digest):  # which another process's grid has begun meanwhile
            run.delete(bin)

    def trash(self) -> list[Deleted]:
        """What has been deleted and can be restored, the latest first."""
        return trash.contents(self.layout)

    def restore(self, reference: str) -> Deleted:
        """Take something out of the trash, by its id or its name, with all that went with it."""
        return trash.restore(self.layout, reference)

    def empty_trash(self, ids: list[str] | None = None) -> None:
        """Delete for good what is in the trash: all of it, or what has these ids."""
        trash.empty(self.layout, ids)

    def job_key(self, corpus: str, task: str = "") -> str:
        """For work on a corpus that belongs to no run."""
        return f"{self.layout.corpora}/{corpus}:{task}"

    def runs(self, corpus: str | None = None) -> list[Run]:
        """The readable runs, of one corpus or of all, newest first."""
        return [run for run, record in self.records().items() if corpus in (None, record.corpus)]

    def records(self) -> dict[Run, RunRecord]:
        """Of the readable runs, newest first."""
        pairs = _readable(disk.subfolder_names(self.layout.runs), self._checked_run)
        return dict(sorted(pairs, reverse=True, key=lambda pair: pair[1].created))

    def run(self, reference: str) -> Run:
        """Find a run by its id, its name, or the start of its id."""
        ids = disk.subfolder_names(self.layout.runs)
        found = [id for id in ids if id == reference]
        found = found or [id for id in ids if read_name(self.layout.runs / id) == reference]
        found = found or [id for id in ids if reference and id.startswith(reference)]
        if len(found) > 1:
            raise PosmiError(f"{quote(reference)} could be any of the runs {', '.join(found)}.")
        if not found:
            raise PosmiError(
                f"There is no run {quote(reference)} among those that are stored (`posmi runs`)."
            )
        return migrated(Run(self.layout, found[0]))

    def problems(self) -> list[str]:
        """Why any stored corpus or run is left out of the lists, or cannot do all it should."""
        found = self._problems()
        again = set(self._problems() if found else ())  # what was being deleted is gone by now
        return [message for message in found if message in again]

    def _problems(self) -> list[str]:
        messages: list[str] = []
        _readable(self._corpus_folders(), self._corpus_record, messages)
        runs = _readable(disk.subfolder_names(self.layout.runs), self._checked_run, messages)
        messages += filter(None, _readable((run for run, _ in runs), lambda run: run.warning))
        methods = dict.fromkeys((record.method, record.package) for _, record in runs)
        return [*messages, *filter(None, (absence(*method) for method in methods))]

    def _corpus_folders(self) -> list[Path]:
        return [f for f in disk.subfolders(self.layout.corpora) if (f / corpora.RECORD).exists()]

    def _corpus_record(self, folder: Path) -> CorpusRecord:
        return CorpusRecord.load(folder / corpora.RECORD)

    def _checked_run(self, id: str) -> tuple[Run, RunRecord]:
        """Return a run that can be opened. A finished one is checked again only if it changes."""
        folder, stamp = f"{self.layout.runs}/{id}", []
        with suppress(OSError):  # most runs have no edits
            for name in (RECORD, NAME, f"{MODEL}.safetensors", EDITS):
                stat = os.stat(f"{folder}/{name}")
                stamp.append((stat.st_ino, stat.st_mtime_ns, stat.st_size))
        if (known := _finished.get(folder)) and known[0] == stamp:
            return known[1]
        record = (run := Run(self.layout, id)).record
        try:
            _ = run.settings, run.marks
            if record.state == "finished":
                run.checkpoint()
        except PosmiError as error:
            raise PosmiError(f"The run {id} cannot be opened. {error}") from None
        if record.state == "finished":
            _finished[folder] = stamp, (run, record)
        return run, record


_finished: dict[str, tuple[object, tuple[Run, RunRecord]]] = {}


def _readable(
    places: Iterable[P], read: Callable[[P], T], problems: list[str] | None = None
) -> list[T]:
    items = []
    for place in places:
        try:
            items.append(read(place))
        except PosmiError as error:
            if problems is not None:
                problems.append(str(error))
    return items
