"""Showing a job's progress in a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from posmi_core.store.run import Run
from posmi_core.support.job_pool import Job

LOG_EVERY = 0.1  # of the whole, where standard error is not a terminal
Report = Callable[[], tuple[float, str]]


def _console(progress: bool) -> Console:
    return Console(stderr=True, quiet=not progress, markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar(title: str, shown: bool) -> Iterator[Callable[[float, str], None]]:
    """Yields a function that takes the share done, and a line about it."""
    console, logged = _console(shown), 0.0
    columns = (TextColumn(title), BarColumn(), TaskProgressColumn(), "{task.description}")

    def update(fraction: float, line: str) -> None:
        nonlocal logged
        bar.update(task, completed=fraction, description=line)
        if bar.disable and line and fraction >= logged + LOG_EVERY:
            logged = fraction
            console.print(f"{fraction:4.0%} {line}")

    with Progress(*columns, console=console, disable=not console.is_interactive) as bar:
        task = bar.add_task("", total=1)
        yield update


def watch(ended: Callable[[float], bool], title: str, report: Report, progress: bool) -> None:
    """Show what is reported until `ended`, which waits for so many seconds, returns True."""
    with progress_bar(title, progress) as update:
        while not ended(0.5):
            if progress:
                update(*report())
        if progress:
            update(report()[0], "")


def follow(job: Job, title: str, report: Report, progress: bool) -> None:
    """Watch a job, and raise if it fails."""
    watch(job.wait, title, report, progress)
    if job.exception:
        raise job.exception


def wait_for(run: Run, job: Job, progress: bool) -> Run:
    """Follow a run's training. Ctrl-C stops it, once its model is saved."""

    def report() -> tuple[float, str]:
        now = run.progress
        facts = [now.stage] if now.steps else []
        if now.scores:
            facts.append(f"many-to-one {now.scores['many_to_one']:.1f}")
        if now.seconds_left is not None:
            facts.append(f"{timedelta(seconds=round(now.seconds_left))} left")
        return now.fraction, ", ".join(facts)

    try:
        follow(job, run.method.name, report, progress)
    except KeyboardInterrupt:
        run.stop()
        job.wait()
        _console(progress).print(f"Stopped. `posmi continue {run.id}` takes it up again.")
        raise
    return run
