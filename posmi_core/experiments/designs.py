"""An experiment: corpora × methods × settings × seeds, and how it becomes a grid."""

import math
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from pydantic import Field

from posmi_core.corpus.dictionary import gold_dictionary
from posmi_core.corpus.files import Upload
from posmi_core.corpus.text import Corpus
from posmi_core.experiments.cells import Cell
from posmi_core.experiments.commands import corpus_arguments, corpus_notes, describe_flags
from posmi_core.experiments.grids import Grid, check_cell_count, store_grid
from posmi_core.experiments.imported_runs import checked_ids
from posmi_core.experiments.parts import Parts, first_tokens, split, store_part
from posmi_core.experiments.presets import Variant, counterpart, find_preset
from posmi_core.methods import COMMON_SETTINGS, DEFAULT_METHOD, METHODS, find_method
from posmi_core.methods.settings import FILE_SETTINGS, GOLD, Checked
from posmi_core.model.marks import as_mark
from posmi_core.model.planning import Plan, default_clusters, plan_run
from posmi_core.store.creation import store_inputs
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, quote
from posmi_core.support.typed_lists import split_at_commas

STUDY = "experiment"


class Design(Checked):
    methods: tuple[str, ...] = ()  # with a preset, those of its own to keep
    seeds: int = Field(default=3, ge=1, le=100, title="Seeds")
    settings: dict[str, Any] = {}  # noqa: RUF012 (a list of values is an axis of the grid)
    preset: str | None = None
    held_out: float = Field(default=0, ge=0, le=0.9)  # the share of each corpus, from its end

    def flags(self) -> list[str]:
        """The flags with which `posmi experiment` makes this design."""
        flags = []
        if self.preset:
            flags.append(f"--preset={self.preset}")
        if self.methods:
            flags.append(f"--methods={','.join(self.methods)}")
        for key, value in self.settings.items():
            flags.append(f"--set={key}={','.join(map(_typed, _axis(key, value)))}")
        flags.append(f"--seeds={self.seeds}")
        return [*flags, f"--held-out={self.held_out}"] if self.held_out else flags


def _typed(value: Any) -> str:
    return value.name if isinstance(value, Upload) else str(value)


def _values(key: str, value: Any) -> list[Any]:
    """Split what was given for a setting into its values. A file's name is never split."""
    if isinstance(value, str) and key not in FILE_SETTINGS:
        return split_at_commas(value, least=2 if key in ("clusters", "batch_size") else 1)
    if isinstance(value, list | tuple) and not value:
        raise PosmiError(f"The setting {quote(key)} has no values.")
    return list(value) if isinstance(value, list | tuple) else [value]


def _axis(key: str, value: Any) -> list[Any]:
    """A setting's distinct values: 5, 05 and 5.0 count as one."""
    found: dict[object, Any] = {}
    for one in _values(key, value):
        meaning: object = one if isinstance(one, Upload) else str(one)
        with suppress(TypeError, ValueError):
            meaning = meaning if key in FILE_SETTINGS else float(one)
        found.setdefault(meaning, one)
    return list(found.values())


def _notices(design: Design, plans: Sequence[Plan]) -> Iterator[str]:
    for key, value in design.settings.items():
        if not any(key in plan.method.settings.model_fields for plan in plans):
            yield f"None of these methods has the setting {key}, so they train without it."
        elif len(_axis(key, value)) < len(_values(key, value)):
            yield f"The setting {key} has a value more than once, which makes one row."
    yield from dict.fromkeys(notice for plan in plans for notice in plan.notices)


def _command_gaps(design: Design, plans: Sequence[Plan]) -> Iterator[str]:
    """Notes on what the printed command cannot repeat."""
    for key, value in design.settings.items():
        values = _axis(key, value)
        again = _axis(key, ",".join(typed := list(map(_typed, values))))
        if again != typed or any(one is None for one in values):
            yield f"The command cannot carry the values of {key}. Give them in Python."
    for method in dict.fromkeys(plan.method.name for plan in plans if not plan.method.package):
        yield f"The method {method} was registered by a Python program, which the command lacks."


def _variants(design: Design) -> Iterator[tuple[Variant, str]]:
    """Each row of the table, and its label. A setting applies to the methods that have it."""
    chosen = [find_method(name).name for name in dict.fromkeys(design.methods)]
    bases = [Variant(name) for name in chosen or [DEFAULT_METHOD]]
    if design.preset:
        bases = [v for v in find_preset(design.preset).variants if not chosen or v.method in chosen]
        if not bases:
            raise PosmiError(f"The preset {design.preset} has none of these methods.")
    axes = {key: _axis(key, value) for key, value in design.settings.items()}
    if "seed" in axes:
        raise PosmiError("An experiment takes seeds from 0 on. Give their number, as seeds.")
    fields = {base.method: METHODS[base.method].settings.model_fields for base in bases}
    for key, values in axes.items():
        if not any(key in known for known in fields.values()) and key not in COMMON_SETTINGS:
            METHODS[bases[0].method].settings.parse({key: values[0]})  # which says what is wrong
    for base in bases:
        applicable = {key: values for key, values in axes.items() if key in fields[base.method]}
        check_cell_count(math.prod(map(len, applicable.values())))
        points = [
            dict(zip(applicable, point, strict=True)) for point in product(*applicable.values())
        ]
        varied = ([f"{k}={_typed(v)}" for k, v in at.items() if len(axes[k]) > 1] for at in points)
        labels = _distinct([" ".join([base.label, *words]) for words in varied])
        for given, label in zip(points, labels, strict=True):
            yield base._replace(settings={**base.settings, **given}), label


