"""The flags of every command that reads a corpus."""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import wraps
from typing import Annotated, Any

from typer import Option

from posmi_core.cli.output import working
from posmi_core.corpus.advice import file_warnings
from posmi_core.corpus.formats import FORMATS
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Corpus

ENCODING = Option(help="Such as utf-8, latin-1 or utf-16.")
TIER = Option(metavar="NAME", help="The tier or marker with the text. It may repeat, and hold *.")
WORD_COLUMN = Option(help="The header or number of a table's words or sentences.")
HEADER = Option("--header/--no-header", help="Whether a table's first row is one.")
TRANSLATION = Option(
    metavar="FILE", help="A translation, matched by verse (USFM) or by line. It may repeat."
)
WORD_LIST = Option(metavar="FILE", help="Words with their meanings. It may repeat.")


def _layer_tier(layer: str) -> Any:
    help = f"The tier, marker or column with the {layer}, or none. By default it is recognised."
    return Option(metavar="NAME", help=help)


@dataclass(frozen=True)
class ReadingFlags:
    """The flags that say how to read files. Each is the argument of `read_corpus` of its name."""

    format: Annotated[
        str | None, Option(help=f"One of {', '.join(FORMATS)}. By default it is recognised.")
    ] = None
    encoding: Annotated[str, ENCODING] = "utf-8"
    tier: Annotated[list[str] | None, TIER] = None
    word_column: Annotated[str | None, WORD_COLUMN] = None
    header: Annotated[bool | None, HEADER] = None
    tag_column: Annotated[
        str | None,
        Option(help="Where the gold tags are: upos, xpos, a header, a number, a tier, or none."),
    ] = None
    tag_map: Annotated[
        str | None, Option(metavar="FILE", help="Renames tags: an old and a new one on each line.")
    ] = None
    word_characters: Annotated[
        str, Option(metavar="CHARACTERS", help="What else counts as a letter in raw text.")
    ] = ""
    translation: Annotated[list[str] | None, TRANSLATION] = None
    word_list: Annotated[list[str] | None, WORD_LIST] = None
    translation_tier: Annotated[list[str] | None, _layer_tier("translations")] = None
    gloss_tier: Annotated[str | None, _layer_tier("glosses")] = None
    morpheme_tier: Annotated[str | None, _layer_tier("morphemes")] = None

    def given(self) -> dict[str, Any]:
        """The flags that differ from their defaults, by their names in Python."""
        defaults = asdict(ReadingFlags())
        return {name: value for name, value in asdict(self).items() if value != defaults[name]}

    def read(self, files: Sequence[str], like: Splitting | None = None) -> Corpus:
        """Read the files, and say on standard error what was left out of them."""
        with working("Reading"):
            corpus = read_corpus(*files, **self.given(), like=like)
        for warning in file_warnings(corpus):
            print(warning, file=sys.stderr)
        return corpus


NO_FLAGS = ReadingFlags()


def reads_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the flags, in place of its parameter `reading`, which receives them."""
    flags, parameters = inspect.signature(ReadingFlags).parameters, list[inspect.Parameter]()
    for name, parameter in inspect.signature(command).parameters.items():
        parameters += flags.values() if name == "reading" else [parameter]

    @wraps(command)
    def flagged(**values: Any) -> None:
        command(reading=ReadingFlags(**{name: values.pop(name) for name in flags}), **values)

    vars(flagged)["__signature__"] = inspect.Signature(parameters)
    flagged.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flagged
