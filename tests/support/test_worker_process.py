import os
import subprocess
import sys

import pytest

from posmi_core.support.errors import PosmiError
from posmi_core.support.worker_process import WorkerEnded, WorkerProcess
from tests.helpers import ROOT


def test_a_worker_outlasts_an_error_and_a_print_but_not_its_own_death(tmp_path):
    worker = WorkerProcess(niceness=1)

    def call(function, *arguments):
        worker.call(function, *arguments, while_waiting=lambda: None)

    call(print, "no reply")
    with pytest.raises(PosmiError, match="exists"):
        call(os.mkdir, str(tmp_path))
    call(os.mkdir, str(tmp_path / "made"))
    assert (tmp_path / "made").is_dir()
    with pytest.raises(WorkerEnded):
        call(sys.exit)
    assert not worker.alive


def test_a_caller_that_gives_up_ends_the_worker():
    def give_up():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        (worker := WorkerProcess(1)).call(
            exec, "__import__('time').sleep(60)", while_waiting=give_up
        )
    assert not worker.alive


def test_on_windows_a_worker_gets_a_process_group_that_ctrl_c_spares(monkeypatch):
    asked = {}
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: asked.update(options))
    WorkerProcess(1)
    assert asked["creationflags"] & 0x200


def test_a_worker_ends_with_its_parents_pipe():
    command = [sys.executable, "-m", "posmi_core.support.worker_process", "1"]
    assert subprocess.run(command, input=b"", cwd=ROOT, timeout=120).returncode == 0
