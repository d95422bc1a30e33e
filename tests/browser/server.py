"""The app as the browser tests start it, which spares the CPU for the browser."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from streamlit.web.cli import main

ROOT = Path(__file__).parents[2]
ENDLESS, ENOUGH = 10**6, 1_500  # steps


def serve():
    sys.path[0] = str(ROOT)
    from posmi_core.experiments.executors import LocalProcesses
    from posmi_core.jobs import training

    def train_on_this_thread(executor, run, job):
        """A worker process takes seconds to start. `tests/experiments` tries those."""
        with suppress(Exception):  # the run's record has the cause
            training.train_unlocked(run, lambda: job.stopping)

    def slowly_if_endless(*arguments, snapshots=training.snapshots):
        """Such a run is only there to be seen running."""
        for snapshot in snapshots(*arguments):
            if snapshot.steps > ENDLESS and snapshot.step > ENOUGH:
                time.sleep(0.05)
            yield snapshot

    LocalProcesses.train, training.snapshots = train_on_this_thread, slowly_if_endless
    os.fsync = lambda descriptor: None  # no test cuts the power
    main(["run", str(ROOT / "app.py")])


if __name__ == "__main__":
    serve()
