"""Giving freed memory back to the system."""

import ctypes
import sys


def release_freed_memory() -> None:
    """Have glibc let go of what it keeps for each thread's later use.

    Work that moves between threads otherwise holds far more memory than it needs. With another C
    library, this does nothing.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
