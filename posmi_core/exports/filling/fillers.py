"""The table of the files that can be filled. The first that recognises a file fills it."""

from functools import partial

from posmi_core.corpus.dictionaries import format_of, is_plainly_dictionary
from posmi_core.corpus.dictionaries.tables import is_word_list
from posmi_core.corpus.formats import FORMATS, standard_format
from posmi_core.corpus.formats.xml_files import root_tag
from posmi_core.exports.filling import dictionaries, elan, flex, tables, toolbox
from posmi_core.exports.filling.filler import Filler, FillRequest
from posmi_core.support.errors import PosmiError, ReadError, quote


def _is_read_as(format: str, request: FillRequest) -> bool:
    return request.text_format == format


def _is_dictionary(format: str, request: FillRequest) -> bool:
    return is_plainly_dictionary(request.file) and format_of(request.file) == format


def _is_table_of_entries(request: FillRequest) -> bool:
    if is_plainly_dictionary(request.file):
        return True
    try:
        if request.text_format not in ("columns", "sentences", "tokenised", "text"):
            return False
    except ReadError:  # a dictionary's rows may make no sense as a text
        if root_tag(request.file) or standard_format.detect(request.file):
            raise
    return is_word_list(request.file, request.tag_column)


TEXTS = {
    "flex": flex.fill,
    "elan": elan.fill,
    "toolbox": toolbox.fill,
    "columns": tables.fill_words,
    "sentences": tables.fill_sentences,
}
DICTIONARIES = {"lift": "lift", "toolbox": "mdf", "table": "dictionary"}  # by `Dictionary.format`
FILLERS = {
    # Dictionaries come first, since a table of them would pass for a text.
    "lift": Filler("LIFT dictionary", partial(_is_dictionary, "lift"), dictionaries.fill_lift),
    "mdf": Filler(
        "Toolbox dictionary", partial(_is_dictionary, "toolbox"), dictionaries.fill_toolbox
    ),
    "dictionary": Filler("Dictionary in a table", _is_table_of_entries, dictionaries.fill_table),
    **{n: Filler(FORMATS[n].title, partial(_is_read_as, n), fill) for n, fill in TEXTS.items()},
}


def filler_for(request: FillRequest, format: str | None) -> Filler:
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
