"""A stored run: a handle on its folder, which a job or another process may be changing."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from filelock import BaseFileLock

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import Corpus, Floats, Ints
from posmi_core.methods import METHODS, stored_method
from posmi_core.methods.base import Method
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.model import files
from posmi_core.model.corrections import Corrections
from posmi_core.model.log import EditLog
from posmi_core.model.marks import as_mark, with_edited
from posmi_core.model.model import Model
from posmi_core.model.trained import TrainedModel
from posmi_core.store import checkpoints, corpora, edit_files, final_scores, locks, records, trash
from posmi_core.store.checkpoints import MODEL, MODEL_FILE
from posmi_core.store.edit_files import LogFacts
from posmi_core.store.layout import Layout
from posmi_core.store.records import METRICS, NAME, Progress, RunRecord, RunState
from posmi_core.store.versions import FORMAT
from posmi_core.support import disk
from posmi_core.support.cache import ArrayCache
from posmi_core.support.errors import DamageError, PosmiError, quote
from posmi_core.teaching.baseline import Baseline
from posmi_core.teaching.session import Session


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
            summary = edit_files.read_summary(self.folder)
            clusters = summary.clusters if summary else len(self.corrections.clusters)
            facts = [repr(self.title), self.record.method, f"{clusters} clusters", self.state]
            if accuracy := self.listed_scores.get("many_to_one"):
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
        """The name, followed by any marks."""
        return self.name + self.mark

    @property
    def marks(self) -> tuple[str, ...]:
        """What it has learned from beyond its text, such as the user's edits."""
        return with_edited(self.record.training_marks, self._log_facts.is_edited)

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
        return corpora.load_corpus(self._corpus_folder)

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
        """Return what was measured during training, a row per point in time."""
        return records.read_metrics(self.folder / METRICS)

    @property
    def scores(self) -> dict[str, float]:
        """Of the labels as they stand, if the corpus has gold tags.

        They are stored with each edit, and there are none while the app is learning from one.
        Format 3 did not store a taught run's, so for such a run they are computed.
        """
        if self.record.format < FORMAT and self.corrections.taught:
            return self.session.scores
        return self.listed_scores

    @property
    def listed_scores(self) -> dict[str, float]:
        """The scores, or none if they could only be had by learning from the answers."""
        if not ((facts := self._log_facts).is_edited or facts.has_inherited):
            return self.record.scores
        if summary := edit_files.read_summary(self.folder):
            return summary.scores
        return self.session.scores if self.session.labelling.is_ready else {}

    # The edits

    @property
    def first_names(self) -> tuple[str, ...]:
        """What each cluster is called before any edit: its tag in a dictionary, or its number."""
        if names := (record := self.record).names:
            return names
        if dictionary := self.dictionary:
            return dictionary.tags
        return tuple(map(str, range(record.settings["clusters"])))

    @property
    def _corpus_folder(self) -> Path:
        return self.layout.corpora / self.record.corpus

    @property
    def _log_facts(self) -> LogFacts:
        if not (self.folder / edit_files.EDITS).exists():
            return LogFacts()
        return edit_files.read_facts(self.folder, self.first_names, self._corpus_folder)

    @property
    def edits(self) -> EditLog:
        return edit_files.read_log(self.folder, self.first_names, self._corpus_folder).log

    @property
    def warning(self) -> str | None:
        """What to tell the user if the log of edits is damaged, so that some are missing."""
        return self._log_facts.damage

    def require_all_edits(self) -> None:
        """Refuse to go on with a damaged log, before making something that would hide the loss."""
        if self.warning:
            raise DamageError(self.warning)

    @property
    def revision(self) -> "Revision":
        step = self.checkpoint()["step"] if self.has_model else -1
        return Revision(self, step, edit_files.log_bytes(self.folder))

    @property
    def corrections(self) -> Corrections:
        return self.edits.corrections

    @property
    def cluster_names(self) -> tuple[str, ...]:
        return tuple(self.corrections.names)

    # The model

    def model_path(self, milestone: str = MODEL) -> Path:
        return self.folder / f"{milestone}.safetensors"

    @property
    def has_model(self) -> bool:
        return self.model_path().exists()

    def checkpoint(self, milestone: str = MODEL) -> dict[str, Any]:
        """Return the stored model's step and training seconds."""
        return checkpoints.header(self._existing(milestone))

    def stored_state(self, milestone: str = MODEL) -> State:
        return checkpoints.state(self._existing(milestone))

    def _existing(self, milestone: str = MODEL) -> Path:
        if not (path := self.model_path(milestone)).exists():
            if (state := self.state) == "finished" and milestone == MODEL:
                raise DamageError(f"The run is damaged: {path} is missing. {checkpoints.REMEDY}")
            raise PosmiError(f"The run {quote(self.name)} is {state} and has no model yet.")
        return path

    def trained(self, milestone: str = MODEL) -> TrainedModel:
        """Return the model before any edit. Its arrays are read when it first tags."""
        record, path = self.record, self._existing(milestone)
        if record.from_model_file:
            return files.decode(self.model_path(MODEL_FILE))[0]
        folder, method = self._corpus_folder, self.method
        newer = record.method_version > method.version
        return TrainedModel(
            method,
            self.settings,
            corpora.load_vocabulary(folder),
            corpora.load_splitting(folder),
            self.first_names,
            partial(_refuse_newer, self.name) if newer else partial(checkpoints.state, path),
            record.training_marks,
            self.dictionary,
            record.threads,
            path,
        )

    def cache(self, step: int) -> ArrayCache:
        """For what follows from the model at some step of its training."""
        return ArrayCache(self.layout.derived(self.id), step)

    @property
    def corpus_cache(self) -> ArrayCache:
        """For what follows from the corpus alone, which all its runs share."""
        return ArrayCache(self.layout.derived(self.record.corpus))

    # The model with its edits

    @property
    def session(self) -> Session:
        """The model, the corpus and the edits as they now stand, in memory."""
        with disk.reading(path := self._existing()):
            file = (stat := path.stat()).st_ino, stat.st_mtime_ns, stat.st_size
        try:
            corpus: Corpus | str = self.corpus
        except PosmiError as error:  # without which the model can still tag new text
            corpus = str(error)
        record = self.record
        method = record.method_version, record.method in METHODS and self.method.registration
        return _with_log(_unedited_session(self, corpus, (file, method)), self.edits)

    def labels(self, *, edited: bool = True) -> Ints:
        """Return (N,) the cluster of each token of the run's corpus."""
        return self.session.labels if edited else checkpoints.labels(self._existing())

    def confidence(self, *, edited: bool = True) -> Floats | None:
        """Return (V,) from 0 to 1 for each word, if the method can tell. A tagged word has 1."""
        session = self.session
        return session.labelling.confidence if edited else session.baseline.confidence

    def clusters_in_use(self) -> list[int]:
        return self.session.clusters_in_use if self.has_model else self.corrections.clusters

    def model(self) -> Model:
        """Return a copy in memory, with the corpus and the edits. Changing it leaves the run."""
        self.require_all_edits()
        (model := self.session.new_model()).curves = self.metrics()
        _ = model.trained.state  # now, since the run may be deleted
        return model

    def tagger(self, device: str = "cpu", milestone: str = MODEL, *, edited: bool = True) -> Tagger:
        if milestone != MODEL:
            return self.trained(milestone).tagger(device)
        session = self.session
        unedited = partial(session.trained.tagger, corpus=session.baseline.corpus_if_any)
        return session.model.tagger(device) if edited else unedited(device)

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
            final_scores.keep_if_old(self.layout, self.id)
            with locks.all_work_stopped(self.folder):
                trash.put(self.folder, bin or trash.new_bin(self.layout))
            disk.remove_folder(self.layout.derived(self.id))


