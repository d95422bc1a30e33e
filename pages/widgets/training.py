"""Training as the app starts it: a run's map is laid out as soon as the run has finished."""

from posmi_core.jobs import projections
from posmi_core.jobs.training import continue_run, start_run
from posmi_core.model.planning import Plan
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace


def start(workspace: Workspace, plan: Plan) -> Run:
    run, job = start_run(workspace, plan)
    projections.start_umap_after(run, job)
    return run


def resume(run: Run) -> None:
    projections.start_umap_after(run, continue_run(run))
