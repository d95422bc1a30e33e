"""A Python process that calls functions for this one, and never outlives it.

A request and its reply are each a line of JSON, on the worker's standard input and output.

loky 3.7 was tried in place of this. When its parent was killed, its worker and two resource
trackers stayed alive, so a run would go on training with no lock held. A program that ended had to
wait for the worker's whole task, and Ctrl-C reached the worker before it could save. Guarding
against these takes as much code as there is here, and a private hook of `threading`.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from typing import IO

from posmi_core.support.errors import PosmiError, explain

POLL_SECONDS = 0.1


class WorkerEnded(PosmiError):
    def __init__(self) -> None:
        super().__init__("Its process ended without a result. It may have run out of memory.")


class WorkerProcess:
    """It serves one call at a time, and keeps what it has imported and compiled between calls."""

    def __init__(self, niceness: int, environment: Mapping[str, str] | None = None) -> None:
        """niceness: how far its priority is below normal, as for `os.nice`."""
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[2],
            env={**os.environ, **(environment or {})},
            # Ctrl-C is for the parent, which stops it in good order. The flags are for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
            | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self, function: Callable[..., None], *arguments: str, while_waiting: Callable[[], None]
    ) -> None:
        """Run a module-level function in the worker. If it fails, raise its cause here.

        while_waiting: is called ten times a second. If it raises, the worker is killed.
        """
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        request = [f"{function.__module__}:{function.__name__}", *arguments]
        with suppress(OSError):  # it has died, which the missing reply will show
            requests.write(json.dumps(request).encode() + b"\n")
            requests.flush()
        try:
            reply = _next_line(replies, while_waiting)
            if not reply:
                raise WorkerEnded
        except BaseException:
            self.close()
            raise
        if cause := json.loads(reply):
            raise PosmiError(cause)

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # which closes its pipes, and waits for it
            pass


def _next_line(pipe: IO[bytes], while_waiting: Callable[[], None]) -> bytes:
    """A thread does the reading, because Windows cannot wait on a pipe with a timeout."""
    lines = SimpleQueue[bytes]()
    threading.Thread(target=lambda: lines.put(pipe.readline()), daemon=True).start()
    while True:
        with suppress(Empty):
            return lines.get(timeout=POLL_SECONDS)
        while_waiting()


def _read_requests(parent: IO[bytes], requests: "SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent is gone. Work must then end at once: the parent held the
    locks of the runs that were training."""
    for line in parent:
        requests.put(line)
    os._exit(0)


def _serve(niceness: int) -> None:
    if hasattr(os, "nice"):
        os.nice(max(0, niceness - os.nice(0)))  # it inherits that of the thread that started it
    replies, requests = os.fdopen(os.dup(1), "wb", buffering=0), SimpleQueue[bytes]()
    os.dup2(2, 1)  # whatever a library prints must not pass for a reply
    # On Windows, loading a library such as OpenBLAS hangs while a thread reads standard input.
    parent = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_read_requests, args=(parent, requests), daemon=True).start()
    while True:
        name, *arguments = json.loads(requests.get())
        cause = None
        try:
            resolve_name(name)(*arguments)
        except Exception as error:
            cause = explain(error)
        replies.write(json.dumps(cause).encode() + b"\n")


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
