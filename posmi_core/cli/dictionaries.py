"""Commands that hold a dictionary against a run's texts."""

import sys
from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

import posmi_core as posmi
from posmi_core.cli import options as o
from posmi_core.cli.output import print_fields, print_rows, records, working
from posmi_core.cli.reading import ENCODING, HEADER

File = Annotated[str, Argument(metavar="DICTIONARY", help="LIFT, Toolbox, CLDF or a table.")]
Count = Annotated[int, Option(help="How many to list.")]
Output = Annotated[str | None, Option(metavar="FILE", help="Write the list: xlsx, or else CSV.")]
Encoding = Annotated[str, ENCODING]
Header = Annotated[bool | None, HEADER]
Words = Annotated[str | None, Option(help="The header, number or marker of the headwords.")]
Tags = Annotated[str | None, Option(help="The header, number or marker of the classes.")]
COVERAGE_MEANINGS = {
    "in_texts": "entries whose word the corpus has",
    "coverage": "% of tokens whose word has an entry with a class",
    "listed": "% of tokens whose word has any entry",
}


def coverage(
    run: o.RunReference,
    file: File,
    encoding: Encoding = "utf-8",
    word_column: Words = None,
    header: Header = None,
    tag_column: Tags = None,
    json: o.Json = False,
) -> None:
    """Count a dictionary's entries, and the percentage of a run's corpus that they cover."""
    reading = {"word_column": word_column, "header": header, "tag_column": tag_column}
    with working("Reading"):
        table = posmi.coverage(posmi.load_run(run), file, encoding=encoding, **reading)
    print_fields(records(table)[0], json, COVERAGE_MEANINGS)


def _listing(name: str, summary: str, nothing: str) -> Callable[..., None]:
    def command(
        run: o.RunReference,
        file: File,
        count: Count = 50,
        output: Output = None,
        encoding: Encoding = "utf-8",
        word_column: Words = None,
        header: Header = None,
        tag_column: Tags = None,
        json: o.Json = False,
    ) -> None:
        reading = {"word_column": word_column, "header": header, "tag_column": tag_column}
        with working("Comparing"):
            found = posmi.load_run(run)
            table = getattr(posmi, name)(
                found, file, count, output=output, encoding=encoding, **reading
            )
        if table.empty:
            print(nothing, file=sys.stderr)
        if json:
            print_rows(records(table), json)
        elif not output:
            print_rows(records(table.loc[:, :"example"]), json)

    command.__name__, command.__doc__ = name, summary
    return command


missing = _listing(
    "missing",
    "List the commonest words that a dictionary lacks, each with a class and an example.",
    "The dictionary has every word of the corpus.",
)
contradicted = _listing(
    "contradicted",
    "List the entries of a dictionary whose class the texts contradict.",
    "The texts contradict no entry.",
)