def _plan(parts: Parts, variant: Variant, device: str) -> Plan:
    """A part of a corpus takes its number of clusters, and any gold dictionary, from the whole."""
    corpus, values = parts.training, dict(variant.settings)
    dictionary = gold_dictionary(corpus) if values.get("dictionary") == GOLD else None
    if variant.tokens and variant.tokens < len(corpus.text):
        corpus = first_tokens(corpus, variant.tokens)
    if not values.get("dictionary") and not METHODS[variant.method].universal_tags:
        values.setdefault("clusters", default_clusters(parts.whole))
    return plan_run(corpus, variant.method, values, device, threads=1, dictionary=dictionary)


class Draft(NamedTuple):
    """A checked experiment, of which nothing is stored yet."""

    title: str
    arguments: tuple[str, ...]  # of the `posmi experiment` that repeats it
    cells: list[Cell]
    plans: list[Plan]  # one for each cell
    corpora: list[Parts]
    held_out: float  # the share of each that is scored apart
    notes: tuple[str, ...]  # on what the command cannot carry
    notices: tuple[str, ...]  # on what was asked for, and will not be done
    imported: tuple[str, ...] = ()  # the ids of runs that join its table

    def joined_by(self, imported: Sequence[Run]) -> "Draft":
        return self._replace(imported=checked_ids(imported, self.cells))

    def store(self, workspace: Workspace) -> Grid:
        distinct_plans = {id(plan.resources): plan for plan in self.plans}.values()
        for parts in self.corpora:
            workspace.add_corpus(parts.whole)
        wholes = {parts.whole.digest for parts in self.corpora}
        held_out = [parts.held_out for parts in self.corpora if parts.held_out]
        for corpus in [*(plan.corpus for plan in distinct_plans), *held_out]:
            if corpus.digest not in wholes:
                store_part(workspace, corpus)
        for plan in distinct_plans:
            store_inputs(workspace, plan)
        return store_grid(
            workspace,
            STUDY,
            self.title,
            self.cells,
            command=shlex.join(["posmi", "experiment", *self.arguments]),
            details=describe_flags(self.arguments, self.title),
            held_out=self.held_out,
            notes=self.notes,
            imported=self.imported,
        )


def draft_experiment(
    corpora: Sequence[Corpus],
    design: Design,
    device: str = "auto",
    arguments: Sequence[str] | None = None,
) -> Draft:
    """Check an experiment and plan its runs.

    arguments: those with which `posmi experiment` reads these corpora, if the caller knows them.
    """
    corpora, variants = list({c.digest: c for c in corpora}.values()), list(_variants(design))
    check_cell_count(len(corpora) * len(variants) * design.seeds)
    names = _distinct([corpus.name for corpus in corpora])
    splits = [split(corpus, design.held_out) for corpus in corpora]
    firsts = [
        (name, parts, label, _plan(parts, variant, device))
        for name, parts in zip(names, splits, strict=True)
        for variant, label in variants
    ]
    cells, plans = [], []
    for seed, (name, parts, label, first) in product(range(design.seeds), firsts):
        plan = replace(first, settings=first.settings.model_copy(update={"seed": seed}))
        like, same = counterpart(design.preset, parts.whole)
        same &= not design.held_out and not design.settings
        published = {"preset": design.preset or "", "counterpart": like or "", "comparable": same}
        mark = as_mark(plan.marks)
        cell = Cell.of(plan, corpus=name, variant=label, seed=seed, mark=mark, **published)
        cells.append(cell.model_copy(update={"held_out": parts.held_out and parts.held_out.digest}))
        plans.append(plan)
    methods = ", ".join(dict.fromkeys(design.methods or [DEFAULT_METHOD]))
    what = find_preset(design.preset).title if design.preset else methods
    arguments = corpus_arguments(corpora) if arguments is None else arguments
    used = next((cell.device for cell in cells if cell.device != "cpu"), "cpu")
    return Draft(
        title=f"{what} on {', '.join(names)}",
        arguments=(*arguments, *design.flags(), f"--device={used}"),
        cells=cells,
        plans=plans,
        corpora=splits,
        held_out=design.held_out,
        notes=(*corpus_notes(corpora, arguments), *_command_gaps(design, plans)),
        notices=tuple(_notices(design, plans)),
    )


def describe(grid: Grid) -> str:
    """An experiment's title, with all that tells it from another on the same corpora."""
    return " · ".join([grid.record.title, *grid.record.details])


def _distinct(names: list[str]) -> list[str]:
    """The names, with a number in brackets after each repeat."""
    return [
        f"{name} ({names[: at + 1].count(name)})" if name in names[:at] else name
        for at, name in enumerate(names)
    ]
