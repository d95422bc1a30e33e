"""A process that trains the runs whose places it is sent, a line each, and answers with a line."""

import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from posmi_core.job_pool import NICENESS
from posmi_core.jobs.training import train_unlocked
from posmi_core.store.layout import Layout
from posmi_core.store.run import Run


def _listen(orders: "SimpleQueue[str]") -> None:
    """The parent holds the runs' locks, so when it is gone, training must end at once."""
    for line in sys.stdin:
        orders.put(line)
    os._exit(0)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    answers, orders = os.fdopen(os.dup(1), "wb", buffering=0), SimpleQueue[str]()
    os.dup2(2, 1)  # whatever a library prints must not pass for an answer
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    while True:
        root, id = json.loads(orders.get())
        with suppress(Exception):  # the run's record has the cause
            train_unlocked(Run(Layout(Path(root)), id), lambda: False)
        answers.write(b"\n")


if __name__ == "__main__":
    main()
