"""An experiment: corpora × methods × settings × seeds, and how it becomes a grid."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from posmi_core.corpus.builder import sub_corpus
from posmi_core.corpus.dictionary import gold_dictionary
from posmi_core.corpus.files import Upload
from posmi_core.corpus.text import Corpus
from posmi_core.experiments.commands import STORED, corpus_arguments, corpus_notes, flags_of
from posmi_core.experiments.grids import Cell, Grid, check_cell_count, store_grid
from posmi_core.experiments.guests import checked_ids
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
    seeds: int = Field(default=3, ge=1, le=100)
    settings: dict[str, Any] = {}  # noqa: RUF012 (a list of values is an axis of the grid)
    preset: str | None = None
    held_out: float = Field(default=0, ge=0, le=0.9)  # the share of each corpus, from its end

    def flags(self) -> list[str]:
        """As `posmi experiment` takes it."""
        flags = [f"--preset={self.preset}"] * bool(self.preset)
        flags += [f"--methods={','.join(self.methods)}"] * bool(self.methods)
        for key, value in self.settings.items():
            flags.append(f"--set={key}={','.join(map(_typed, _axis(key, value)))}")
        return [
            *flags,
            f"--seeds={self.seeds}",
            *[f"--held-out={self.held_out}"] * bool(self.held_out),
        ]


def _typed(value: Any) -> str:
    return value.name if isinstance(value, Upload) else str(value)


def _values(key: str, value: Any) -> list[Any]:
    """A file's name may hold a comma."""
    if isinstance(value, str) and key not in FILE_SETTINGS:
        return split_at_commas(value, least=2 if key in ("clusters", "batch_size") else 1)
    if isinstance(value, list | tuple) and not value:
        raise PosmiError(f"The setting {quote(key)} has no values.")
    return list(value) if isinstance(value, list | tuple) else [value]


def _axis(key: str, value: Any) -> list[Any]:
    """Each value once, however it is spelled."""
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


def _uncarried(design: Design, plans: Sequence[Plan]) -> Iterator[str]:
    """What `Design.flags` cannot say, or another process does not know."""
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
        if not any(key in own for own in fields.values()) and key not in COMMON_SETTINGS:
            METHODS[bases[0].method].settings.parse({key: values[0]})  # which says what is wrong
    for base in bases:
        own = {key: values for key, values in axes.items() if key in fields[base.method]}
        check_cell_count(int(np.prod([float(len(values)) for values in own.values()])))
        points = [dict(zip(own, point, strict=True)) for point in product(*own.values())]
        varied = ([f"{k}={_typed(v)}" for k, v in at.items() if len(own[k]) > 1] for at in points)
        labels = _distinct([" ".join([base.label, *words]) for words in varied])
        for given, label in zip(points, labels, strict=True):
            yield base._replace(settings={**base.settings, **given}), label


def part_of(corpus: Corpus, sentences: slice, name: str) -> Corpus:
    if not (chosen := range(corpus.text.sentence_count)[sentences]):
        raise PosmiError(f"The corpus {quote(corpus.name)} has too few sentences to hold some out.")
    return sub_corpus(corpus, chosen, name)


class _Parts(NamedTuple):
    whole: Corpus
    training: Corpus
    held_out: Corpus | None


def _split(corpus: Corpus, share: float) -> _Parts:
    if not share:
        return _Parts(corpus, corpus, None)
    cut = int(np.searchsorted(corpus.text.offsets, (1 - share) * len(corpus.text)))
    training = part_of(corpus, slice(cut), f"{corpus.name}, first {1 - share:.0%}")
    return _Parts(
        corpus, training, part_of(corpus, slice(cut, None), f"{corpus.name}, last {share:.0%}")
    )


def _plan(parts: _Parts, variant: Variant, device: str) -> Plan:
    """A part of a corpus takes its number of clusters, and any gold dictionary, from the whole."""
    corpus, values = parts.training, dict(variant.settings)
    dictionary = gold_dictionary(corpus) if values.get("dictionary") == GOLD else None
    if variant.tokens and variant.tokens < len(corpus.text):
        cut = int(np.searchsorted(corpus.text.offsets, variant.tokens))
        corpus = part_of(corpus, slice(cut), f"{corpus.name}, first {variant.tokens:,} tokens")
    if not values.get("dictionary") and not METHODS[variant.method].universal_tags:
        values.setdefault("clusters", default_clusters(parts.whole))
    return plan_run(corpus, variant.method, values, device, threads=1, dictionary=dictionary)


