"""From a Plan to a stored run and its queued job."""

import platform
import secrets
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from filelock import BaseFileLock, Timeout

from posmi_core import __version__
from posmi_core.errors import PosmiError, quote
from posmi_core.methods import Method
from posmi_core.methods.devices import resolve_device
from posmi_core.methods.settings import Settings
from posmi_core.workspace import storage
from posmi_core.workspace.corpora import save_dictionary, save_vectors
from posmi_core.workspace.jobs import JOBS, Job
from posmi_core.workspace.layout import Layout
from posmi_core.workspace.planning import Plan, default_clusters
from posmi_core.workspace.records import RunRecord
from posmi_core.workspace.run import MAX_NAME_LENGTH, NAME, RECORD, STOP, Run, checked_name
from posmi_core.workspace.store import Workspace
from posmi_core.workspace.training import train_run


def start_run(workspace: Workspace, plan: Plan, name: str | None = None) -> tuple[Run, Job]:
    run, lock = create_run(workspace, plan, name)
    return run, _submit(run, lock)


def new_run(layout: Layout) -> Run:
    """A handle with a fresh id, and nothing stored yet."""
    return Run(layout, "r" + secrets.token_hex(4)[:7])


def new_record(
    method: Method,
    settings: Settings,
    corpus: str,
    device: str = "cpu",
    threads: int = 1,
    **fields: Any,
) -> RunRecord:
    return RunRecord(
        method=method.name,
        method_version=method.version,
        settings=settings.model_dump(),
        corpus=corpus,
        libraries=_libraries(),
        created=datetime.now(UTC),
        device=device,
        threads=threads,
        **fields,
    )


def store_inputs(workspace: Workspace, plan: Plan) -> None:
    workspace.add_corpus(plan.corpus)
    if vectors := plan.resources.vectors:
        save_vectors(workspace.layout.vectors(vectors.digest), vectors)
    if dictionary := plan.resources.dictionary:
        save_dictionary(workspace.layout.dictionary(dictionary.digest), dictionary)


def create_run(
    workspace: Workspace, plan: Plan, name: str | None = None, grid: str | None = None
) -> tuple[Run, BaseFileLock]:
    """Store a run and take its lock, which `train_run` must be given."""
    name = free_name(workspace, plan.corpus.digest, _description(plan), name)
    store_inputs(workspace, plan)
    vectors, dictionary = plan.resources.vectors, plan.resources.dictionary
    record = new_record(
        plan.method,
        plan.settings,
        plan.corpus.digest,
        vectors=vectors.digest if vectors else None,
        dictionary=dictionary.digest if dictionary else None,
        device=plan.resources.device,
        threads=plan.resources.threads,
        grid=grid,
        marks=plan.marks,
    )
    run = new_run(workspace.layout)
    lock = _take_lock(run)
    try:
        with storage.new_folder(run.folder) as folder:
            storage.write_text(folder / NAME, name)
            record.save(folder / RECORD)
    except BaseException:
        lock.release()
        raise
    return run, lock


def continue_run(run: Run) -> Job:
    """Go on from the last checkpoint, to the result that unbroken training would give."""
    return _submit(run, reopen_run(run))


def reopen_run(run: Run) -> BaseFileLock:
    """Mark an unfinished run as queued and take its lock, which `train_run` must be given."""
    lock = _take_lock(run)
    try:
        record = run.record
        if record.state == "finished":
            raise PosmiError(f"The run {quote(run.name)} has finished already.")
        if record.imported:
            raise PosmiError(
                f"The run {quote(run.name)} was imported. Continue it where it was made."
            )
        if run.edits.entries:
            raise PosmiError(
                f"The run {quote(run.name)} has edits, and training would change the clusters that "
                "they name. Undo them first, or refit it."
            )
        if record.method_version != run.method.version:
            raise PosmiError(f"The run {quote(run.name)} needs another version of its method.")
        resolve_device(record.device)
        (run.folder / STOP).unlink(missing_ok=True)
        record.model_copy(update={"state": "queued", "error": None}).save(run.folder / RECORD)
    except BaseException:
        lock.release()
        raise
    return lock


def _take_lock(run: Run) -> BaseFileLock:
    lock = run.lock(patience=1)
    try:
        lock.acquire()
    except Timeout:
        raise PosmiError(f"The run {quote(run.name)} is training already.") from None
    return lock


def _submit(run: Run, lock: BaseFileLock) -> Job:
    if ending := JOBS.get(run.job_key("train")):
        ending.wait()  # it has let go of the lock, so this takes an instant
    return JOBS.submit(run.job_key("train"), partial(train_run, run, lock))


def _description(plan: Plan) -> str:
    """The method, and whatever was changed."""
    changed = plan.settings.changed()
    changed.pop("clusters", None)
    if plan.settings.clusters != default_clusters(plan.corpus) and not plan.resources.dictionary:
        changed = {"clusters": plan.settings.clusters} | changed
    return " ".join([plan.method.name, *(f"{key}={value}" for key, value in changed.items())])


def free_name(workspace: Workspace, corpus: str, stem: str, chosen: str | None) -> str:
    """The user's choice, or else the stem, numbered if the corpus has such a run already."""
    if chosen is not None:
        return checked_name(chosen)
    name = stem = stem[: MAX_NAME_LENGTH - 10]
    taken, number = {run.name for run in workspace.runs(corpus)}, 1
    while name in taken:
        number += 1
        name = f"{stem} ({number})"
    return name


@cache
def _libraries() -> dict[str, str]:
    ours = {"posmi": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in ("numpy", "numba", "torch")}
