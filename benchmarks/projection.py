"""How faithful the map's layouts are, and how long they take, beside PCA."""

import time
from collections.abc import Callable

import numpy as np
import typer
from scipy.spatial import KDTree

import posmi_core as posmi
from posmi_core.analysis.projection import pca
from posmi_core.corpus.text import Floats
from posmi_core.jobs import projections
from posmi_core.numerics.threads import single_blas

NEIGHBOURS, GRID = 10, 64


def faithfulness(units: Floats, points: Floats) -> tuple[float, float]:
    """Trustworthiness (Venna and Kaski 2001), and the share of a word's nearest on the map that are
    among its nearest by cosine. Words with the same vector share a rank."""
    size, ranks = len(units), []
    near = KDTree(points).query(points, NEIGHBOURS + 1)[1]
    for word, row in enumerate(np.asarray(near)):
        cosines = units @ units[word]
        cosines[word] = 2
        ranks.append((cosines > cosines[row[row != word][:NEIGHBOURS], None] + 1e-6).sum(1))
    excess = (np.array(ranks) - NEIGHBOURS).clip(min=0)
    trust = 1 - 2 * excess.mean() / (2 * size - 3 * NEIGHBOURS - 1)
    return float(trust), float((excess == 0).mean())


def area(points: Floats) -> float:
    """The share of a grid's cells that have a word."""
    cells = (points - points.min(0)) / np.ptp(points, axis=0) * (GRID - 1e-3)
    return len(np.unique(cells.astype(int), axis=0)) / GRID**2


def main(runs: list[str], words: int = 5_000) -> None:
    """Print a Markdown table for some runs of the workspace."""
    layouts: dict[str, Callable[[Floats], Floats]] = {"PCA": pca, "UMAP": projections.umap_points}
    started = time.perf_counter()
    projections.warm_up().wait()
    print(f"Warming the worker took {time.perf_counter() - started:.1f} s.\n")
    print("| Run | Layout | Trustworthiness | Neighbours kept (%) | Area (%) | Seconds |")
    print("|---" * 6 + "|")
    for name in runs:
        units = posmi.Workspace().run(name).session.word_vectors[:words]
        for title, layout in layouts.items():
            with single_blas():
                started, points = time.perf_counter(), layout(units)
                seconds = time.perf_counter() - started
                trust, kept = faithfulness(units, points)
            figures = f"{trust:.3f} | {100 * kept:.1f} | {100 * area(points):.0f} | {seconds:.1f}"
            print(f"| {name} | {title} | {figures} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
