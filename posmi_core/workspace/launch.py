"""From a request for training to a queued job. All that can be refused is refused here."""

import os
import platform
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

from filelock import BaseFileLock, Timeout

from posmi_core import __version__, limits
from posmi_core.corpus.files import Upload
from posmi_core.corpus.text import Corpus
from posmi_core.corpus.vectors import read_vectors
from posmi_core.errors import PosmiError, quote
from posmi_core.methods import COMMON_SETTINGS, DEFAULT_METHOD, METHODS, Method, find_method
from posmi_core.methods.base import Resources
from posmi_core.methods.devices import resolve_device
from posmi_core.methods.settings import DEFAULT_CLUSTERS, Settings
from posmi_core.threads import cores
from posmi_core.workspace import storage
from posmi_core.workspace.corpora import save_vectors
from posmi_core.workspace.jobs import JOBS, Job
from posmi_core.workspace.records import RunRecord
from posmi_core.workspace.run import MAX_NAME_LENGTH, NAME, RECORD, STOP, Run, checked_name
from posmi_core.workspace.store import Workspace
from posmi_core.workspace.training import train_run

MAX_THREADS = 256


@dataclass(frozen=True)
class Plan:
    """A request that has been checked and resolved."""

    corpus: Corpus
    method: Method
    settings: Settings
    resources: Resources
    notices: tuple[str, ...] = ()


def default_clusters(corpus: Corpus) -> int:
    """The number of gold tags, by the field's convention. Nothing else of them reaches a method."""
    if corpus.gold and len(corpus.gold.names) > 1:
        return len(corpus.gold.names)
    return DEFAULT_CLUSTERS


def plan_run(
    corpus: Corpus,
    method: str = DEFAULT_METHOD,
    values: Mapping[str, Any] | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Plan:
    """`values` are settings. One that takes a file may be a path or an Upload."""
    chosen, text = find_method(method), corpus.text
    given = {key: value for key, value in (values or {}).items() if value is not None}
    notices = tuple(_drop_foreign(chosen, given))
    file = given.get(key := chosen.settings.vectors_setting() or "")
    if isinstance(file, Upload | str | os.PathLike):
        given[key] = file.name if isinstance(file, Upload) else PurePath(file).name
    settings = chosen.settings.parse({"clusters": default_clusters(corpus)} | given)
    if settings.clusters > len(text.words):
        raise PosmiError(
            f"There cannot be {settings.clusters} clusters: the corpus has only "
            f"{len(text.words)} word types. Ask for fewer clusters, or add text."
        )
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise PosmiError(f"The number of threads must be from 1 to {MAX_THREADS}.")
    device = resolve_device(device)
    vectors = None if file is None else read_vectors(file, text.words)
    resources = Resources(device, threads or (cores() if chosen.all_cores else 1), vectors)
    needed = chosen.load().memory(text, settings, resources)
    limits.check_memory(needed, "Choose smaller settings, or a smaller corpus.")
    return Plan(corpus, chosen, settings, resources, notices)


def _drop_foreign(method: Method, given: dict[str, Any]) -> Iterator[str]:
    """Check and remove the common settings that the method lacks, with a notice for each."""
    for key in [key for key in given if key not in method.settings.model_fields]:
        owners = [other for other in METHODS.values() if key in other.settings.model_fields]
        lacks = f"The method {method.name} has no setting {key}"
        if key in COMMON_SETTINGS:
            owners[0].settings.parse({key: given.pop(key)})
            yield f"{lacks}, and trains without it."
        elif owners:
            raise PosmiError(f"{lacks}. It belongs to {', '.join(one.name for one in owners)}.")


def start_run(workspace: Workspace, plan: Plan, name: str | None = None) -> tuple[Run, Job]:
    run, lock = create_run(workspace, plan, name)
    return run, _submit(run, lock)


def create_run(
    workspace: Workspace, plan: Plan, name: str | None = None, grid: str | None = None
) -> tuple[Run, BaseFileLock]:
    """Store a run and take its lock, which `train_run` must be given."""
    name = _default_name(workspace, plan) if name is None else checked_name(name)
    workspace.add_corpus(plan.corpus)
    if vectors := plan.resources.vectors:
        save_vectors(workspace.layout.vectors(vectors.digest), vectors)
    record = RunRecord(
        method=plan.method.name,
        method_version=plan.method.version,
        settings=plan.settings.model_dump(),
        corpus=plan.corpus.digest,
        vectors=vectors.digest if vectors else None,
        device=plan.resources.device,
        threads=plan.resources.threads,
        libraries=_libraries(),
        created=datetime.now(UTC),
        grid=grid,
    )
    run = Run(workspace.layout, "r" + secrets.token_hex(4)[:7])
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


def _default_name(workspace: Workspace, plan: Plan) -> str:
    """The method and whatever was changed, numbered if the corpus has such a run already."""
    changed = plan.settings.changed()
    changed.pop("clusters", None)
    if plan.settings.clusters != default_clusters(plan.corpus):
        changed = {"clusters": plan.settings.clusters} | changed
    stem = " ".join([plan.method.name, *(f"{key}={value}" for key, value in changed.items())])
    name = stem = stem[: MAX_NAME_LENGTH - 10]
    taken, number = {run.name for run in workspace.runs(plan.corpus.digest)}, 1
    while name in taken:
        number += 1
        name = f"{stem} ({number})"
    return name


@cache
def _libraries() -> dict[str, str]:
    ours = {"posmi": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in ("numpy", "numba", "torch")}
