"""Arguments and options that several commands take."""

from typing import Annotated

from typer import Argument, Option

from posmi_core.corpus.formats.writers import Output
from posmi_core.numerics.devices import DEVICES

Files = Annotated[list[str], Argument(metavar="FILE...", help="Read in order, as one corpus.")]
RunReference = Annotated[str, Argument(metavar="RUN", help="A run's id, or its name.")]

Device = Annotated[str, Option(help=f"One of {', '.join(DEVICES)}.")]
To = Annotated[Output, Option(help="The format to print.")]
Upos = Annotated[
    bool | None,
    Option(
        "--upos/--no-upos",
        help="Whether CoNLL-U gets the labels as UPOS, and not XPOS. By default, for `universal`.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
