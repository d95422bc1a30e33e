"""The command that gives a user's own file back with classes."""

import sys
from typing import Annotated

from typer import Argument, Option

from posmi_core.cli import options as o
from posmi_core.cli.output import print_fields, working
from posmi_core.cli.reading import ENCODING, HEADER, TIER, WORD_COLUMN
from posmi_core.cli.using import RunOrModel, open_run_or_model
from posmi_core.corpus.files import FileLayout
from posmi_core.support import disk


def fill(
    run: RunOrModel,
    file: Annotated[str, Argument(metavar="FILE", help="A text, a dictionary or a table.")],
    output: Annotated[str, Option(metavar="FILE", help="Where to write it with its classes.")],
    format: Annotated[
        str | None, Option(help="Such as flex, columns or dictionary. By default it is recognised.")
    ] = None,
    encoding: Annotated[str, ENCODING] = "utf-8",
    tier: Annotated[list[str] | None, TIER] = None,
    word_column: Annotated[str | None, WORD_COLUMN] = None,
    header: Annotated[bool | None, HEADER] = None,
    tag_column: Annotated[
        str | None, Option(help="The column or tier that has your own classes.")
    ] = None,
    json: o.Json = False,
) -> None:
    """Write your own text or dictionary again, with classes added and marked as guesses."""
    from posmi_core.exports.filling import fill_file

    found, layout = open_run_or_model(run), FileLayout.of(tier, word_column, header)
    with working("Filling"):
        filled = fill_file(found, file, layout, format, encoding, tag_column)
    disk.write_output(output, [filled.data])
    for note in filled.notes:
        print(note, file=sys.stderr)
    counts = {"guesses": len(filled.guesses), "kept": filled.kept}
    print_fields({"output": output, "format": filled.title} | counts, json)
