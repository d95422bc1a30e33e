"""Commands that teach a run, and say how good it is."""

import sys
from typing import Annotated

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.correcting import split_pair
from posmi_core.cli.output import print_fields, print_rows, records, working
from posmi_core.cli.reading import NO_FLAGS, ReadingFlags, reads_corpus
from posmi_core.cli.using import RunOrModel, open_run_or_model
from posmi_core.support.errors import PosmiError

ANSWER_MEANINGS = {
    "answers": "answers and dictionary entries that the run now learns from, in all",
    "added": "answers, entries and spot checks that were new to it this time",
    "changed": "tokens whose label changed this time",
    "checked": "spot checks in all, which only measure",
    "coverage": "% of tokens whose word has a class in a dictionary that it was taught",
}
ESTIMATE_MEANINGS = {
    "accuracy": "% right among the tokens of its corpus that were not answered",
    "low": "the 95% interval for that",
    "checked": "tokens that were drawn at random and checked",
    "answers": "answers that it has learned from",
    "skipped": "checks without a tag, which widen the intervals",
    "new_text_accuracy": "% right in new text of the same kind, which has more unseen words",
    "new_text_low": "the 95% interval for that",
}


def ask(
    run: o.RunReference,
    count: Annotated[int, Option(help="How many tokens to list.")] = 20,
    check: Annotated[bool, Option("--check", help="Draw them at random, to measure with.")] = False,
    output: Annotated[
        str | None, Option(metavar="SHEET", help="Write a sheet to fill in: xlsx, or else CSV.")
    ] = None,
    json: o.Json = False,
) -> None:
    """List the tokens whose tags would teach a run most."""
    with working("Choosing"):
        table = posmi.ask(posmi.load_run(run), count, check=check, output=output)
    if json:
        print_rows(records(table), json)
    elif output:
        print(f"Wrote {len(table):,} questions. Fill in the column tag.", file=sys.stderr)
    else:
        table["suggestions"] = table["suggestions"].map(" ".join)
        print_rows(records(table[["sentence", "token", "word", "suggestions", "context"]]), json)


@reads_corpus
def answer(
    run: o.RunReference,
    file: Annotated[
        str | None,
        Argument(metavar="FILE", help="A filled sheet, tagged sentences or a dictionary."),
    ] = None,
    check: Annotated[bool, Option("--check", help="Only measure with them.")] = False,
    kind: Annotated[
        str | None, Option(help="sheet, sentences or dictionary. By default it is recognised.")
    ] = None,
    own_tags: Annotated[
        bool, Option("--own-tags", help="Learn from the tags that the run's corpus came with.")
    ] = False,
    from_run: Annotated[
        str | None, Option(metavar="RUN", help="Take all that another run was told.")
    ] = None,
    read_tag: Annotated[
        list[str] | None,
        Option(metavar="TAG=TAG", help="Take the file's tag for this one; for none, if empty."),
    ] = None,
    reading: ReadingFlags = NO_FLAGS,
    json: o.Json = False,
) -> None:
    """Teach a run, in place. `posmi edit RUN --undo` takes that back."""
    if sum(map(bool, (file, own_tags, from_run))) != 1:
        raise PosmiError("Give one of a FILE, --own-tags and --from-run.")
    found = posmi.load_run(run)
    source = file or (posmi.load_run(from_run) if from_run else found.corpus)
    with working("Learning"):
        read_tags = dict(split_pair("--read-tag", text, "TAG=TAG") for text in read_tag or ())
        table = posmi.answer(
            found, source, check=check, kind=kind, read_tags=read_tags, **reading.given()
        )
    print_fields(records(table)[0], json, ANSWER_MEANINGS)


def estimate(
    run: RunOrModel,
    curve: Annotated[bool, Option("--curve", help="A row for fewer answers too.")] = False,
    json: o.Json = False,
) -> None:
    """Give a run's accuracy on the tokens that were checked, with its 95% interval."""
    with working("Estimating"):
        rows = records(posmi.estimate(open_run_or_model(run), curve=curve))
    print_rows(rows, json) if curve else print_fields(rows[0], json, ESTIMATE_MEANINGS)
