"""A stored run: a handle on its folder, which a job or another process may be changing."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from posmi_core.analysis.edits import Corrections, EditedTagger
from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import Corpus, Floats, Ints
from posmi_core.errors import PosmiError, quote
from posmi_core.methods import Method, stored_method
from posmi_core.methods.base import Resources, State
from posmi_core.methods.settings import Settings
from posmi_core.methods.tagger import Tagger
from posmi_core.workspace import storage
from posmi_core.workspace.corpora import load_corpus, load_dictionary
from posmi_core.workspace.jobs import JOBS
from posmi_core.workspace.layout import Layout
from posmi_core.workspace.records import (
    ACTIVE,
    EDITED,
    EditLog,
    Progress,
    RunRecord,
    RunState,
    as_mark,
    read_metrics,
)

RECORD, NAME, PROGRESS, METRICS = "run.json", "name.txt", "progress.json", "metrics.jsonl"
MODEL, STOP, EDITS = "model", "stop", "edits.json"
LABELS, CONFIDENCE, STATE = "labels", "confidence", "state/"
MAX_NAME_LENGTH = 120
STOP_PATIENCE = 60  # seconds


@dataclass(frozen=True)
class Run:
    layout: Layout
    id: str

    def __repr__(self) -> str:
        return f"Run({self.id!r})"

    @cached_property
    def folder(self) -> Path:
        return self.layout.runs / self.id

    @property
    def record(self) -> RunRecord:
        with storage.reading(path := self.folder / RECORD):
            return _record(path.read_bytes(), path)

    @property
    def name(self) -> str:
        with storage.reading(self.folder / NAME):
            return (self.folder / NAME).read_text(encoding="utf-8")

    @property
    def title(self) -> str:
        """The name, marked if the run has learned from more than its text."""
        return self.name + self.mark

    @property
    def marks(self) -> tuple[str, ...]:
        return self.record.marks + (EDITED,) * (self.folder / EDITS).exists()

    @property
    def mark(self) -> str:
        return as_mark(self.marks)

    @property
    def method(self) -> Method:
        return stored_method(self.record.method)

    @property
    def settings(self) -> Settings:
        return self.method.settings.parse(self.record.settings)

    @property
    def corpus(self) -> Corpus:
        return load_corpus(self.layout.corpora / self.record.corpus)

    @property
    def dictionary(self) -> TagDictionary | None:
        digest = self.record.dictionary
        return load_dictionary(self.layout.dictionary(digest)) if digest else None

    @property
    def first_names(self) -> tuple[str, ...]:
        """What each cluster is called before any edit: its tag in a dictionary, or its number."""
        if dictionary := self.dictionary:
            return dictionary.tags
        return (record := self.record).names or tuple(map(str, range(record.settings["clusters"])))

    @property
    def state(self) -> RunState:
        """An unfinished run whose lock nobody holds was interrupted."""
        if (state := self.record.state) not in ACTIVE:
            return state
        try:
            with self.lock(patience=0.005):  # another reader holds it only for an instant
                state = self.record.state
        except Timeout:
            return state
        except OSError:  # nothing can be training on a disk that takes no lock
            pass
        return "interrupted" if state in ACTIVE else state

    @property
    def progress(self) -> Progress:
        """It is not flushed to the disk, so a power cut may have emptied it."""
        with suppress(PosmiError):
            return Progress.load(self.folder / PROGRESS)
        return Progress()

    def metrics(self) -> list[dict[str, float]]:
        """What was measured during training, a row per point in time."""
        return read_metrics(self.folder / METRICS)

    def lock(self, patience: float) -> BaseFileLock:
        """The lock that a job holds from when it is queued until it ends."""
        path = self.layout.root / "locks" / self.id
        return FileLock(path, timeout=patience, thread_local=False, poll_interval=0.005)

    def job_key(self, task: str = "") -> str:
        return f"{self.folder}:{task}"

    # The edits

    @property
    def revision(self) -> "Revision":
        """The model's step and the edits, as a key for whatever follows from them."""
        return Revision(
            self, self.checkpoint()["step"] if self.has_model else -1, self._edit_bytes()
        )

    def _edit_bytes(self) -> bytes | None:
        with storage.reading(self.folder / EDITS), suppress(FileNotFoundError):
            return (self.folder / EDITS).read_bytes()
        return None

    @property
    def edits(self) -> EditLog:
        return _edits(self, self._edit_bytes())[0]

    @property
    def corrections(self) -> Corrections:
        return _edits(self, self._edit_bytes())[1]

    @property
    def cluster_names(self) -> tuple[str, ...]:
        return tuple(self.corrections.names)

    @property
    def scores(self) -> dict[str, float]:
        """Of the labels as they stand, if the corpus has gold tags."""
        return self.edits.scores if (self.folder / EDITS).exists() else self.record.scores

    # The model

    def model_path(self, milestone: str = MODEL) -> Path:
        return self.folder / f"{milestone}.safetensors"

    @property
    def has_model(self) -> bool:
        return self.model_path().exists()

    def checkpoint(self, milestone: str = MODEL) -> dict[str, Any]:
        """The stored model's step and training seconds."""
        values: dict[str, Any] = self._load(milestone, lambda name: False)[1]
        return values

    def labels(self, *, edited: bool = True) -> Ints:
        """(N,) the cluster of each token of the run's corpus."""
        labels: Ints = self._load(MODEL, LABELS.__eq__)[0][LABELS]
        if edited and self.edits.edits():
            return self.corrections.relabel(self.corpus.text, labels)
        return labels

    def confidence(self) -> Floats | None:
        """(V,) from 0 to 1 for each word of the corpus, if the method can tell how sure it is."""
        return self._load(MODEL, CONFIDENCE.__eq__)[0].get(CONFIDENCE)

    def stored_state(self, milestone: str = MODEL) -> State:
        arrays, values = self._load(milestone, lambda name: name.startswith(STATE))
        arrays = {name.removeprefix(STATE): array for name, array in arrays.items()}
        return State(values["step"], arrays, values["state"])

    def tagger(self, device: str = "cpu", milestone: str = MODEL, *, edited: bool = True) -> Tagger:
        tagger = _tagger(self, milestone, self.checkpoint(milestone)["step"], device)
        return EditedTagger(tagger, self.corrections) if edited and self.edits.edits() else tagger

    def _load(self, milestone: str, wanted: Callable[[str], bool]) -> tuple[dict[str, Any], Any]:
        if not self.model_path(milestone).exists():
            raise PosmiError(f"The run {quote(self.name)} is {self.state} and has no model yet.")
        return storage.load_arrays(self.model_path(milestone), wanted)

    # Changes

    def rename(self, name: str) -> None:
        storage.write_text(self.folder / NAME, checked_name(name))

    def stop(self, wait: bool = False) -> None:
        """Ask training to save its model and end, in whichever process it runs."""
        if self.state in ACTIVE:
            (self.folder / STOP).touch()
            JOBS.stop(self.job_key("train"))
        deadline = time.monotonic() + STOP_PATIENCE
        while wait and self.state in ACTIVE:
            if time.monotonic() > deadline:
                raise PosmiError(f"The run {quote(self.name)} is still stopping. Try again soon.")
            time.sleep(0.05)

    def delete(self) -> None:
        """Stop whatever works on the run, then remove it. A damaged run can be deleted too."""
        if not self.folder.exists():
            return
        (self.folder / STOP).touch()
        for job in JOBS.stop(self.job_key()):
            job.wait(STOP_PATIENCE)
        try:
            with (lock := self.lock(STOP_PATIENCE)):
                storage.remove_folder(self.folder)
        except Timeout:
            raise PosmiError(f"The run {self.id} is still stopping. Try again soon.") from None
        for suffix in ("", ".edits"):
            Path(lock.lock_file + suffix).unlink(missing_ok=True)
        storage.remove_folder(self.layout.derived(self.id))


class Revision(NamedTuple):
    run: Run
    step: int
    log: bytes | None

    def edits(self) -> tuple[EditLog, Corrections]:
        return _edits(self.run, self.log)


@lru_cache(maxsize=4_096)
def _record(data: bytes, path: Path) -> RunRecord:
    """Lists read every record many times, and parsing it costs more than reading it."""
    return RunRecord.decode(data, path)


@lru_cache(maxsize=16)
def _edits(run: Run, data: bytes | None) -> tuple[EditLog, Corrections]:
    log = EditLog() if data is None else EditLog.decode(data, run.folder / EDITS)
    return log, Corrections(run.first_names, log.edits())


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise PosmiError(f"A run's name needs 1 to {MAX_NAME_LENGTH} characters.")
    return name


@lru_cache(maxsize=3)
def _tagger(run: Run, milestone: str, step: int, device: str) -> Tagger:
    if run.record.method_version > run.method.version:
        raise PosmiError(f"The run {quote(run.name)} is from a newer posmi. Upgrade to use it.")
    resources = Resources(device, run.record.threads, dictionary=run.dictionary)
    state = run.stored_state(milestone)
    return run.method.load().restore(run.corpus.text, run.settings, resources, state)
