"""Arguments and options that several commands take."""

from typing import Annotated

from typer import Argument, Option

from posmi_core.corpus.formats import FORMATS
from posmi_core.corpus.formats.writers import Output
from posmi_core.numerics.devices import DEVICES

Files = Annotated[list[str], Argument(metavar="FILE...", help="Read in order, as one corpus.")]
RunReference = Annotated[str, Argument(metavar="RUN", help="A run's id, or its name.")]

Format = Annotated[
    str | None, Option(help=f"One of {', '.join(FORMATS)}. By default it is recognised.")
]
Encoding = Annotated[str, Option(help="Such as utf-8, latin-1 or utf-16.")]
TagColumn = Annotated[
    str | None, Option(help="Where the gold tags are: upos, xpos, a header, a number, or none.")
]
TagMap = Annotated[
    str | None, Option(metavar="FILE", help="Renames tags: an old and a new one on each line.")
]
WordCharacters = Annotated[
    str, Option(metavar="CHARACTERS", help="What else counts as a letter in raw text.")
]

Device = Annotated[str, Option(help=f"One of {', '.join(DEVICES)}.")]
To = Annotated[Output, Option(help="The format to print.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
