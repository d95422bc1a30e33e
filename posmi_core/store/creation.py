"""From a Plan to a stored run that waits to be trained."""

import platform
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from filelock import BaseFileLock, Timeout

from posmi_core import __version__
from posmi_core.methods.base import Method
from posmi_core.methods.settings import Settings
from posmi_core.model.planning import Plan, default_clusters
from posmi_core.numerics.devices import resolve_device
from posmi_core.store.corpora import save_dictionary, save_vectors
from posmi_core.store.layout import Layout
from posmi_core.store.records import (
    MAX_NAME_LENGTH,
    METRICS,
    NAME,
    PROGRESS,
    RECORD,
    STOP,
    RunRecord,
    checked_name,
)
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote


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
        package=method.package,
        registration=method.registration,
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
    """Store a run and take its lock."""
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
        names=plan.names if plan.method.universal_tags else None,
    )
    run = new_run(workspace.layout)
    lock = _take_lock(run)
    try:
        with disk.new_folder(run.folder) as folder:
            disk.write_text(folder / NAME, name)
            record.save(folder / RECORD)
    except BaseException:
        lock.release()
        raise
    return run, lock


def reopen_run(run: Run) -> BaseFileLock:
    """Mark an unfinished run as queued and take its lock."""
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
        if record.method_version > run.method.version:
            raise PosmiError(f"The run {quote(run.name)} needs a newer version of its method.")
        run.method.load()  # which says so if it is not installed
        resolve_device(record.device)
        if record.method_version < run.method.version:
            record = _rewound(run)
        (run.folder / STOP).unlink(missing_ok=True)
        record.model_copy(update={"state": "queued", "error": None}).save(run.folder / RECORD)
    except BaseException:
        lock.release()
        raise
    return lock


def _rewound(run: Run) -> RunRecord:
    """An older version's run goes on from its start, so that its result is of one version."""
    for path in (run.model_path(), run.folder / PROGRESS, run.folder / METRICS):
        path.unlink(missing_ok=True)
    disk.remove_folder(run.layout.derived(run.id))
    start = {"step": None, "seconds": 0, "scores": {}, "libraries": _libraries()}
    return run.record.model_copy(update=start | {"method_version": run.method.version})


def _take_lock(run: Run) -> BaseFileLock:
    lock = run.lock(patience=1)
    try:
        lock.acquire()
    except Timeout:
        raise PosmiError(f"The run {quote(run.name)} is training already.") from None
    return lock


def _description(plan: Plan) -> str:
    """The method, and whatever was changed."""
    changed = plan.settings.changed()
    changed.pop("clusters", None)
    named = plan.resources.dictionary or plan.method.universal_tags
    if plan.settings.clusters != default_clusters(plan.corpus) and not named:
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
    for name in ("numpy", "numba", "torch"):
        with suppress(PackageNotFoundError):  # a consensus trains without torch
            ours[name] = version(name)
    return ours
