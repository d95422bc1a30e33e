"""The table of the files that can be filled. The first that recognises a file fills it."""

from functools import partial

from posmi_core.corpus.formats import FORMATS
from posmi_core.errors import PosmiError, quote
from posmi_core.exports.filling import elan, flex, tables, toolbox
from posmi_core.exports.filling.filler import Filler, Request


def _is_read_as(format: str, request: Request) -> bool:
    return request.text_format == format


TEXTS = {
    "flex": flex.fill,
    "elan": elan.fill,
    "toolbox": toolbox.fill,
    "columns": tables.fill_words,
    "sentences": tables.fill_sentences,
}
FILLERS = {
    # Dictionaries come first, since a table of them would pass for a text.
    **{n: Filler(FORMATS[n].title, partial(_is_read_as, n), fill) for n, fill in TEXTS.items()},
}


def filler_for(request: Request, format: str | None) -> Filler:
    if format is not None:
        if format.lower() not in FILLERS:
            choices = ", ".join(FILLERS)
            raise PosmiError(f"posmi fills no format {quote(format)}. Choose from {choices}.")
        return FILLERS[format.lower()]
    if found := next((filler for filler in FILLERS.values() if filler.detect(request)), None):
        return found
    raise request.file.error(
        None,
        f"read as {FORMATS[request.text_format].title}, it has no place for classes. posmi fills "
        "tables, dictionaries, and the texts of FLEx, ELAN and Toolbox. Tag it instead.",
    )