class Draft(NamedTuple):
    """A checked experiment, of which nothing is stored yet."""

    title: str
    command: str
    cells: list[Cell]
    plans: list[Plan]  # one for each cell
    corpora: list[Corpus]  # to store besides those that are trained on
    notes: tuple[str, ...]  # on what the command cannot carry
    notices: tuple[str, ...]  # on what was asked for, and will not be done
    imported: tuple[str, ...] = ()  # the ids of runs that join its table

    def joined_by(self, imported: Sequence[Run]) -> "Draft":
        return self._replace(imported=checked_ids(imported, self.cells))

    def store(self, workspace: Workspace) -> Grid:
        for plan in {id(plan.resources): plan for plan in self.plans}.values():
            store_inputs(workspace, plan)
        for corpus in self.corpora:
            workspace.add_corpus(corpus)
        return store_grid(
            workspace,
            STUDY,
            self.title,
            self.cells,
            command=self.command,
            notes=self.notes,
            imported=self.imported,
        )


def draft_experiment(
    corpora: Sequence[Corpus],
    design: Design,
    device: str = "auto",
    arguments: Sequence[str] | None = None,
) -> Draft:
    """arguments: those that make `posmi experiment` read these corpora. By default, found out."""
    corpora, variants = list({c.digest: c for c in corpora}.values()), list(_variants(design))
    check_cell_count(len(corpora) * len(variants) * design.seeds)
    names, splits = (
        _distinct([c.name for c in corpora]),
        [_split(c, design.held_out) for c in corpora],
    )
    firsts = [
        (name, parts, label, _plan(parts, variant, device))
        for name, parts in zip(names, splits, strict=True)
        for variant, label in variants
    ]
    cells, plans = [], []
    for seed, (name, parts, label, first) in product(range(design.seeds), firsts):
        plans.append(
            plan := replace(first, settings=first.settings.model_copy(update={"seed": seed}))
        )
        like, same = counterpart(design.preset, parts.whole)
        same &= not design.held_out and not design.settings
        published = {"preset": design.preset or "", "counterpart": like or "", "comparable": same}
        mark = as_mark(plan.marks)
        cell = Cell.of(plan, corpus=name, variant=label, seed=seed, mark=mark, **published)
        cells.append(cell.model_copy(update={"held_out": parts.held_out and parts.held_out.digest}))
    methods = ", ".join(dict.fromkeys(design.methods or [DEFAULT_METHOD]))
    what = find_preset(design.preset).title if design.preset else methods
    arguments = corpus_arguments(corpora) if arguments is None else arguments
    used = next((cell.device for cell in cells if cell.device != "cpu"), "cpu")
    return Draft(
        f"{what} on {', '.join(names)}",
        shlex.join(["posmi", "experiment", *arguments, *design.flags(), f"--device={used}"]),
        cells,
        plans,
        [parts.held_out for parts in splits if parts.held_out]
        + [corpus for corpus in corpora if STORED + corpus.digest in arguments],
        (*corpus_notes(corpora, arguments), *_uncarried(design, plans)),
        tuple(_notices(design, plans)),
    )


def describe(grid: Grid) -> str:
    """Its title, and all that tells it from another on the same corpora."""
    said = [grid.record.title]
    for name, value in flags_of(grid.record.command):
        if name == "seeds":
            said.append(f"{value} seed{'s' * (value != '1')}")
        elif name == "held-out":
            said.append(f"{100 * float(value):.3g}% held out")
        elif name == "methods" and value.replace(",", ", ") not in said[0]:
            said.append(value.replace(",", ", "))
        elif name not in ("methods", "preset") and (name, value) != ("device", "cpu"):
            said.append(value if name == "set" else f"{name.replace('-', ' ')} {value}")
    return " · ".join(said)


def _distinct(names: list[str]) -> list[str]:
    return [
        f"{name} ({names[: at + 1].count(name)})" if name in names[:at] else name
        for at, name in enumerate(names)
    ]
