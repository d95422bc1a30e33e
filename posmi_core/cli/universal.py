"""Commands about universal tags."""

import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.output import print_fields, print_rows, records, working
from posmi_core.methods.settings import parse_assignments
from posmi_core.support.errors import PosmiError

Cache = Annotated[
    Path | None, Option(metavar="FOLDER", help="Keep the prepared corpora here, for next time.")
]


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
    cache: Cache = None,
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
    _check_output(output)
    with working("Reading"):
        treebanks = read_treebanks(folder, leave_out or ())
    with (
        nullcontext(cache) if cache else TemporaryDirectory() as kept,
        progress_bar("weights", not quiet) as update,
    ):
        rebuilding = Rebuilding(workers or cores(), update)
        weights, table = rebuilding.weights(rebuilding.graphs(treebanks, Path(kept)), recipe)
    weights.card.licence = licence
    weights.save(output)
    print_rows(records(table), json, ".1f")


def train_combiner(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="Tagged files with translations or glosses.")
    ],
    output: Annotated[Path, Option(metavar="FILE", help="Where to write the combiner.")],
    licence: Annotated[str, Option(help="To record in the file.")] = "",
    cache: Cache = None,
    quiet: o.Quiet = False,
) -> None:
    """Train the weights with which `universal` combines translations and glosses."""
    from posmi_core.jobs.progress_bar import progress_bar
    from posmi_core.methods.universal.rebuilding.combining import train_combiners
    from posmi_core.methods.universal.rebuilding.treebanks import read_treebanks

    _check_output(output)
    with working("Reading"):
        treebanks = read_treebanks(folder)
    with (
        nullcontext(cache) if cache else TemporaryDirectory() as kept,
        progress_bar("combiner", not quiet) as update,
    ):
        combiners = train_combiners(treebanks, Path(kept), update)
    combiners._replace(licence=licence).save(output)


def train_tagger(
    file: Annotated[Path, Argument(metavar="FILE", help="A treebank with universal tags.")],
    output: Annotated[Path, Option(metavar="FILE", help="Where to write the model.")],
    language: Annotated[str, Option(metavar="CODE", help="Its language, such as es.")] = "",
    source: Annotated[str, Option(help="The treebank's name and licence, to record.")] = "",
    json: o.Json = False,
) -> None:
    """Train a small model on a treebank, to tag translations in its language."""
    from posmi_core.corpus.languages import language_code
    from posmi_core.methods.universal.rebuilding.treebanks import read_treebank
    from posmi_core.model.treebank_tagger import treebank_model

    _check_output(output)
    with working("Training"):
        treebank = read_treebank(file)
        model, trust = treebank_model(treebank, language_code(language), source or file.name)
    model.save(output)
    print_fields({"words": len(model.trained.text.words), "held_out_accuracy": trust.mean}, json)


def _check_output(output: Path) -> None:
    """Refuse before the training, and not after it."""
    if output.is_dir() or not output.resolve().parent.is_dir():
        raise PosmiError(f"{output} cannot be written. Name a file in a folder that exists.")
