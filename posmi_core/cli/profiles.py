"""Commands that describe a label, search by pattern, and check an annotation."""

import os
import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.output import print_rows, records, working
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.support.errors import PosmiError

if TYPE_CHECKING:
    import pandas as pd

    from posmi_core.api.profiles import Source

RunOrCorpus = Annotated[
    str, Argument(metavar="RUN", help="A run's id or name; or a corpus's file, which needs no run.")
]
Gold = Annotated[bool, Option("--gold", help="Use the gold tags, and not the run's labels.")]
Dictionary = Annotated[
    str | None, Option(metavar="FILE", help="Use the classes of this dictionary as the labels.")
]
Output = Annotated[str | None, Option(metavar="FILE", help="Write the list: xlsx, or else CSV.")]


def _load_run_or_corpus(reference: str, reading: ReadingFlags) -> "Source":
    """The run of that id or name, or else the corpus in the file of that name."""
    try:
        run = posmi.load_run(reference)
    except PosmiError:
        if not os.path.exists(reference):
            raise
        return reading.read([reference])
    if reading.given():
        raise PosmiError("Flags such as --format, --tier and --tag-column need a file, not a run.")
    return run


def _write_or_print(
    table: "pd.DataFrame", shown: list[str], output: str | None, json: bool
) -> None:
    """Write or print a table. shown: the columns that fit a terminal."""
    from posmi_core.analysis.tables import write_table

    if output:
        write_table(table, output, "List")
    if json or not output:
        print_rows(records(table if json else table.filter(shown)), json)


@reads_corpus
def profile(
    run: RunOrCorpus,
    label: Annotated[str, Argument(metavar="LABEL", help="A tag, or a cluster's number.")],
    other: Annotated[
        str | None, Argument(metavar="[OTHER]", help="A label to compare it with.")
    ] = None,
    count: Annotated[int, Option(help="How many features of each kind to list.")] = 5,
    gold: Gold = False,
    dictionary: Dictionary = None,
    output: Output = None,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """List what sets a label apart from the rest, or from another. Shares are percentages."""
    source = _load_run_or_corpus(run, reading)
    with working("Counting"):
        table = posmi.profile(source, label, other, count=count, gold=gold, dictionary=dictionary)
    _write_or_print(table, list(table.columns), output, json)
    if table.empty:
        print("No feature sets it apart beyond chance.", file=sys.stderr)
    for name, note in table.attrs.items():
        if note:
            said = note if isinstance(note, str) else " ".join(note)
            print(f"{str(name).capitalize()}: {said}", file=sys.stderr)


@reads_corpus
def search(
    run: RunOrCorpus,
    pattern: Annotated[
        str, Argument(metavar="PATTERN", help="""In CQL, such as '[tag="DET"] [word=".*ing"]'.""")
    ],
    sort: Annotated[Literal["left", "right"] | None, Option(help="Sort by that context.")] = None,
    gold: Gold = False,
    dictionary: Dictionary = None,
    output: Output = None,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """List the matches of a pattern of words, labels and affixes, each in its context."""
    source = _load_run_or_corpus(run, reading)
    with working("Searching"):
        table = posmi.search(source, pattern, sort=sort, gold=gold, dictionary=dictionary)
    place = "reference" if "reference" in table else "sentence"
    _write_or_print(table, [place, "left", "match", "right"], output, json)
    print(f"Matches: {len(table):,}. Sentences: {table['sentence'].nunique():,}.", file=sys.stderr)


@reads_corpus
def inconsistencies(
    files: Annotated[
        list[str] | None, Argument(metavar="FILE...", help="Read in order, as one corpus.")
    ] = None,
    count: Annotated[int, Option(help="How many to list.")] = 50,
    layer: Annotated[
        str | None, Option(help="List only one of: tag, morphemes, gloss, answer.")
    ] = None,
    run: Annotated[
        str | None, Option(help="In place of files: check this run's corpus and its answers.")
    ] = None,
    output: Output = None,
    reading: ReadingFlags = NO_FLAGS,
    quiet: o.Quiet = False,
    json: o.Json = False,
) -> None:
    """List the tags, morpheme breaks, glosses and answers that are most likely to be slips."""
    if bool(files) == bool(run):
        raise PosmiError("Give either the files to check, or a run (--run).")
    source = reading.read(files) if files else _load_run_or_corpus(str(run), reading)
    table = posmi.inconsistencies(source, count, layer=layer, progress=not quiet)
    shown = ["reference", "token", "word", "layer", "found", "count", "suggested"]
    _write_or_print(table, [*shown, "suggested_count", "score", "context"], output, json)
    if table.empty:
        print("Nothing in the annotation looks like a slip.", file=sys.stderr)
