"""Work that releases the GIL, on several cores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """How many cores this process may use, within a container's quota, and at most 16."""
    from joblib import cpu_count

    return min(int(cpu_count()), 16)


def in_parallel(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """`map` on threads. On leaving early, what has begun is awaited and the rest dropped.

    A ThreadPoolExecutor would not do: Python drains its queue at exit before jobs can see
    that the program is ending.
    """
    items = list(items)
    if (threads := min(threads, len(items))) <= 1:
        yield from map(function, items)
        return
    pool = ThreadPool(threads)
    try:
        yield from pool.imap(function, items)
    finally:
        pool.terminate()
        pool.join()


def together(tasks: Iterable[Callable[[], Any]], threads: int) -> list[Any]:
    """Call some functions, side by side if there are threads for that."""
    return list(in_parallel(lambda task: task(), tasks, threads))


class HelperThread:
    """A second core for work that comes in halves of a millisecond or so, which is too little to
    start a pool for. Several jobs may share one."""

    def __init__(self, set_up: Callable[[], object]) -> None:
        """set_up: what the thread does first, when it is first needed."""
        self._set_up, self._starting = set_up, threading.Lock()
        self._halves: SimpleQueue[tuple[Future[None], Callable[[int], None]]] = SimpleQueue()

    def share(self, work: Callable[[int], None]) -> None:
        """Call work(0) and work(1). The caller does both if the helper is busy or has no core."""
        if self._starting.acquire(blocking=False):  # and never released
            threading.Thread(target=self._serve, name="posmi helper", daemon=True).start()
        self._halves.put((second := Future[None](), work))
        work(0)
        if second.cancel():
            work(1)
        else:
            second.result()

    def _serve(self) -> None:
        self._set_up()
        while True:
            self._take(*self._halves.get())

    @staticmethod
    def _take(second: Future[None], work: Callable[[int], None]) -> None:
        if second.set_running_or_notify_cancel():
            try:
                work(1)
            except Exception as error:
                second.set_exception(error)
            else:
                second.set_result(None)


_blas_lock, _blas_limit, _blas_users = threading.Lock(), ExitStack(), 0


@contextmanager
def single_blas() -> Iterator[None]:
    """Keep numpy's matrix products on one thread, so that they sum in a fixed order.

    The setting is process-wide, so it is given back only when the last job has left.
    """
    from threadpoolctl import threadpool_limits

    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(threadpool_limits(1, "blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()
