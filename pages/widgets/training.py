"""Training as the app starts it: a run's map is laid out as soon as the run has finished."""

from collections.abc import Sequence

from pages.widgets import selection
from pages.widgets.messages import notify
from posmi_core.jobs import projections
from posmi_core.jobs.training import continue_run, start_run
from posmi_core.model.planning import Plan
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace


def start(workspace: Workspace, plans: Sequence[Plan]) -> list[Run]:
    """Start some runs, choose the first, and pass on the plans' notices. It is for an action."""
    runs = []
    for plan in plans:
        run, job = start_run(workspace, plan)
        projections.start_umap_after(run, job)
        runs.append(run)
    for notice in dict.fromkeys(notice for plan in plans for notice in plan.notices):
        notify(notice, "info")
    selection.choose("run", runs[0].id)
    selection.choose("other", None)
    return runs


def resume(run: Run) -> None:
    projections.start_umap_after(run, continue_run(run))
