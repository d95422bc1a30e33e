"""Background jobs on a small pool of threads, shared by everything in the process."""

import logging
import os
import sys
import threading
import time
import traceback
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from posmi_core.support.errors import PosmiError, explain

JobState = Literal["queued", "running", "finished", "stopped", "failed"]
NICENESS = 10


class Pool(NamedTuple):
    """A queue of its own, and how many threads serve it."""

    name: str
    workers: int
    urgent: bool = False  # whether a user waits for its jobs, which then give way to no page


class _Stopped(Exception):
    pass


class Job:
    """A piece of background work. It should return soon after `stopping` becomes true.

    A job stopped in the queue is still called, so that it can release what it holds.
    """

    def __init__(self, key: str, work: Callable[["Job"], None], title: str = "") -> None:
        self.key, self._work = key, work
        self.title, self.fraction = title, 0.0  # for a job with no stored progress of its own
        self.state: JobState = "queued"
        self.exception: Exception | None = None
        self._started: float | None = None
        self._stop, self._done = threading.Event(), threading.Event()

    @property
    def error(self) -> str | None:
        """The cause of a failure, in one line."""
        return explain(self.exception) if self.exception else None

    @property
    def seconds(self) -> float:
        """How long ago it left the queue."""
        return 0 if self._started is None else time.monotonic() - self._started

    @property
    def stopping(self) -> bool:
        """Asked to stop, or the program is ending."""
        return self._stop.is_set() or not threading.main_thread().is_alive()

    def end_if_stopping(self) -> None:
        """End the work by an exception if the job is stopping. For work with nothing to save."""
        if self.stopping:
            raise _Stopped

    @property
    def active(self) -> bool:
        return not self._done.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the job ended within the timeout."""
        return self._done.wait(timeout)

    def _run(self) -> None:
        self.state, self._started = "running", time.monotonic()
        try:
            self._work(self)
            self.state = "stopped" if self.stopping else "finished"
        except _Stopped:
            self.state = "stopped"
        except Exception as error:
            if not isinstance(error, PosmiError | OSError | MemoryError):
                logging.getLogger("posmi").debug("The job %s failed.", self.key, exc_info=True)
            traceback.clear_frames(error.__traceback__)  # whose variables may hold a whole model
            self.state, self.exception = "failed", error
        finally:
            del self._work
            self._done.set()


class Jobs:
    """The process's jobs, each pool's in the order that they came. The threads are ordinary
    ones that end when their queue is empty, because a daemon thread inside torch can abort the
    interpreter at exit."""

    def __init__(self, workers: int) -> None:
        self.workers, self._busy = workers, Counter[str]()
        self.low_priority = False  # whether jobs give way to other programs, such as a browser
        self._lock = threading.Lock()
        self._queues = defaultdict[str, deque[Job]](deque)
        self._latest: dict[str, Job] = {}

    def submit(
        self, key: str, work: Callable[[Job], None], title: str = "", pool: Pool | None = None
    ) -> Job:
        """Queue the work, unless a job with this key is under way already.

        pool: for the many cells of a grid, which would keep every other job waiting.
        """
        with self._lock:
            if (job := self._latest.get(key)) and job.active:
                return job
            job = self._latest[key] = Job(key, work, title)
            name, workers, urgent = pool or Pool("", self.workers)
            self._queues[name].append(job)
            if self._busy[name] < workers:
                self._busy[name] += 1
                threading.Thread(
                    target=self._serve, args=[name, urgent], name="posmi-job", daemon=False
                ).start()
        return job

    def get(self, key: str) -> Job | None:
        return self._latest.get(key)

    def move_to_front(self, job: Job) -> None:
        """Let a queued job be the next of its pool to start."""
        with self._lock:
            for queue in self._queues.values():
                if job in queue:
                    queue.remove(job)
                    queue.appendleft(job)

    def queued(self, pool: Pool) -> int:
        return len(self._queues[pool.name])

    def titled(self) -> list[Job]:
        """The jobs under way that have a title to show."""
        with self._lock:
            return [job for job in self._latest.values() if job.title and job.active]

    def stop(self, prefix: str | tuple[str, ...]) -> list[Job]:
        """Ask the jobs whose keys start so to stop. Queued ones end at once."""
        with self._lock:
            jobs = [j for key, j in self._latest.items() if key.startswith(prefix) and j.active]
            waiting = [
                (job, queue) for queue in self._queues.values() for job in jobs if job in queue
            ]
            for job in jobs:
                job._stop.set()
            for job, queue in waiting:
                queue.remove(job)
        for job, _ in waiting:
            job._run()
        return jobs

    def _serve(self, pool: str, urgent: bool) -> None:
        if self.low_priority and not urgent and sys.platform == "linux":
            os.nice(NICENESS)  # which elsewhere would affect every thread
        while True:
            with self._lock:
                if not (queue := self._queues[pool]):
                    self._busy[pool] -= 1
                    return
                job = queue.popleft()
            job._run()


JOBS = Jobs(workers=min(4, max(2, (os.cpu_count() or 2) // 2)))
