"""`posmi experiment`."""

import os
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.output import print_fields, print_json, print_rows, records, working
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.corpus.arguments import as_flags
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.text import Corpus
from posmi_core.methods.settings import FILE_SETTINGS, GOLD, OWN_VECTORS, Checked, parse_assignments
from posmi_core.support.errors import PosmiError


class _Reading(Checked):
    """What a TOML file may say of its corpora."""

    corpora: tuple[str, ...] = ()
    format: str | None = None
    encoding: str = "utf-8"
    tier: list[str] | None = None
    word_column: str | int | None = None
    header: bool | None = None
    tag_column: str | int | None = None
    tag_map: str | None = None
    word_characters: str = ""
    translation: list[str] | None = None
    word_list: list[str] | None = None
    translation_tier: list[str] | None = None
    gloss_tier: str | None = None
    morpheme_tier: str | None = None


def _read_toml(path: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The reading options and the design. Paths count from the file's folder."""
    file = InputFile(path)
    try:
        values = tomllib.loads("\n".join(line for _, line in file.lines()))
    except tomllib.TOMLDecodeError as error:
        raise file.error(None, f"{error}.") from None
    values = {key.lower().replace("-", "_"): value for key, value in values.items()}
    for key in ("corpora", "methods", "tier", "translation", "word_list", "translation_tier"):
        if isinstance(values.get(key), str):
            values[key] = [values[key]]
    reading = _Reading.parse(
        {key: values.pop(key) for key in _Reading.model_fields if key in values}
    )

    def beside(name: Any) -> Any:
        return (
            str(Path(path).parent / name)
            if isinstance(name, str) and name not in (GOLD, OWN_VECTORS)
            else name
        )

    if isinstance(settings := values.get("settings"), dict):
        settings |= {key: beside(settings[key]) for key in FILE_SETTINGS if key in settings}
    paths = {"corpora": list(map(beside, reading.corpora)), "tag_map": beside(reading.tag_map)}
    for key in ("translation", "word_list"):
        paths[key] = list(map(beside, getattr(reading, key) or ())) or None
    return reading.model_dump() | paths, values


def _parts(argument: str) -> list[str]:
    """The files of `a.conllu+b.conllu`, if the first of them exists."""
    parts = argument.split("+")
    return parts if all(parts) and os.path.exists(parts[0]) else [argument]


def _stored(workspace: "posmi.Workspace", digest: str) -> Corpus:
    if digest not in {record.digest for record in workspace.corpora()}:
        raise PosmiError(
            f"The workspace has no corpus {digest}. Restore it from the trash, or give its file."
        )
    return workspace.corpus(digest)


@reads_corpus
def experiment(
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help="Each is a corpus, A+B for two as one, or a .toml file."),
    ],
    methods: Annotated[
        str, Option(metavar="A,B", help="By default consensus, or a preset's.")
    ] = "",
    seeds: Annotated[int | None, Option(help="How many, by default 3.")] = None,
    assignments: Annotated[
        list[str] | None,
        Option(
            "--set", metavar="KEY=A,B", help="For the methods that have it. Each value is a row."
        ),
    ] = None,
    preset: Annotated[
        str | None, Option(help="table1 to table4, priors, sizes or cutoffs.")
    ] = None,
    held_out: Annotated[float | None, Option(help="A share of each corpus to score apart.")] = None,
    imported: Annotated[
        list[str] | None, Option(metavar="RUN", help="An imported run, as a row of the table.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Of a Dask cluster.")] = None,
    workers: Annotated[int | None, Option(help="Cells at once. By default, one per core.")] = None,
    device: o.Device = "auto",
    to: Annotated[
        Literal["markdown", "latex", "csv"], Option(help="The table's format.")
    ] = "markdown",
    measure: Annotated[str | None, Option(help="What the table shows, such as v_measure.")] = None,
    compare: Annotated[
        str | None, Option(metavar="A,B", help="Print two rows' difference.")
    ] = None,
    estimate: Annotated[
        bool, Option("--estimate", help="Only say how long it would take.")
    ] = False,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Train a grid of corpora, methods, settings and seeds, and print its table."""
    from posmi_core.experiments import designs, estimates, tables, writers
    from posmi_core.experiments.commands import stored_digest
    from posmi_core.experiments.executors import executor_for
    from posmi_core.experiments.grids import run_grid
    from posmi_core.experiments.imported_runs import with_imported_runs

    stated, values, paths = _Reading().model_dump(), dict[str, Any](), list[str]()
    for file in files:
        if file.lower().endswith(".toml"):
            stated, values = _read_toml(file)
        paths += stated["corpora"] if file.lower().endswith(".toml") else [file]
    given = {
        "methods": methods.replace(",", " ").split() or None,
        "seeds": seeds,
        "preset": preset,
        "held_out": held_out,
    }
    design = designs.Design.parse(
        values | {key: value for key, value in given.items() if value is not None}
    )
    design = design.model_copy(
        update={"settings": design.settings | parse_assignments(assignments or [])}
    )
    if measure not in (None, *tables.MEASURES):
        raise PosmiError(f"The measure must be one of {', '.join(tables.MEASURES)}.")
    if compare and compare.count(",") != 1:
        raise PosmiError("--compare takes two of the table's rows, such as consensus,brown.")

    executor, workspace = executor_for(scheduler, workers), posmi.Workspace()
    options = ReadingFlags(**{k: v for k, v in stated.items() if k != "corpora"} | reading.given())
    corpora = [
        _stored(workspace, digest)
        if (digest := stored_digest(path))
        else options.read([path] if os.path.exists(path) else _parts(path))
        for path in paths
    ]
    stored_names = {record.digest: record.name for record in workspace.corpora()}
    corpora = [replace(c, name=stored_names.get(c.digest, c.name)) for c in corpora]
    arguments = [*paths, *as_flags(options.given())]
    with working("Preparing"):
        draft = designs.draft_experiment(corpora, design, device, arguments)
        draft = draft.joined_by([workspace.run(reference) for reference in imported or ()])
        left, seconds = estimates.estimate(workspace, draft.cells, draft.plans, executor.slots)
    for notice in draft.notices:
        print(notice, file=sys.stderr)
    if estimate:
        print_fields({"runs": len(draft.cells), "left": left, "seconds": seconds}, json)
        return
    if not quiet:
        print(estimates.in_words(left, seconds), file=sys.stderr)
    cells = run_grid(grid := draft.store(workspace), executor, progress=not quiet)
    cells = with_imported_runs(grid, cells)
    if compare:
        first, second = map(str.strip, compare.split(","))
        print_rows(
            records(
                tables.difference(cells, first, second, measure or tables.measures_of(cells)[0])
            ),
            json,
        )
    elif json:
        print_json(records(tables.summarise(cells)))
    else:
        print(writers.write_table(grid, to, measure), end="")
    if len(failed := cells[cells["state"] != "finished"]):
        for row in failed.to_dict("records"):
            cause = tables.why_missing(row)
            print(
                f"{row['variant']} on {row['corpus']}, seed {row['seed']}: {cause}", file=sys.stderr
            )
        raise PosmiError(f"{len(failed)} of {len(cells)} runs did not finish.")
