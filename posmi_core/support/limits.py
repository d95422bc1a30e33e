"""The sizes past which posmi refuses a job at once."""

import sys

from posmi_core.support.errors import PosmiError

MAX_TOKENS = 50_000_000
MAX_TYPES = 2_000_000
MAX_CLUSTERS = 1_000
MAX_TRIGRAM_CLUSTERS = 200
MAX_INPUT_BYTES = 2**30
MAX_ARCHIVE_BYTES = 2**32
MAX_HOURS = 12  # of training by estimate, at no more than the default number of steps


def check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise PosmiError(f"The input is past posmi's limit of {limit:,} {unit}.")


def check_cost(memory: int, seconds: float, advice: str) -> None:
    """Refuse training by its estimated bytes and time."""
    if seconds > 3_600 * MAX_HOURS:
        raise PosmiError(
            f"This would take about {seconds / 3_600:,.0f} hours and {memory / 2**30:,.1f} GB of "
            f"memory, and posmi's limit is {MAX_HOURS} hours. {advice}"
        )
    check_memory(memory, advice)


def check_memory(needed: int, advice: str) -> None:
    """Refuse work whose estimated bytes exceed what is free."""
    if needed > (free := _free_memory()):
        raise PosmiError(
            f"This needs about {needed / 2**30:,.1f} GB of memory, "
            f"and {free / 2**30:,.1f} GB is free. {advice}"
        )


def _free_memory() -> int:
    """What the machine has left, or less under a cap from `ulimit -v` or `ulimit -d`."""
    import psutil

    free, process = [psutil.virtual_memory().available], psutil.Process()
    if sys.platform == "linux":
        used = process.memory_info()
        for kind, size in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (cap := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free.append(max(0, cap - size))
    return min(free)
