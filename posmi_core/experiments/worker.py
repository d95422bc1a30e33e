"""A process that trains the runs whose places it is sent, a line each, and answers with a line."""

import json
import os
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from posmi_core.jobs.training import train_unlocked
from posmi_core.store.layout import Layout
from posmi_core.store.run import Run
from posmi_core.support.job_pool import NICENESS


def _listen(parent: BinaryIO, orders: "SimpleQueue[bytes]") -> None:
    """The parent holds the runs' locks, so when it is gone, training must end at once."""
    for line in parent:
        orders.put(line)
    os._exit(0)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    answers, orders = os.fdopen(os.dup(1), "wb", buffering=0), SimpleQueue[bytes]()
    os.dup2(2, 1)  # whatever a library prints must not pass for an answer
    # On Windows, loading a library such as OpenBLAS hangs while a thread reads standard input.
    parent = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_listen, args=(parent, orders), daemon=True).start()
    while True:
        root, id = json.loads(orders.get())
        with suppress(Exception):  # the run's record has the cause
            train_unlocked(Run(Layout(Path(root)), id), lambda: False)
        answers.write(b"\n")


if __name__ == "__main__":
    main()
