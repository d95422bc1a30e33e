"""Does the bias matter? Each objective trained at several batch sizes, on an equal budget."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any, Literal

import pandas as pd
from pydantic import Field

from posmi_core.analysis.bias.findings import listed, title_of
from posmi_core.corpus.text import Corpus
from posmi_core.experiments.cells import Cell
from posmi_core.experiments.grids import Grid, check_cell_count, store_grid
from posmi_core.methods import METHODS
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.settings import Checked
from posmi_core.model.planning import plan_run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, counted

STUDY = "batch-sizes"
MEASURES = ["objective", "many_to_one", "v_measure"]
INHERITED = ("dimension", "width", "characters", "learning_rate", "word_dropout")

Remedy = Literal["none", "moving average", "warm start", "both"]


class Study(Checked):
    methods: tuple[str, ...] = ("variational", "generalized-brown", "joint-brown")
    remedies: tuple[Remedy, ...] = ("none",)
    batch_sizes: tuple[int, ...] = (20, 80, 1_000)
    clusters: int | None = None  # by default, as for any run
    seeds: int = Field(default=2, ge=1, le=100, title="Seeds")
    unit: Literal["tokens", "steps"] = "tokens"  # which of the next two is every run's budget
    tokens: int = Field(default=100_000, ge=1, le=10**9, title="Tokens")
    steps: int = Field(default=500, ge=1, le=10**9, title="Steps")

    def step_count(self, corpus_tokens: int, size: int) -> int:
        """The fewest steps that spend the budget. An epoch's last batch may be short."""
        if self.unit == "steps":
            return self.steps
        epochs, rest = divmod(self.tokens, corpus_tokens)
        return epochs * math.ceil(corpus_tokens / size) + math.ceil(rest / size)

    def tokens_seen(self, corpus_tokens: int, size: int) -> int:
        """How many tokens a run trains on. Its last batch may take it past the budget."""
        epochs, steps = divmod(
            self.step_count(corpus_tokens, size), math.ceil(corpus_tokens / size)
        )
        return epochs * corpus_tokens + steps * size

    def describe_budget(self, corpus_tokens: int) -> str:
        """Such as "500 steps". Tokens are a range if large batches overshoot noticeably."""
        if self.unit == "steps":
            return f"{self.steps:,} steps"
        seen = [self.tokens_seen(corpus_tokens, size) for size in self.batch_sizes]
        if max(seen) <= 1.02 * self.tokens:
            return f"{self.tokens:,} tokens"
        return " to ".join(f"{count:,}" for count in sorted({min(seen), max(seen)})) + " tokens"


def remedy_settings(remedy: Remedy, method: str, steps: int) -> dict[str, Any]:
    """A warm start takes half of the budget, and changes nothing for `variational` itself."""
    values: dict[str, Any] = {"moving_average": 0.9} if remedy in ("moving average", "both") else {}
    if remedy in ("warm start", "both") and method != "variational":
        values["warm_start"] = steps // 2
    return values


def network_of(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a run's settings that a study can take over, where they are not the defaults."""
    usual = NetworkSettings.parse({}).model_dump()
    return {key: settings[key] for key in INHERITED if settings.get(key, usual[key]) != usual[key]}


def plan_study(
    workspace: Workspace, corpus: Corpus, study: Study, like: Mapping[str, Any] | None = None
) -> Grid:
    """Check and store the grid. like: the settings of a run whose network to use."""
    if not study.methods or not study.remedies:
        raise PosmiError("Choose at least one objective, and at least one kind of training.")
    largest = min(max(study.batch_sizes), len(corpus.text))
    if study.unit == "tokens" and largest > study.tokens:
        raise PosmiError(
            f"One batch of {largest:,} tokens is more than the {study.tokens:,} that each run "
            "gets. Raise Tokens, or leave that batch size out."
        )
    axes = (range(study.seeds), study.batch_sizes[::-1], study.methods, study.remedies)
    check_cell_count(math.prod(map(len, axes)))
    shared, cells = network_of(like or {}) | {"clusters": study.clusters}, dict[str, Cell]()
    for seed, size, method, remedy in product(*axes):
        steps = study.step_count(len(corpus.text), size)
        values = {"seed": seed, "batch_size": size, "iterations": steps}
        plan = plan_run(corpus, method, shared | values | remedy_settings(remedy, method, steps))
        cell = Cell.of(plan, remedy=remedy, batch_size=size, seed=seed)
        cells.setdefault(cell.content, cell)
    sizes = ", ".join(map(str, study.batch_sizes))
    budget = study.describe_budget(len(corpus.text))
    title = f"{counted(len(cells), 'run')} of {budget}, at batch sizes {sizes}"
    workspace.add_corpus(corpus)
    return store_grid(workspace, STUDY, title, cells.values())


def describe(grid: Grid) -> str:
    """Its title, and the settings that it does not vary."""
    settings, cells = grid.record.cells[0].settings, grid.record.cells
    said = [grid.record.title, f"{settings['clusters']} clusters"]
    said += [f"{key}={value}" for key, value in network_of(settings).items()]
    if (remedies := list(dict.fromkeys(cell.labels["remedy"] for cell in cells))) != ["none"]:
        said.append(f"remedies: {', '.join(remedies)}")
    return " · ".join(said)


def summarise(cells: pd.DataFrame) -> pd.DataFrame:
    """The finished cells over their seeds: each measure, and its `_low` and `_high`."""
    finished = cells[cells["state"] == "finished"]
    groups = finished.groupby(["method", "remedy", "batch_size"], sort=False)
    summary = groups.size().to_frame("seeds")
    for measure in (name for name in MEASURES if name in finished):
        for suffix, how in (("", "mean"), ("_low", "min"), ("_high", "max")):
            summary[measure + suffix] = groups[measure].agg(how)
    return summary.reset_index().sort_values("batch_size", kind="stable", ignore_index=True)


def study_finding(summary: pd.DataFrame) -> str:
    """Each objective at its best batch size, and the most that a remedy gains."""
    scored = "many_to_one" in summary
    measure, form = ("many_to_one", "{:.1f}%") if scored else ("objective", "{:.2f}")
    best = summary.loc[summary.groupby(["method", "remedy"], sort=False)[measure].idxmax()]
    first = best.sort_values("remedy", key=lambda x: x != "none", kind="stable")
    first = first.drop_duplicates("method")
    first = first.sort_values("method", key=lambda x: x.map(list(METHODS).index))
    parts = [f"{form.format(row[measure])} for {_trained(row)}" for row in first.to_dict("records")]
    what = "accuracy" if scored else "whole-corpus objective, each on its own scale,"
    said = f"At the best batch size, the {what} is {listed(parts)}."
    if (others := best.drop(first.index)).empty:
        return said
    gains = others[measure] - others["method"].map(first.set_index("method")[measure])
    if gains.max() <= 0:
        return f"{said} No remedy improves on that."
    row = others.loc[[gains.idxmax()]].iloc[0]
    reached = f"{form.format(row[measure])} for {_trained(row.to_dict())}"
    return f"{said} The remedy that gains most gives {reached}."


def _trained(row: Mapping[Any, Any]) -> str:
    """An objective with its batch size, and whatever its remedy changed."""
    changed = remedy_settings(row["remedy"], row["method"], steps=0)
    remedy = " and ".join(f"a {key.replace('_', ' ')}" for key in changed)
    return f"{title_of(row['method'])} (at {row['batch_size']:,}{', with ' * bool(remedy)}{remedy})"
