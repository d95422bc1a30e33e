"""Cells on a Dask cluster. A run travels there and back as an archive, so no disk is shared."""

import secrets
import time
from collections import deque
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from posmi_core import __version__
from posmi_core.corpus.files import InputFile, Upload
from posmi_core.experiments import remote_progress
from posmi_core.experiments.remote_progress import ProgressUpdate
from posmi_core.jobs.training import train_unlocked
from posmi_core.numerics.devices import resolve_device
from posmi_core.store import archives
from posmi_core.store.layout import Layout
from posmi_core.store.recorder import set_fields
from posmi_core.store.records import RECORD, STOP
from posmi_core.store.run import Run
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, explain, quote
from posmi_core.support.job_pool import Job, Pool

CONNECTING, WITHOUT_WORKERS = 4, 60  # seconds of patience
TOPIC = "posmi-progress"  # one for all cells: a scheduler keeps each topic's last events for good

_inboxes: dict[str, deque[ProgressUpdate]] = {}  # of the cells that are out, by their tickets


def train_archive(data: bytes, version: str, ticket: str = "") -> bytes:
    """On a Dask worker, train a packed run and return it packed. It uses any GPU that it can."""
    if version != __version__:
        raise PosmiError(f"A worker has posmi {__version__}, and this is {version}.")
    from distributed import get_worker

    worker = get_worker()

    def send(latest: ProgressUpdate) -> None:
        worker.log_event(TOPIC, {"ticket": ticket, "update": latest})

    with TemporaryDirectory() as folder:
        archives.unpack(InputFile(Upload("cell", data)), Path(folder))
        run = Run(Layout(Path(folder)), archives.ID)
        set_fields(run, device=resolve_device("auto") if run.method.gpu else "cpu")
        with remote_progress.reporting(run.folder, send), suppress(Exception):
            train_unlocked(run)  # if it fails, its record has the cause
        return archives.pack(run, whole=False)


def _deliver(event: tuple[float, dict[str, Any]]) -> None:
    if (inbox := _inboxes.get(event[1]["ticket"])) is not None:
        inbox.append(event[1]["update"])


@cache
def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise PosmiError("A scheduler needs Dask: pip install 'posmi[cluster]'.") from None
    try:
        client = Client(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = "nothing answers there" if isinstance(error, OSError) else "that is not an address"
        raise PosmiError(
            f"The Dask scheduler at {quote(address)} cannot be reached: {cause}. "
            "`dask scheduler` prints its address, such as tcp://127.0.0.1:8786."
        ) from None
    client.subscribe_topic(TOPIC, _deliver)
    return client


class DaskCluster:
    """Trains cells on a Dask cluster, which itself hands a lost worker's cell to another."""

    def __init__(self, address: str, workers: int | None = None) -> None:
        if _client(address).status != "running":  # its scheduler has gone since
            _client.cache_clear()
        self._client = _client(address)
        self.slots = workers or max(1, sum(self._client.nthreads().values()))
        self.pool = Pool(address, workers or self.slots + 2)  # so that no worker waits for a cell

    def train(self, run: Run, job: Job) -> None:
        if run.method.package is None:
            raise PosmiError(
                f"The method {run.method.name} is registered in this program only. For a cluster, "
                "offer it from a package that the workers have installed."
            )
        ticket, result = secrets.token_hex(8), None
        before = remote_progress.current_state(run.folder)
        data, _inboxes[ticket] = archives.pack(run), deque()
        future = self._client.submit(train_archive, data, __version__, ticket, pure=False)
        try:
            result = self._await(future, run, job, _inboxes[ticket])
        finally:
            future.cancel()
            del _inboxes[ticket]
            if result is None:  # what it had done is lost
                remote_progress.write_update(run.folder, before)
        if result is None:
            set_fields(run, state="stopped")
            return
        with TemporaryDirectory() as folder:
            archives.unpack(InputFile(Upload("The worker's result", result)), Path(folder))
            paths = Run(Layout(Path(folder)), archives.ID).folder.iterdir()
            for path in sorted(paths, key=lambda path: path.name == RECORD):  # the record last
                with disk.replacing(run.folder / path.name) as temporary:
                    temporary.write_bytes(path.read_bytes())

    def _await(self, future: Any, run: Run, job: Job, inbox: deque[ProgressUpdate]) -> bytes | None:
        last_asked = last_had_workers = time.monotonic()
        while not future.done():
            while inbox:
                remote_progress.write_update(run.folder, inbox.popleft())
                if run.record.state == "queued":
                    set_fields(run, state="running")
            if job.stopping or (run.folder / STOP).exists():
                return None
            if (now := time.monotonic()) > last_asked + 5:
                last_asked = now
                if self._client.nthreads():
                    last_had_workers = now
                if now > last_had_workers + WITHOUT_WORKERS:
                    raise PosmiError("The scheduler has no workers. Start some with `dask worker`.")
            time.sleep(0.05)
        try:
            result: bytes = future.result()
        except BaseException as error:  # Dask's cancellation is no Exception
            raise PosmiError(f"The cluster could not train it. {explain(error)}") from None
        return result
