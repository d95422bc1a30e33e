"""The table of the files that can be filled, and how they are recognised."""

from posmi_core.corpus.dictionaries import format_of, is_plainly_dictionary
from posmi_core.corpus.dictionaries.tables import is_word_list
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import FORMATS, detect, standard_format
from posmi_core.corpus.formats.xml_files import root_tag
from posmi_core.exports.filling import dictionaries, elan, flex, tables, toolbox
from posmi_core.exports.filling.filler import Filler, FillRequest
from posmi_core.support.errors import PosmiError, ReadError, quote

FILLERS = {
    "lift": Filler("LIFT dictionary", dictionaries.fill_lift),
    "mdf": Filler("Toolbox dictionary", dictionaries.fill_toolbox),
    "dictionary": Filler("Dictionary in a table", dictionaries.fill_table),
    "flex": Filler(FORMATS["flex"].title, flex.fill),
    "elan": Filler(FORMATS["elan"].title, elan.fill),
    "toolbox": Filler(FORMATS["toolbox"].title, toolbox.fill),
    "columns": Filler(FORMATS["columns"].title, tables.fill_words),
    "sentences": Filler(FORMATS["sentences"].title, tables.fill_sentences),
}
DICTIONARIES = {"lift": "lift", "toolbox": "mdf", "table": "dictionary"}  # by `Dictionary.format`
LIKE_A_WORD_LIST = ("columns", "sentences", "tokenised", "text")  # what one may be taken for


def filler_for(request: FillRequest, format: str | None) -> Filler:
    """The filler of the format that the user named, or else of the one that the file has."""
    key = _recognised(request.file, request.tag_column) if format is None else format.lower()
    if key in FILLERS:
        return FILLERS[key]
    if format is not None:
        choices = ", ".join(FILLERS)
        raise PosmiError(f"posmi fills no format {quote(format)}. Choose from {choices}.")
    raise request.file.error(
        None,
        f"read as {FORMATS[key].title}, it has no place for classes. posmi fills "
        "tables, dictionaries, and the texts of FLEx, ELAN and Toolbox. Tag it instead.",
    )


def _recognised(file: InputFile, tag_column: str | None) -> str:
    """A file's key in FILLERS or FORMATS. Dictionaries come first, since they pass for texts."""
    if is_plainly_dictionary(file):
        return DICTIONARIES[format_of(file)]
    try:
        format = detect(file, tag_column)
    except ReadError:  # a dictionary's rows may make no sense as a text
        if root_tag(file) or standard_format.detect(file) or not is_word_list(file, tag_column):
            raise
        return "dictionary"
    return "dictionary" if format in LIKE_A_WORD_LIST and is_word_list(file, tag_column) else format
