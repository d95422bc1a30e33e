"""Timing work, less what numba spends on compiling its kernels or loading them."""

import threading
from time import perf_counter
from typing import Any
from weakref import WeakSet

from numba.core import event


class Stopwatch:
    """A clock that stands still while its thread, or its pool, is in numba's compiler."""

    def __init__(self, threads: int) -> None:
        self._owner, self._pooled = threading.current_thread(), threads > 1
        self._depth, self._since, self._seconds = 0, perf_counter(), 0.0
        with _lock:
            _running.add(self)

    def lap(self) -> float:
        """The seconds since the last lap."""
        with _lock:
            self._tick()
            seconds, self._seconds = self._seconds, 0.0
        return seconds

    def _compiling(self, change: int) -> None:
        thread = threading.current_thread()  # a pool's are daemons, and other jobs' are not
        if thread is self._owner or (self._pooled and thread.daemon):
            self._tick()
            self._depth = max(0, self._depth + change)

    def _tick(self) -> None:
        now = perf_counter()
        self._seconds += 0 if self._depth else now - self._since
        self._since = now


class _Listener(event.Listener):  # type: ignore[misc]
    def on_start(self, event: Any) -> None:
        self._notify_all(1)

    def on_end(self, event: Any) -> None:
        self._notify_all(-1)

    def _notify_all(self, change: int) -> None:
        with _lock:
            for watch in _running:
                watch._compiling(change)


_lock, _running = threading.RLock(), WeakSet[Stopwatch]()
event.register("numba:compiler_lock", _Listener())  # which loading from the cache takes too
