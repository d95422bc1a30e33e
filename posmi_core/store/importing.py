"""Taking in a run: one that posmi exported, a model in memory or in a file, or another's labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import is_zipfile

from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.labellings import coverage, read_labels
from posmi_core.corpus.text import Corpus
from posmi_core.methods import imported
from posmi_core.methods.state import State
from posmi_core.model import files
from posmi_core.model.log import EditLog
from posmi_core.model.model import Model, read_model
from posmi_core.model.trained import TrainedModel
from posmi_core.store import checkpoints, corpora
from posmi_core.store.archives import import_archive
from posmi_core.store.checkpoints import MODEL_FILE
from posmi_core.store.creation import free_name, new_record, new_run
from posmi_core.store.editing import save_session
from posmi_core.store.layout import Layout
from posmi_core.store.recorder import Recorder
from posmi_core.store.records import METRICS, NAME, RECORD, write_metrics
from posmi_core.store.run import Run, session_of
from posmi_core.store.workspace import Workspace
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.session import Session


def store_session(run: Run, session: Session, name: str, **fields: Any) -> Run:
    """Store a session as a finished run, which appears whole or not at all.

    run: a handle with a fresh id. fields: for its record.
    """
    trained, corpus = session.trained, session.corpus
    dictionary = None if trained.stages else trained.dictionary  # a model's file has its own
    record = new_record(
        trained.method,
        trained.settings,
        corpus.digest,
        state="finished",
        names=trained.names,
        marks=trained.marks,
        dictionary=dictionary.digest if dictionary else None,
        from_model_file=bool(trained.stages),
        **fields,
    )
    _ = session.labels  # so that any learning is done, and stored
    Workspace(run.layout.root).add_corpus(corpus)
    if dictionary:
        corpora.save_dictionary(run.layout.dictionary(dictionary.digest), dictionary)
    with disk.new_folder(run.folder) as folder:
        draft = Run(run.layout, folder.name)
        disk.write_text(folder / NAME, name)
        record.save(folder / RECORD)
        if trained.stages:
            data = files.encode(trained, trained.stages, trained.marks, 0, trained.estimate)
            disk.write_output(draft.model_path(MODEL_FILE), [data])
        step = Recorder(draft, corpus).record_finished(session.baseline)
        save_session(draft, session)
    session.cache.copy_to(run.cache(step))
    return run


@contextmanager
def as_run(source: Run | Model) -> Iterator[Run]:
    """For work that needs a run's folder. A model is stored in a workspace that is then deleted."""
    if isinstance(source, Run):
        yield source
        return
    with TemporaryDirectory() as folder:
        run, threads = new_run(Layout(Path(folder))), source.trained.threads
        store_session(run, session_of(source), source.name, threads=threads)
        for milestone, state in source.milestones.items():
            checkpoints.save(run.model_path(milestone), state, 0, {})
        if source.curves:
            write_metrics(run.folder / METRICS, source.curves)
        yield run


def take_in(file: FileLike, corpus: Corpus | None, workspace: Workspace) -> tuple[Run, str | None]:
    """Return the run, and what to tell the user if the file does not cover the corpus."""
    source = InputFile(file)
    with source.open() as stream:
        is_model = files.looks_like_model(stream.read(9))
        is_archive = not is_model and (corpus is None or is_zipfile(stream))
    if is_archive:
        return import_archive(source, workspace), None
    if corpus is None:
        raise source.error(None, "a model holds no text, so give a corpus too (--corpus).")
    model, notice = (_model(source, corpus), None) if is_model else _labels(source, corpus)
    stem = f"imported {' '.join(PurePath(source.name).name.split())}"
    name = free_name(workspace, corpus.digest, stem, None)
    return store_session(new_run(workspace.layout), Session.of(model), name, imported=True), notice


def _model(source: InputFile, corpus: Corpus) -> Model:
    """The source may be an upload or a pipe, and safetensors only opens a path."""
    with TemporaryDirectory() as folder, source.open() as stream:
        (path := Path(folder, "model")).write_bytes(stream.read())
        try:
            return read_model(path, corpus)
        except PosmiError as error:
            raise PosmiError(str(error).replace(str(path), source.name)) from None


def _labels(source: InputFile, corpus: Corpus) -> tuple[Model, str | None]:
    labels, names = read_labels(source, corpus.text)
    method, state = imported.METHOD, State(1, {"labels": labels})
    settings = method.settings.parse({"clusters": len(names)})
    trained = TrainedModel(method, settings, corpus.text, corpus.splitting, names, lambda: state)
    return Model(trained, EditLog(names), corpus), coverage(corpus.text, labels, names)
