"""Work that releases the GIL, on several cores."""

from collections.abc import Callable, Iterable, Iterator
from multiprocessing.pool import ThreadPool
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """The results in order. On leaving early, what has begun is awaited and the rest dropped.

    A ThreadPoolExecutor would not do: Python drains its queue at exit before jobs can see
    that the program is ending.
    """
    pool = ThreadPool(threads)
    try:
        yield from pool.imap(function, items)
    finally:
        pool.terminate()
        pool.join()
