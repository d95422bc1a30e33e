"""A user's work, cut short at every point in turn. `test_mishaps` runs this as a program."""

import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.store.records import ACTIVE
from posmi_core.support.errors import explain

CORPUS = posmi.demo_corpus(sentences=20)


def train(workspace):
    return posmi.train(CORPUS, "hmm", iterations=3, workspace=workspace, progress=False)


def work(workspace, done):
    """`done` gets a mark for each step that the user has been told is stored."""
    run = train(workspace)
    done("t")
    for name in "AB":
        posmi.edit(run, name={0: name})
        done(name)
    run.rename("renamed")
    done("r")
    posmi.import_run(Upload("run", posmi.export(run, "run")), workspace=workspace)
    done("i")


def check(workspace, done, labels):
    """All that was confirmed is there, nothing is half there, and the rest can be finished."""
    assert workspace.problems() == []
    for record in workspace.corpora():
        assert workspace.corpus(record.digest).digest == CORPUS.digest
    runs = workspace.runs()
    assert len(runs) >= ("t" in done) + ("i" in done)
    for run in runs:
        assert run.state not in ACTIVE and (run.state == "finished" or not done)
        if run.state != "finished":
            posmi.resume(run, progress=False)
        np.testing.assert_array_equal(run.labels(), labels)
        assert run.cluster_names[0] in ("B" if "B" in done else "AB" if "A" in done else "0A")
        assert run.name == "renamed" or "r" not in done
    np.testing.assert_array_equal(train(workspace).labels(), labels)


def killed(folder, labels):
    """By SIGKILL, when the nth file is written but has not yet taken its name."""
    for n in range(1_000):
        workspace, (reading, writing) = posmi.Workspace(folder / str(n)), os.pipe()
        if not (child := os.fork()):

            def die(event, _, renames=count(), n=n):  # noqa: B008
                if event == "os.rename" and next(renames) == n:
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.addaudithook(die)
            work(workspace, lambda mark, pipe=writing: os.write(pipe, mark.encode()))
            os._exit(0)
        os.close(writing)
        with open(reading) as pipe:
            done, status = pipe.read(), os.waitpid(child, 0)[1]
        check(workspace, done, labels)
        if not status:
            return n
        assert os.WTERMSIG(status) == signal.SIGKILL
    raise AssertionError("the work never ended")


def full(folder, labels):
    """On a real file system with room for n pages, which then grows."""
    for n in range(1, 1_000):
        (disk := folder / str(n)).mkdir()
        mount("-t", "tmpfs", "-o", f"size={4 * n}k", "none", disk)
        workspace, done = posmi.Workspace(disk), []
        try:
            work(workspace, done.append)
        except (posmi.PosmiError, OSError) as error:
            assert "No space left" in explain(error), explain(error)
        mount("-o", "remount,size=10m", disk)
        check(workspace, done, labels)
        if "i" in done:
            return n
    raise AssertionError("the work never fitted")


def read_only(folder, labels):
    mount("-t", "tmpfs", "none", folder)
    run, cut_short = train(workspace := posmi.Workspace(folder)), train(workspace)
    cut_short.record.model_copy(update={"state": "running"}).save(cut_short.folder / "run.json")
    shutil.rmtree(folder / "derived")
    mount("-o", "remount,ro", folder)
    assert [one.state for one in workspace.runs()] == ["interrupted", "finished"]
    assert posmi.evaluate(run).known() == run.scores and len(posmi.tag(run, "A zorble.")[0]) == 3
    assert len(posmi.neighbours(run, "the")) == 10 and posmi.export(run, "run")
    changes = [
        lambda: train(workspace),
        lambda: posmi.resume(cut_short),
        lambda: posmi.edit(run, name={0: "A"}),
        lambda: run.rename("other"),
        run.delete,
    ]
    for change in changes:
        try:
            change()
        except (posmi.PosmiError, OSError) as error:
            assert "Read-only file system" in explain(error), explain(error)
        else:
            raise AssertionError("a change to a read-only disk passed in silence")
    mount("-o", "remount,rw", folder)
    assert run.cluster_names[0] == "0" and run.name == "hmm iterations=3"
    np.testing.assert_array_equal(run.labels(), labels)
    return len(changes)


def mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


if __name__ == "__main__":
    labels = train(posmi.Workspace()).labels()
    print(globals()[sys.argv[1]](Path(sys.argv[2]), labels))
