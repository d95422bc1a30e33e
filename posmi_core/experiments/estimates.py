"""Roughly how long cells will take. Runs that have finished here correct the usual paces."""

from collections.abc import Sequence
from statistics import median

from posmi_core.experiments.grids import Cell, runs_by_content
from posmi_core.methods import METHODS
from posmi_core.model.planning import Plan
from posmi_core.store.workspace import Workspace

SCORING, PER_RUN = 1.25, 1.5  # a factor for the live scoring, and seconds for the saving
MOST_CONSULTED = 200


def estimate(
    workspace: Workspace, cells: Sequence[Cell], plans: Sequence[Plan], workers: int
) -> tuple[int, float]:
    """How many of the cells have yet to train, and the seconds until they are done."""
    runs = runs_by_content(records := workspace.records())
    sizes = {c.digest: c.tokens for c in workspace.corpora()}
    finished = {
        content: record
        for content, run in runs.items()
        if (record := records[run]).state == "finished"
    }
    ratios: dict[str, list[float]] = {}
    for record in list(finished.values())[:MOST_CONSULTED]:
        if record.seconds > 1 and record.corpus in sizes and record.method in METHODS:
            expected = METHODS[record.method].duration.estimate(
                record.settings, sizes[record.corpus]
            )
            ratios.setdefault(record.method, []).append(
                record.seconds * record.threads**0.8 / expected
            )
    times = {
        cell.content: PER_RUN
        + SCORING
        * median(ratios.get(cell.method, [1]))
        * plan.method.duration.estimate(cell.settings, len(plan.corpus.text))
        for cell, plan in zip(cells, plans, strict=True)
        if cell.content not in finished
    }
    return len(times), max([sum(times.values()) / workers, *times.values()])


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
