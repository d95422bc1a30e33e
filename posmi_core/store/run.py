"""A stored run: a handle on its folder, which a job or another process may be changing."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import BaseFileLock

from posmi_core.analysis.metrics import score
from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import Corpus, Floats, Ints, Text
from posmi_core.methods import absence, stored_method
from posmi_core.methods.base import Method, Resources
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.model.corrections import Casing, Corrections
from posmi_core.model.edits import Checks
from posmi_core.model.estimate import Estimate
from posmi_core.model.marks import EDITED, as_mark
from posmi_core.model.model import Model
from posmi_core.spelling.case import keeping_case
from posmi_core.store import checkpoints, corpora, locks, records, trash
from posmi_core.store.checkpoints import MODEL
from posmi_core.store.layout import Layout
from posmi_core.store.lessons import Tutor
from posmi_core.store.records import EDITS, METRICS, NAME, EditLog, Progress, RunRecord, RunState
from posmi_core.support import disk
from posmi_core.support.errors import DamageError, PosmiError, quote
from posmi_core.teaching.pupil import Pupil, Remember


@dataclass(frozen=True)
class Run:
    """A stored model with its corpus, record and curves. It always reads their present state.

    Example:
        >>> run = posmi.train(corpus, name="first")
        >>> run.state, run.scores["many_to_one"] > 50
        ('finished', True)
    """

    layout: Layout
    id: str

    def __repr__(self) -> str:
        try:
            facts = [
                repr(self.title),
                self.record.method,
                f"{len(self.clusters_in_use())} clusters",
                self.state,
            ]
            if accuracy := self.scores.get("many_to_one"):
                facts.append(f"many-to-one {accuracy:.1f}%")
        except PosmiError:
            facts = ["unreadable" if self.folder.exists() else "deleted"]
        return f"<Run {self.id}: {', '.join(facts)}>"

    @cached_property
    def folder(self) -> Path:
        return self.layout.runs / self.id

    # What was asked for, and how it stands

    @property
    def record(self) -> RunRecord:
        return records.read_record(self.folder)

    @property
    def name(self) -> str:
        return records.read_name(self.folder)

    @property
    def title(self) -> str:
        """The name, marked if the run has learned from more than its text."""
        return self.name + self.mark

    @property
    def marks(self) -> tuple[str, ...]:
        return self.record.marks + (EDITED,) * self._edited

    @property
    def mark(self) -> str:
        return as_mark(self.marks)

    @property
    def method(self) -> Method:
        record = self.record
        return stored_method(record.method, record.package, record.method_version)

    @property
    def settings(self) -> Settings:
        return self.method.settings.parse(self.record.settings)

    @property
    def corpus(self) -> Corpus:
        return corpora.load_corpus(self.layout.corpora / self.record.corpus)

    @property
    def dictionary(self) -> TagDictionary | None:
        digest = self.record.dictionary
        return corpora.load_dictionary(self.layout.dictionary(digest)) if digest else None

    @property
    def state(self) -> RunState:
        return locks.true_state(self.folder, lambda: self.record.state)

    @property
    def progress(self) -> Progress:
        return records.read_progress(self.folder)

    def metrics(self) -> list[dict[str, float]]:
        """What was measured during training, a row per point in time."""
        return records.read_metrics(self.folder / METRICS)

    # The edits

    @property
    def first_names(self) -> tuple[str, ...]:
        """What each cluster is called before any edit: its tag in a dictionary, or its number."""
        if dictionary := self.dictionary:
            return dictionary.tags
        return (record := self.record).names or tuple(map(str, range(record.settings["clusters"])))

    @property
    def revision(self) -> "Revision":
        """The model's step and the edits, as a key for whatever follows from them."""
        step = self.checkpoint()["step"] if self.has_model else -1
        return Revision(self, step, records.read_edit_bytes(self.folder))

    @property
    def edits(self) -> EditLog:
        return _edits(self).log

    @property
    def corrections(self) -> Corrections:
        return _edits(self).corrections

    @property
    def warning(self) -> str | None:
        """What to tell the user if the log of edits is damaged, and so left out."""
        return _edits(self).damage if (self.folder / EDITS).exists() else None

    @property
    def cluster_names(self) -> tuple[str, ...]:
        return tuple(self.corrections.names)

    def clusters_in_use(self) -> list[int]:
        """All but those that were merged, or that have lost every token to the user's tags."""
        if not (corrections := self.corrections).taught:
            return corrections.clusters
        lesson, outcome = self.tutor.taught(corrections)
        sizes = np.bincount(outcome.labels, minlength=len(corrections.names))
        trained = len(corrections.first_names)
        return [c for c in corrections.clusters if sizes[c] or lesson.tags[c] >= 0 or c >= trained]

    @property
    def scores(self) -> dict[str, float]:
        """Of the labels as they stand, if the corpus has gold tags."""
        if self._edited and self.corrections.taught:
            return _taught_scores(self.revision)
        return self.edits.scores if self._edited else self.record.scores

    @property
    def _edited(self) -> bool:
        """Checks alone change nothing."""
        if not (self.folder / EDITS).exists() or self.warning:
            return False
        edits = self.corrections.edits
        return not edits or not all(isinstance(edit, Checks) for edit in edits)

    @property
    def tutor(self) -> Tutor:
        return _tutor(self, _stamp(self._existing()))

    def estimate(self) -> Estimate | None:
        """The accuracy on the tokens that were checked, if any were."""
        return self.tutor.estimate(self.corrections) if self.corrections.checks else None

    # The model

    def model_path(self, milestone: str = MODEL) -> Path:
        return self.folder / f"{milestone}.safetensors"

    @property
    def has_model(self) -> bool:
        return self.model_path().exists()

    def checkpoint(self, milestone: str = MODEL) -> dict[str, Any]:
        """The stored model's step and training seconds."""
        return checkpoints.header(self._existing(milestone))

    def stored_state(self, milestone: str = MODEL) -> State:
        return checkpoints.state(self._existing(milestone))

    def labels(self, *, edited: bool = True) -> Ints:
        """(N,) the cluster of each token of the run's corpus."""
        return (
            self.labels_under(self.corrections) if edited else checkpoints.labels(self._existing())
        )

    def labels_under(self, corrections: Corrections) -> Ints:
        if corrections.taught:
            return self.tutor.taught(corrections).outcome.labels
        labels = self.labels(edited=False)
        return corrections.relabel(self.corpus.text, labels) if corrections.edits else labels

    def confidence(self, *, edited: bool = True) -> Floats | None:
        """(V,) from 0 to 1 for each word, if the method can tell. A word that was moved has 1."""
        return (
            self.confidence_under(self.corrections)
            if edited
            else checkpoints.confidence(self._existing())
        )

    def confidence_under(self, corrections: Corrections) -> Floats | None:
        if corrections.taught:
            likeliest: Floats = self.tutor.taught(corrections).outcome.posteriors.max(1)
            return likeliest.clip(max=1)
        if (sure := self.confidence(edited=False)) is not None and corrections.moves:
            return np.where(corrections.targets(self.corpus.text) < 0, sure, 1)
        return sure

    def model(self, milestone: str = MODEL) -> Model:
        """With the edits as they stand. Its arrays are read when they are first needed."""
        record, path = self.record, self._existing(milestone)
        if absent := absence(record.method, record.package):
            raise PosmiError(absent)
        method = self.method
        if record.method_version > method.version:
            raise PosmiError(
                f"The run {quote(self.name)} is from a newer posmi. Upgrade to use it."
            )
        folder = self.layout.corpora / record.corpus
        text, stamp = corpora.load_vocabulary(folder), (_stamp(path), method.registration)
        corrections = self.corrections
        return Model(
            method,
            method.settings.parse(record.settings),
            text,
            cache(partial(_tagger, self, path, text, stamp)),
            corrections,
            self.dictionary,
            corpora.load_splitting(folder),
            self.marks,
            corrections.answer_count,
            lambda: self.tutor.taught(corrections).lesson if corrections.taught else None,
            lambda: self.tutor.estimate(corrections) if corrections.checks else None,
        )

    def tagger(self, device: str = "cpu", milestone: str = MODEL, *, edited: bool = True) -> Tagger:
        return self.model(milestone).tagger(device, edited=edited)

    def _existing(self, milestone: str = MODEL) -> Path:
        if not (path := self.model_path(milestone)).exists():
            if (state := self.state) == "finished" and milestone == MODEL:
                raise DamageError(f"The run is damaged: {path} is missing. {checkpoints.REMEDY}")
            raise PosmiError(f"The run {quote(self.name)} is {state} and has no model yet.")
        return path

    # Changes

    def lock(self, patience: float) -> BaseFileLock:
        return locks.training_lock(self.folder, patience)

    def job_key(self, task: str = "") -> str:
        return locks.job_key(self.folder, task)

    def rename(self, name: str) -> None:
        disk.write_text(self.folder / NAME, records.checked_name(name))

    def stop(self, wait: bool = False) -> None:
        """Ask training to save its model and end, in whichever process it runs."""
        locks.stop_training(self.folder, lambda: self.state, wait)

    def delete(self, bin: Path | None = None) -> None:
        """Stop whatever works on the run, and move it to the trash, damaged or not.

        bin: from `trash.new_bin`, if it is to be restored together with other things.
        """
        if self.folder.exists():
            with locks.all_work_stopped(self.folder):
                trash.put(self.folder, bin or trash.new_bin(self.layout))
            disk.remove_folder(self.layout.derived(self.id))


