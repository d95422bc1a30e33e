"""A user's own dictionary: LIFT, Toolbox, CLDF entries, or a table."""

from dataclasses import replace
from pathlib import Path, PurePath

from posmi_core.corpus.containers import Unpacker
from posmi_core.corpus.dictionaries import cldf, grid, lift, tables, toolbox
from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.files import FileLike, InputFile, Layout
from posmi_core.corpus.formats import standard_format
from posmi_core.corpus.formats.xml_files import root_tag
from posmi_core.support.errors import quote

NO_LAYOUT = Layout()


def format_of(file: InputFile) -> str:
    """lift, toolbox or table, if it is a dictionary at all."""
    if (root := root_tag(file)) == "lift":
        return "lift"
    if root and "\t" not in file.sample[0][1]:
        raise file.error(None, f"this XML is {quote(root)}, and not a LIFT dictionary.")
    return "toolbox" if toolbox.detect(file) or standard_format.detect(file) else "table"


def shows_itself(file: InputFile) -> bool:
    if root := root_tag(file):
        return root == "lift"
    return toolbox.detect(file) or grid.has_dictionary_header(file)


def is_dictionary(source: FileLike, encoding: str = "utf-8") -> bool:
    """Whether it plainly is one. A table of words and tags might as well be a text."""
    files = list(Unpacker(encoding, all_sheets=True).files(source))
    if any(map(cldf.is_metadata, files)):
        return any("#EntryTable" in "".join(f.blocks()) for f in files if cldf.is_metadata(f))
    return any(map(shows_itself, _likeliest(files)))


def _likeliest(files: list[InputFile]) -> list[InputFile]:
    """An export's folder has recordings and other tables too, and a workbook other sheets."""
    for ending in (".lift", "entries.csv"):
        if found := [file for file in files if file.name.lower().endswith(ending)]:
            return found
    return files


def dictionary_files(
    source: FileLike, encoding: str, layout: Layout, tag_column: str | None
) -> list[tuple[InputFile, str | None]]:
    """The files or sheets that hold the entries, each with the column or marker of its classes."""
    unpacker = Unpacker(encoding, all_sheets=True)
    files = list(unpacker.files(source))
    if metadata := next(filter(cldf.is_metadata, files), None):
        table = cldf.entry_table(metadata)
        name = PurePath(table.url).name
        if len(files) == 1 and isinstance(metadata.again, Path):
            files = list(unpacker.files(metadata.again.with_name(name)))
        if not (files := [file for file in files if PurePath(file.name).name == name]):
            raise metadata.error(None, f"its entries are in {quote(name)}. Give that file.")
        layout = replace(layout, word_column=layout.word_column or table.headword)
        tag_column = tag_column or table.word_class
    if len(files := _likeliest(files)) > 1:
        plain = list(filter(shows_itself, files))
        files = plain or list(filter(grid.has_header, files)) or files[:1]
    for file in files:
        file.layout = layout
    return [(file, tag_column) for file in files]


def _read(file: InputFile, tag_column: str | None) -> Dictionary:
    format = format_of(file)
    if format == "lift":
        return lift.read(file)
    return toolbox.read(file, tag_column) if format == "toolbox" else tables.read(file, tag_column)


def read_entries(
    source: FileLike,
    encoding: str = "utf-8",
    layout: Layout = NO_LAYOUT,
    tag_column: str | None = None,
) -> Dictionary:
    """layout and tag_column: where headwords and classes are, if their names are unusual."""
    files = dictionary_files(source, encoding, layout, tag_column)
    parts = [_read(*file) for file in files]
    entries = (entry for part in parts for entry in part.entries)
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    dictionary = Dictionary.of(parts[0].file, parts[0].format, entries, list(notes))
    if not dictionary.entries:
        raise dictionary.error("this dictionary has no entries.")
    return dictionary.with_small_letters()


def entries_as_asked(
    source: FileLike,
    encoding: str = "utf-8",
    word_column: str | int | None = None,
    header: bool | None = None,
    tag_column: str | int | None = None,
) -> Dictionary:
    """The same, with the arguments of `read_corpus`."""
    column = None if tag_column is None else str(tag_column).strip().lower()
    return read_entries(source, encoding, Layout.of(None, word_column, header), column)
