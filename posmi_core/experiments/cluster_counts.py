"""How many clusters? Quick consensus runs at several numbers and seeds. Gold tags play no part."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product

import numpy as np
import pandas as pd

from posmi_core.analysis.metrics import contingency, score_table
from posmi_core.corpus.text import Corpus
from posmi_core.experiments.cells import Cell
from posmi_core.experiments.grids import Grid, check_cell_count, store_grid
from posmi_core.model.planning import plan_run
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError
from posmi_core.support.typed_lists import split_numbers

STUDY = "cluster-counts"
USUAL_COUNTS, USUAL_SEEDS = (6, 9, 12, 17, 24, 34, 48), 3
ENOUGH = 0.9  # of the most information that any number captures


def parse_counts(typed: str) -> list[int]:
    parts = split_numbers(typed, least=2)
    if not all(part.isdecimal() and len(part) < 9 for part in parts):
        raise PosmiError("Give whole numbers of clusters, such as 8, 12, 17.")
    return list(map(int, parts))


def plan_sweep(workspace: Workspace, corpus: Corpus, counts: Sequence[int], seeds: int) -> Grid:
    counts = sorted(set(counts))
    if len(counts) < 2 or seeds < 2:
        raise PosmiError("A sweep needs at least two numbers of clusters, and two seeds.")
    check_cell_count(len(counts) * seeds)
    cells = [
        Cell.of(plan_run(corpus, "consensus", values | {"effort": "quick"}), **values)
        for values in ({"clusters": c, "seed": s} for c, s in product(counts, range(seeds)))
    ]
    workspace.add_corpus(corpus)
    return store_grid(
        workspace, STUDY, f"{', '.join(map(str, counts))} clusters, {seeds} seeds", cells
    )


@lru_cache(maxsize=1_024)
def _agreement(one: Run, other: Run) -> float:
    size = one.settings.clusters
    table = contingency(one.labels(edited=False), other.labels(edited=False), (size, size))
    return score_table(table).one_to_one


def summarise(grid: Grid) -> pd.DataFrame:
    """A row per number with two finished seeds: clusters, seeds, information, stability, suggested.

    information: the objective in bits, a lower bound on what a word's context says about it.
    stability: the percentage of tokens on which two seeds agree, once their clusters are matched.
    """
    cells, rows = grid.table(), []
    finished = cells[cells["state"] == "finished"].dropna(subset="run")
    for count, seeds in finished.groupby("clusters"):
        if len(runs := [Run(grid.workspace.layout, id) for id in seeds["run"]]) > 1:
            stability = np.mean([_agreement(*pair) for pair in combinations(runs, 2)])
            rows.append((count, len(runs), seeds["objective"].mean() / np.log(2), stability))
    table = pd.DataFrame(rows, columns=["clusters", "seeds", "information", "stability"])
    return table.assign(suggested=table["clusters"] == suggestion(table))


def suggestion(table: pd.DataFrame) -> int | None:
    """The more stable of the two smallest numbers that capture enough."""
    if table.empty:
        return None
    most = table["information"].max()
    enough = table[table["information"] >= min(most, ENOUGH * most)].head(2)
    return int(enough["clusters"].iloc[enough["stability"].argmax()])
