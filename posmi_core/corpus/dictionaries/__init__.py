"""A user's own dictionary: LIFT, Toolbox, CLDF entries, or a table."""

from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from posmi_core.corpus.containers import Unpacker
from posmi_core.corpus.dictionaries import cldf, lift, tables, toolbox
from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.files import FileLayout, FileLike, InputFile, column_key
from posmi_core.corpus.formats import standard_format
from posmi_core.corpus.formats.xml_files import root_tag
from posmi_core.corpus.tables import FrameFile, read_table
from posmi_core.corpus.tables.names import DICTIONARY_HEADERS, HEADWORD_HEADERS
from posmi_core.support.errors import quote

NO_LAYOUT = FileLayout()


def format_of(file: InputFile) -> str:
    """Return a dictionary's format: lift, toolbox or table. Other XML is refused."""
    if (root := root_tag(file)) == "lift":
        return "lift"
    if root and "\t" not in file.sample[0][1]:
        raise file.error(None, f"this XML is {quote(root)}, and not a LIFT dictionary.")
    return "toolbox" if toolbox.detect(file) or standard_format.detect(file) else "table"


def is_plainly_dictionary(file: InputFile) -> bool:
    """Whether its format or its header is one that no text has."""
    if root := root_tag(file):
        return root == "lift"
    return toolbox.detect(file) or read_table(file).column(DICTIONARY_HEADERS) is not None


def is_dictionary(source: FileLike, encoding: str = "utf-8") -> bool:
    """Whether a file is plainly a dictionary. A table of words and tags may be a text."""
    files = list(Unpacker(encoding, all_sheets=True).files(source))
    if any(map(cldf.is_metadata, files)):
        return any("#EntryTable" in "".join(f.blocks()) for f in files if cldf.is_metadata(f))
    return any(map(is_plainly_dictionary, _likeliest(files)))


def _likeliest(files: list[InputFile]) -> list[InputFile]:
    """Pick the dictionary from an export's folder, which has recordings and other tables too."""
    for ending in (".lift", "entries.csv"):
        if found := [file for file in files if file.name.lower().endswith(ending)]:
            return found
    return files


class DictionaryFiles(NamedTuple):
    files: list[InputFile]  # or sheets, that hold the entries
    tag_column: str | None  # or marker, of their classes
    senses: dict[str, list[str]]  # the meanings that a CLDF dataset keeps apart, by entry

    def read(self, as_word_list: bool = False) -> Dictionary:
        parts = [self._read(file, as_word_list) for file in self.files]
        entries = (entry for part in parts for entry in part.entries)
        notes = dict.fromkeys(note for part in parts for note in part.notes)
        dictionary = Dictionary.of(parts[0].file, parts[0].format, entries, list(notes))
        if not dictionary.entries:
            raise dictionary.error("this dictionary has no entries.")
        return replace(dictionary, gloss_language=parts[0].gloss_language).with_small_letters()

    def _read(self, file: InputFile, as_word_list: bool) -> Dictionary:
        if (format := format_of(file)) == "lift":
            return lift.read(file)
        if format == "toolbox":
            return toolbox.read(file, self.tag_column)
        if as_word_list:
            return tables.read_word_list(file, self.senses)
        return tables.read(file, self.tag_column, self.senses)


def dictionary_files(
    source: FileLike | FrameFile, encoding: str, layout: FileLayout, tag_column: str | None
) -> DictionaryFiles:
    """Find a dictionary's entries in a file, a workbook, a folder or an archive."""
    unpacker = Unpacker(encoding, all_sheets=True)
    files = list[InputFile]([source] if isinstance(source, FrameFile) else unpacker.files(source))
    wanted = _likeliest(files)
    if metadata := next(filter(cldf.is_metadata, files), None):
        table = cldf.entry_table(metadata)
        name = PurePath(table.url).name
        if len(files) == 1 and isinstance(metadata.source, Path):
            beside = filter(Path.is_file, map(metadata.source.with_name, (name, cldf.SENSES)))
            files = [file for path in beside for file in unpacker.files(path)]
        if not (wanted := [file for file in files if PurePath(file.name).name == name]):
            raise metadata.error(None, f"its entries are in {quote(name)}. Give that file.")
        layout = replace(layout, word_column=layout.word_column or table.headword)
        tag_column = tag_column or table.word_class
    if len(wanted) > 1:
        plain = list(filter(is_plainly_dictionary, wanted))
        wanted = plain or list(filter(_names_headwords, wanted)) or wanted[:1]
    for file in wanted:
        file.layout = layout
    return DictionaryFiles(wanted, tag_column, cldf.read_senses(files))


def _names_headwords(file: InputFile) -> bool:
    return read_table(file).column(HEADWORD_HEADERS) is not None


def read_entries(
    source: FileLike | FrameFile,
    encoding: str = "utf-8",
    layout: FileLayout = NO_LAYOUT,
    tag_column: str | None = None,
) -> Dictionary:
    """Read a dictionary. layout and tag_column say where its headwords and classes are."""
    return dictionary_files(source, encoding, layout, tag_column).read()


def entries_as_asked(
    source: FileLike | FrameFile,
    encoding: str = "utf-8",
    word_column: str | int | None = None,
    header: bool | None = None,
    tag_column: str | int | None = None,
) -> Dictionary:
    """Read a dictionary, with the arguments that `read_corpus` has."""
    layout = FileLayout.of(None, word_column, header)
    return read_entries(source, encoding, layout, column_key(tag_column))
