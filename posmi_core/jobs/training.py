"""The job that trains a stored run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module

from filelock import BaseFileLock

from posmi_core.methods.base import Resources
from posmi_core.model.fitting import snapshots
from posmi_core.model.layer_resources import add_layers
from posmi_core.model.planning import Plan
from posmi_core.numerics.devices import taking_turns
from posmi_core.store.corpora import load_vectors
from posmi_core.store.creation import create_run, reopen_run
from posmi_core.store.recorder import Recorder, set_fields
from posmi_core.store.records import STOP, RunState
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, explain
from posmi_core.support.job_pool import JOBS, Job


def start_run(workspace: Workspace, plan: Plan, name: str | None = None) -> tuple[Run, Job]:
    run, lock = create_run(workspace, plan, name)
    return run, _submit(run, lock, plan)


def continue_run(run: Run) -> Job:
    """Go on from the last checkpoint, to the result that unbroken training would give."""
    return _submit(run, reopen_run(run), None)


def _submit(run: Run, lock: BaseFileLock, plan: Plan | None) -> Job:
    def work(job: Job) -> None:
        try:
            train_unlocked(run, lambda: job.stopping, plan)
        finally:
            lock.release()

    if ending := JOBS.get(run.job_key("train")):
        ending.wait()  # it has let go of the lock, so this takes an instant
    return JOBS.submit(run.job_key("train"), work)


def train_unlocked(
    run: Run, stopping: Callable[[], bool] = lambda: False, plan: Plan | None = None
) -> None:
    """Train a run without taking its lock. The caller holds that, or works for whoever does.

    plan: the run's, if that is still in memory.
    """

    def told_to_stop() -> bool:
        return stopping() or (run.folder / STOP).exists()

    with recording_failure(run), taking_turns(run.record.device, told_to_stop):
        set_fields(run, state=_train(run, told_to_stop, plan))


@contextmanager
def recording_failure(run: Run, lock: BaseFileLock | None = None) -> Iterator[None]:
    """Write the cause of an error into the run's record. Any lock is released at the end."""
    try:
        yield
    except Exception as error:
        with suppress(OSError, PosmiError):  # if even this fails, the run reads as interrupted
            set_fields(run, state="failed", error=explain(error))
        raise
    finally:
        if lock:
            lock.release()


def _stored_plan(run: Run) -> Plan:
    record = run.record
    vectors = load_vectors(run.layout.vectors(record.vectors)) if record.vectors else None
    resources = Resources(record.device, record.threads, vectors, run.dictionary)
    resources, _ = add_layers(resources, run.corpus, run.method, run.settings, record.marks)
    return Plan(run.corpus, run.method, run.settings, resources)


def _train(run: Run, stopping: Callable[[], bool], plan: Plan | None) -> RunState:
    from posmi_core.numerics.stopwatch import Stopwatch

    if stopping():
        return "stopped"
    set_fields(run, state="running")
    plan = plan or _stored_plan(run)
    plan = replace(plan, resources=replace(plan.resources, remember=run.corpus_cache.array))
    plan.method.load()  # so that the clock does not count its import
    if not plan.method.own_vectors:
        import_module("sklearn.utils.extmath")  # nor that of the SVD, which it is about to need
    steps = snapshots(plan, run.stored_state() if run.has_model else None)
    recorder, watch = Recorder(run, plan.corpus), Stopwatch(plan.resources.threads)
    for snapshot in steps:
        recorder.seconds += watch.lap()
        stopped = snapshot.step < snapshot.steps and stopping()
        recorder.observe(snapshot, stopped or snapshot.step == snapshot.steps)
        if stopped:
            return "stopped"
        watch.lap()
        del snapshot  # which may hold on to memory that the method no longer needs
    return "finished"
