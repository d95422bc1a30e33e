"""Commands about universal tags."""

import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.output import print_rows, records, working
from posmi_core.methods.settings import parse_assignments
from posmi_core.support.errors import PosmiError


def suggest(
    run: o.RunReference,
    apply: Annotated[bool, Option("--apply", help="Name the clusters so, as one edit.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="With --apply, replace the names that you gave, too.")
    ] = False,
    json: o.Json = False,
) -> None:
    """Suggest a universal tag for each cluster of any run."""
    from posmi_core.api.editing import apply_suggestions

    if overwrite and not apply:
        raise PosmiError("Give --overwrite together with --apply.")
    found = posmi.load_run(run)
    with working("Finding universal tags"):
        table = posmi.suggest(found)
    if apply and (kept := apply_suggestions(found, table, overwrite)):
        titles = ", ".join(map(found.corrections.title, kept))
        print(f"Your own names stay: {titles}. --overwrite replaces them.", file=sys.stderr)
    print_rows(records(table), json)


def train_weights(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A tagged file for each language.")],
    output: Annotated[Path, Option(metavar="FILE", help="Where to write the weights.")],
    leave_out: Annotated[
        list[str] | None, Option(metavar="GROUP", help="A group of languages not to use at all.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Such as steps, folds, repeats or seed."),
    ] = None,
    licence: Annotated[str, Option(help="To record in the file.")] = "",
    cache: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep the prepared corpora here, for next time.")
    ] = None,
    workers: Annotated[int | None, Option(min=1, help="By default one for each core.")] = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Train the weights of `universal`, and print their accuracy on languages left out."""
    from posmi_core.jobs.progress_bar import progress_bar
    from posmi_core.methods.universal.rebuilding.pipeline import Rebuilding
    from posmi_core.methods.universal.rebuilding.recipe import Recipe
    from posmi_core.methods.universal.rebuilding.treebanks import read_treebanks
    from posmi_core.numerics.threads import cores

    recipe = Recipe.parse(parse_assignments(assignments or []))
    if output.is_dir() or not output.resolve().parent.is_dir():
        raise PosmiError(f"{output} cannot be written. Name a file in a folder that exists.")
    with working("Reading"):
        treebanks = read_treebanks(folder, leave_out or ())
    with (
        nullcontext(cache) if cache else TemporaryDirectory() as kept,
        progress_bar("weights", not quiet) as update,
    ):
        rebuilding = Rebuilding(workers or cores(), update)
        weights, table = rebuilding.weights(rebuilding.lessons(treebanks, Path(kept)), recipe)
    weights.card.licence = licence
    weights.save(output)
    print_rows(records(table), json, ".1f")
