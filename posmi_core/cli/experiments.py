"""`posmi experiment`."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.experiment_files import joined_files, read_request
from posmi_core.cli.output import print_fields, print_json, print_rows, records, working
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.corpus.arguments import as_flags
from posmi_core.corpus.text import Corpus
from posmi_core.experiments.commands import stored_digest
from posmi_core.methods.settings import parse_assignments
from posmi_core.support.errors import PosmiError

if TYPE_CHECKING:
    import pandas as pd


def _read_corpora(
    workspace: "posmi.Workspace", arguments: list[str], reading: ReadingFlags
) -> list[Corpus]:
    """A corpus for each argument. One that the workspace has already keeps its name there."""
    names = {record.digest: record.name for record in workspace.corpora()}

    def read(argument: str) -> Corpus:
        if not (digest := stored_digest(argument)):
            return reading.read(joined_files(argument))
        if digest not in names:
            raise PosmiError(
                f"The workspace has no corpus {digest}. "
                "Restore it from the trash, or give its file."
            )
        return workspace.corpus(digest)

    return [replace(c, name=names.get(c.digest, c.name)) for c in map(read, arguments)]


def _refuse_unfinished(cells: "pd.DataFrame") -> None:
    """If some runs did not finish, say why for each, and fail."""
    from posmi_core.experiments.tables import why_missing

    failed = cells[cells["state"] != "finished"].to_dict("records")
    for row in failed:
        place = f"{row['variant']} on {row['corpus']}, seed {row['seed']}"
        print(f"{place}: {why_missing(row)}", file=sys.stderr)
    if failed:
        raise PosmiError(f"{len(failed)} of {len(cells)} runs did not finish.")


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
    from posmi_core.experiments.executors import executor_for
    from posmi_core.experiments.grids import run_grid
    from posmi_core.experiments.imported_runs import with_imported_runs

    request, names = read_request(files), methods.replace(",", " ").split()
    flags = {"methods": names or None, "seeds": seeds, "preset": preset, "held_out": held_out}
    given = {key: value for key, value in flags.items() if value is not None}
    design = designs.Design.parse(request.design | given)
    settings = design.settings | parse_assignments(assignments or [])
    design = design.model_copy(update={"settings": settings})
    if measure not in (None, *tables.MEASURES):
        raise PosmiError(f"The measure must be one of {', '.join(tables.MEASURES)}.")
    if compare and compare.count(",") != 1:
        raise PosmiError("--compare takes two of the table's rows, such as consensus,brown.")

    executor, workspace = executor_for(scheduler, workers), posmi.Workspace()
    reading = ReadingFlags(**request.reading | reading.given())
    corpora = _read_corpora(workspace, request.corpora, reading)
    arguments = [*request.corpora, *as_flags(reading.given())]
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
        measure = measure or tables.measures_of(cells)[0]
        print_rows(records(tables.difference(cells, first, second, measure)), json)
    elif json:
        print_json(records(tables.summarise(cells)))
    else:
        print(writers.write_table(grid, to, measure), end="")
    _refuse_unfinished(cells)