class Revision(NamedTuple):
    """A key that changes whenever a run's model or its edits do."""

    run: Run
    step: int
    log: bytes | None


def _refuse_newer(name: str) -> State:
    raise PosmiError(f"The run {quote(name)} is from a newer posmi. Upgrade to use it.")


@lru_cache(maxsize=3)
def _unedited_session(run: Run, corpus: Corpus | str, version: object) -> Session:
    """version: differs once the model's file or its method has been replaced."""
    labels, confidence, step = checkpoints.outputs(run.model_path())
    baseline = Baseline(
        run.trained(), corpus, run.cache(step), run.corpus_cache, (labels, confidence)
    )
    return Session(baseline, EditLog(run.first_names))


@lru_cache(maxsize=4)
def _with_log(unedited: Session, log: EditLog) -> Session:
    return unedited.with_log(log)


SESSIONS = WeakKeyDictionary[Model, Session]()
"""The present session of each model in memory, which holds what has been computed for it."""


def session_of(source: Run | Model) -> Session:
    """Return a run's or a model's session, through which all functions treat the two alike."""
    if isinstance(source, Run):
        return source.session
    if not isinstance(source, Model):
        raise PosmiError("Give a run or a model, such as `train`, `load_run` or `fit` returns.")
    if source not in SESSIONS:
        SESSIONS[source] = Session.of(source)
    return SESSIONS[source]
