"""An experiment: corpora × methods × settings × seeds, and how it becomes a grid."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.dictionary import gold_dictionary
from posmi_core.corpus.files import Upload
from posmi_core.corpus.text import Corpus
from posmi_core.errors import PosmiError, quote
from posmi_core.experiments.grids import Cell, Grid, check_cell_count, store_grid
from posmi_core.experiments.presets import Variant, counterpart, find_preset
from posmi_core.methods import COMMON_SETTINGS, DEFAULT_METHOD, METHODS, find_method
from posmi_core.methods.settings import FILE_SETTINGS, GOLD, Checked
from posmi_core.model.marks import as_mark
from posmi_core.model.planning import Plan, default_clusters, plan_run
from posmi_core.store.creation import store_inputs
from posmi_core.store.workspace import Workspace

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
            values = (
                one.name if isinstance(one, Upload) else str(one) for one in _axis(key, value)
            )
            flags.append(f"--set={key}={','.join(values)}")
        return [
            *flags,
            f"--seeds={self.seeds}",
            *[f"--held-out={self.held_out}"] * bool(self.held_out),
        ]


def _axis(key: str, value: Any) -> list[Any]:
    """A file's name may hold a comma."""
    if isinstance(value, str) and key not in FILE_SETTINGS:
        return [part.strip() for part in value.split(",")]
    if isinstance(value, list | tuple) and not value:
        raise PosmiError(f"The setting {quote(key)} has no values.")
    return list(value) if isinstance(value, list | tuple) else [value]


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
        for point in product(*own.values()):
            given = dict(zip(own, point, strict=True))
            varied = [f"{key}={value}" for key, value in given.items() if len(own[key]) > 1]
            label = " ".join([base.label, *varied])
            yield base._replace(settings={**base.settings, **given}), label


def part_of(corpus: Corpus, sentences: slice, name: str) -> Corpus:
    builder = CorpusBuilder()
    builder.add(islice(corpus.sentences(), sentences.start, sentences.stop))
    if not len(builder):
        raise PosmiError(f"The corpus {quote(corpus.name)} has too few sentences to hold some out.")
    return builder.build(name)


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
    if not values.get("dictionary"):
        values.setdefault("clusters", default_clusters(parts.whole))
    return plan_run(corpus, variant.method, values, device, threads=1, dictionary=dictionary)


class Draft(NamedTuple):
    """A checked experiment, of which nothing is stored yet."""

    title: str
    command: str
    cells: list[Cell]
    plans: list[Plan]  # one for each cell
    held_out: list[Corpus]

    def store(self, workspace: Workspace) -> Grid:
        for plan in {id(plan.resources): plan for plan in self.plans}.values():
            store_inputs(workspace, plan)
        for corpus in self.held_out:
            workspace.add_corpus(corpus)
        return store_grid(workspace, STUDY, self.title, self.cells, self.command)


def draft_experiment(
    corpora: Sequence[Corpus],
    design: Design,
    device: str = "auto",
    arguments: Sequence[str] | None = None,
) -> Draft:
    """arguments: those that make `posmi experiment` read these corpora. By default, their files."""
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
    if arguments is None:
        arguments = [
            corpus.sources[0].file if corpus.sources else corpus.name for corpus in corpora
        ]
    what = (
        find_preset(design.preset).title
        if design.preset
        else ", ".join(design.methods or [DEFAULT_METHOD])
    )
    command = shlex.join(["posmi", "experiment", *arguments, *design.flags()])
    held_out = [parts.held_out for parts in splits if parts.held_out]
    return Draft(f"{what} on {', '.join(names)}", command, cells, plans, held_out)


def _distinct(names: list[str]) -> list[str]:
    return [
        f"{name} ({names[: at + 1].count(name)})" if name in names[:at] else name
        for at, name in enumerate(names)
    ]
