"""Waiting in a terminal for a training job."""

from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from posmi_core.errors import PosmiError
from posmi_core.workspace.jobs import Job
from posmi_core.workspace.run import Run

LOG_EVERY = 0.1  # of the whole, where standard error is not a terminal


def wait_for(run: Run, job: Job, progress: bool) -> Run:
    """Raise if the job fails. Ctrl-C stops it, once its model is saved."""
    console = Console(stderr=True, quiet=not progress, markup=False, emoji=False, highlight=False)
    columns = (TextColumn(run.method.name), BarColumn(), TaskProgressColumn(), "{task.description}")
    logged = 0.0
    try:
        with Progress(*columns, console=console, disable=not console.is_interactive) as bar:
            task = bar.add_task("", total=1)
            while not job.wait(0.25):
                now = run.progress
                news = [f"step {now.step:,} of {now.steps:,}"] if now.steps else []
                if now.scores:
                    news.append(f"many-to-one {now.scores['many_to_one']:.1f}")
                if now.seconds_left is not None:
                    news.append(f"{timedelta(seconds=round(now.seconds_left))} left")
                bar.update(task, completed=now.fraction, description=", ".join(news))
                if bar.disable and now.fraction >= logged + LOG_EVERY:
                    logged = now.fraction
                    console.print(f"{now.fraction:4.0%} {', '.join(news)}")
            if job.state == "finished":
                bar.update(task, completed=1, description="")
    except KeyboardInterrupt:
        run.stop()
        job.wait()
        console.print(f"Stopped. `posmi continue {run.id}` takes it up again.")
        raise
    if job.error:
        raise PosmiError(job.error)
    return run