class Edits(NamedTuple):
    log: EditLog
    corrections: Corrections
    damage: str | None = None


class Revision(NamedTuple):
    run: Run
    step: int
    log: bytes | None

    def edits(self) -> Edits:
        return _decoded_edits(self.run, self.log)


def _edits(run: Run) -> Edits:
    return _decoded_edits(run, records.read_edit_bytes(run.folder))


@lru_cache(maxsize=16)
def _decoded_edits(run: Run, data: bytes | None) -> Edits:
    def casing() -> Casing:
        return Casing(run.corpus.text.index, frozenset(keeping_case(run.corpus.text)))

    path, unedited = run.folder / EDITS, Corrections(run.first_names, (), casing)
    if data is None:
        return Edits(EditLog(), unedited)
    try:
        log = EditLog.decode(data, path)
        with disk.reading(path, EditLog.remedy):
            try:
                corrections = Corrections(run.first_names, log.edits(), casing)
            except PosmiError as error:  # an edit names a cluster that the run lacks
                raise ValueError from error
            if (places := [*corrections.answers, *corrections.checks]) and max(places) >= len(
                run.corpus.text
            ):
                raise ValueError
            return Edits(log, corrections)
    except DamageError as error:
        return Edits(EditLog(), unedited, damage=str(error))


def _stamp(path: Path) -> tuple[int, ...]:
    with disk.reading(path):
        return (stat := path.stat()).st_ino, stat.st_mtime_ns, stat.st_size


@lru_cache(maxsize=2)
def _tutor(run: Run, stamp: object) -> Tutor:
    def pupil(remember: Remember) -> Pupil:
        return Pupil(run.corpus.text, run.tagger(edited=False), remember)

    return Tutor(run.layout.derived(run.id), run.checkpoint()["step"], pupil)


@lru_cache(maxsize=64)
def _taught_scores(revision: Revision) -> dict[str, float]:
    run, corrections = revision.run, revision.edits().corrections
    if (gold := run.corpus.gold) is None:
        return {}
    return score(run.labels_under(corrections), gold, corrections.names).known()


@lru_cache(maxsize=3)
def _tagger(run: Run, path: Path, text: Text, stamp: object, device: str) -> Tagger:
    resources = Resources(device, run.record.threads, dictionary=run.dictionary)
    restore, state = run.method.load().restore, checkpoints.state(path)
    with disk.reading(path, checkpoints.REMEDY):
        return restore(text, run.settings, resources, state)
