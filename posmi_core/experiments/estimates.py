"""Roughly how long cells will take. Runs that have finished here correct the figures below."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from posmi_core.experiments.grids import Cell, runs_by_content
from posmi_core.methods import METHODS
from posmi_core.methods.consensus.settings import MEMBERS
from posmi_core.workspace.planning import Plan
from posmi_core.workspace.store import Workspace

NETWORK = 70.0, 0.05, 4_800
PACES: dict[str, tuple[float, float, int]] = {
    # On one core, for 100,000 tokens and 12 clusters with the defaults: the seconds, the power by
    # which they grow with the clusters, and the usual number of iterations.
    "consensus": (17, 0.55, 60),
    "variational": NETWORK,
    "generalized-brown": NETWORK,
    "joint-brown": NETWORK,
    "pretrained": (150, 0.2, 10**9),
    "brown": (0.2, 1, 1),
    "kmeans": (1, 0.3, 10**9),
    "hmm": (4, 1.3, 350),
    "bayesian-hmm": (33, 0.7, 2_000),
    "feature-hmm": (13, 1, 550),
    "anchor-hmm": (1, 1, 10**9),
    "contrastive-crf": (55, 1.1, 150),
    "crf-autoencoder": (10, 1, 10**9),
    "gaussian-crf-autoencoder": (10, 1, 10**9),
}
SCORING, PER_RUN = 1.25, 1.5  # a factor for the live scoring, and seconds for the saving
MOST_CONSULTED = 200


def _seconds(method: str, settings: Mapping[str, Any], tokens: int) -> float:
    seconds, power, usual = PACES[method]
    seconds *= (settings["clusters"] / 12) ** power * tokens / 100_000
    if (iterations := settings.get("iterations")) and usual < 10**9:
        steps = usual * tokens / 100_000 if METHODS[method].has_gradients else usual
        seconds *= iterations / steps
    elif "epochs" in settings:
        seconds *= settings["epochs"] / 4
    if method == "consensus":
        seconds *= MEMBERS[settings["effort"]] / MEMBERS["normal"]
    if method == "hmm" and settings["order"] == "trigram" and not settings["dictionary"]:
        seconds *= settings["clusters"]
    return float(seconds)


def estimate(
    workspace: Workspace, cells: Sequence[Cell], plans: Sequence[Plan], workers: int
) -> tuple[int, float]:
    """How many of the cells have yet to train, and the seconds until they are done."""
    runs, sizes = runs_by_content(workspace), {c.digest: c.tokens for c in workspace.corpora()}
    finished = {
        content: record
        for content, run in runs.items()
        if (record := run.record).state == "finished"
    }
    ratios: dict[str, list[float]] = {}
    for record in list(finished.values())[:MOST_CONSULTED]:
        if record.seconds > 1 and record.corpus in sizes:
            expected = _seconds(record.method, record.settings, sizes[record.corpus])
            ratios.setdefault(record.method, []).append(
                record.seconds * record.threads**0.8 / expected
            )
    times = {
        cell.content: PER_RUN
        + SCORING
        * median(ratios.get(cell.method, [1]))
        * _seconds(cell.method, cell.settings, len(plan.corpus.text))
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
