"""Roughly how long cells will take. Runs that have finished here correct the usual paces."""

from collections.abc import Sequence
from statistics import median

from posmi_core.experiments.cells import Cell, runs_by_content
from posmi_core.methods import METHODS
from posmi_core.model.planning import Plan
from posmi_core.store.records import RunRecord
from posmi_core.store.workspace import Workspace

SCORING, PER_RUN = 1.25, 1.5  # a factor for the live scoring, and seconds for the saving
MOST_CONSULTED = 200


def estimate(
    workspace: Workspace, cells: Sequence[Cell], plans: Sequence[Plan], workers: int
) -> tuple[int, float]:
    """How many of the cells have yet to train, and the seconds until they are done."""
    records = workspace.records()
    finished = {
        content: records[run]
        for content, run in runs_by_content(records).items()
        if records[run].state == "finished"
    }
    paces, times = _paces(workspace, list(finished.values())[:MOST_CONSULTED]), {}
    for cell, plan in zip(cells, plans, strict=True):
        if cell.content not in finished:
            usual = plan.method.duration.estimate(cell.settings, len(plan.corpus.text))
            times[cell.content] = PER_RUN + SCORING * paces.get(cell.method, 1) * usual
    return len(times), max([sum(times.values()) / workers, *times.values()])


def _paces(workspace: Workspace, finished: Sequence[RunRecord]) -> dict[str, float]:
    """By method, the time that these runs took on one core, as a multiple of the usual time."""
    sizes = {record.digest: record.tokens for record in workspace.corpora()}
    ratios: dict[str, list[float]] = {}
    for run in finished:
        if run.seconds > 1 and run.corpus in sizes and run.method in METHODS:
            usual = METHODS[run.method].duration.estimate(run.settings, sizes[run.corpus])
            ratios.setdefault(run.method, []).append(run.seconds * run.threads**0.8 / usual)
    return {method: median(found) for method, found in ratios.items()}


def in_words(left: int, seconds: float) -> str:
    if not left:
        return "Every run is stored already."
    amount, unit = next(
        (seconds / size, unit)
        for size, unit in ((3_600, "hours"), (60, "minutes"), (1, "seconds"))
        if seconds >= 2 * size or size == 1
    )
    runs = "1 run has" if left == 1 else f"{left:,} runs have"
    return f"{runs} yet to train, in about {max(amount, 2):,.0f} {unit}."
