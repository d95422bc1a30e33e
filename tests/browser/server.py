"""The app for the browser tests. A network's cells train on its threads, since each worker
process would take seconds to import torch."""

import os
import sys
from pathlib import Path

from streamlit.web.cli import main

ROOT = Path(__file__).parents[2]


def serve():
    sys.path[0] = str(ROOT)
    from posmi_core.experiments.executors import LocalProcesses
    from posmi_core.jobs.training import train_unlocked

    in_a_process = LocalProcesses.train

    def train(executor, run, job):
        if run.method.has_gradients:
            train_unlocked(run, lambda: job.stopping)
        else:
            in_a_process(executor, run, job)

    LocalProcesses.train = train
    os.fsync = lambda descriptor: None  # no test cuts the power
    main(["run", str(ROOT / "app.py")])


if __name__ == "__main__":
    serve()
