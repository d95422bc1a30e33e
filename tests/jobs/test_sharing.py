"""What a run's seconds count, and how runs share Apple's GPU."""

import threading
from dataclasses import replace

import pytest
import torch
from numba import njit
from numba.core import event

import posmi_core as posmi
from posmi_core.jobs import training
from posmi_core.model.planning import plan_run
from posmi_core.numerics import stopwatch
from posmi_core.numerics.threads import in_parallel
from tests.helpers import ENDLESS, until


@pytest.fixture
def clock(monkeypatch):
    """A clock that moves by a second when told to, and by a hundred in each compilation."""
    now = [0.0]

    class Slow(event.Listener):
        def on_start(self, event):
            now[0] += 100

        def on_end(self, event):
            pass

    monkeypatch.setattr(stopwatch, "perf_counter", lambda: now[0])
    with event.install_listener("numba:compile", Slow()):
        yield now


def compile_one(_=None):
    njit(lambda: 1)()


@pytest.mark.parametrize("threads", [1, 2])
def test_seconds_leave_out_compiling(corpus, clock, monkeypatch, threads):
    def snapshots(*arguments, real=training.snapshots):
        clock[0] += 1
        list(in_parallel(compile_one, range(2), threads))
        yield from real(*arguments)

    monkeypatch.setattr(training, "snapshots", snapshots)
    run = posmi.train(corpus, "kmeans", threads=threads)
    assert run.record.seconds == 1 and clock[0] > 200


def test_another_jobs_compiling_does_not_stop_the_watch(clock):
    watch, other = stopwatch.Stopwatch(2), threading.Thread(target=compile_one, daemon=False)
    other.start()
    other.join()
    assert watch.lap() == 100


def test_runs_on_mps_take_turns_and_can_be_stopped_while_they_wait(workspace, corpus, monkeypatch):
    users = []

    def snapshots(plan, state, real=training.snapshots):
        users.append(plan.settings.seed)
        return real(replace(plan, resources=replace(plan.resources, device="cpu")), state)

    def start(seed):
        plan = plan_run(corpus, "variational", ENDLESS | {"seed": seed}, "mps")
        run, job = training.start_run(workspace, plan)
        until(lambda: job.state == "running")
        return run

    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr("posmi_core.numerics.devices._failure", lambda device: None)
    monkeypatch.setattr(training, "snapshots", snapshots)
    first = start(0)
    until(lambda: users)
    second, step = start(1), first.progress.step
    until(lambda: first.progress.step > step)
    assert second.state == "queued"
    second.stop(wait=True)
    start(2)
    first.stop(wait=True)
    until(lambda: len(users) > 1)
    assert users == [0, 2] and second.state == "stopped"
