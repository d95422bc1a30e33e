"""The time and memory of Python in a process of its own."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Process(NamedTuple):
    output: str
    seconds: float
    megabytes: float  # at its peak


def measure(*arguments: object, **environment: str) -> Process:
    command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment)
    output = child.stdout.read().decode() if child.stdout else ""
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[1]} failed:\n{output}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Process(output, time.perf_counter() - started, usage.ru_maxrss / unit)
