"""Finds a corpus's header row, also where posmi knows few of its names, or none."""

import re
from dataclasses import replace

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.table import (
    HEADER_DEPTH,
    SENTENCE_HEADERS,
    TAG_HEADERS,
    WORD_HEADERS,
    Table,
    header_key,
    parsings,
    survey,
)

CLDF_TEXT = "primarytext"
TEXT_HEADERS = (
    CLDF_TEXT,
    "text",
    "sentence",
    "sentences",
    "sentencetext",
    "utterance",
    "transcription",
    "transcript",
    "vernacular",
    "example",
    "phrase",
    "sent",
)
TRANSLATION_HEADERS = ("translatedtext", "translation", "freetranslation", "ft", "trans")
REFERENCE_HEADERS = ("reference", "ref", "id", "sentenceid", "sentid", "exampleid", "verse")
KNOWN = {*WORD_HEADERS, *TAG_HEADERS, *SENTENCE_HEADERS, *TEXT_HEADERS, *TRANSLATION_HEADERS, "id"}
NUMBER = re.compile(r"-?\d[\d.-]*([eE][+-]\d+)?")
ENOUGH_ROWS = 5  # for the first to stand out by its capitals or its length


def is_named_as_table(file: InputFile) -> bool:
    return file.sheet is not None or file.name.lower().endswith((".csv", ".tsv"))


def is_delimited(file: InputFile, table: Table) -> bool:
    """Whether the separator parts cells, and is no mere comma in prose, with a space after it."""
    if table.separator == " " or table.width < 2 or not table.regular:
        return False
    if table.separator == "\t":
        return sum(bool(table.cells(column)) for column in range(table.width)) > 1
    lines = [line for _, line in file.sample if table.separator in line]
    tight = sum(line.partition(table.separator)[2][:1] not in " " for line in lines)
    even = sum(len(row) == table.width for row in table.rows) >= 0.9 * len(table.rows) - 2
    return even and (is_named_as_table(file) or (len(table.rows) > 2 and tight > 0.9 * len(lines)))


def share_of_phrases(cells: list[str]) -> float:
    return sum(" " in cell for cell in cells) / max(1, len(cells))


def are_numbers(cells: list[str]) -> bool:
    """But for a few, such as a spreadsheet's n/a."""
    return 4 * sum(NUMBER.fullmatch(cell) is not None for cell in cells) >= 3 * len(cells)


def headed(file: InputFile, tag_column: str | None = None) -> Table:
    """As `survey`, but the header may be known by the user's word for it, or by its looks."""
    table, layout = survey(file), file.layout
    if table.header or layout.header is False:
        return table
    asked = {x.lower() for x in (layout.word_column, tag_column) if x and not x.isdecimal()}
    if lone := _lone_column(file, table, asked):
        return lone
    tables = [own for own in parsings(file) if own.separator != " " or table.separator == " "]
    for own in tables:
        for depth, row in enumerate(own.rows[:HEADER_DEPTH]):
            if len(row) > 1 and (asked - {"none"}) & {cell.lower() for cell in row}:
                return own.headed_by(depth)
    for own in tables:
        found = _below_titles(own)
        if found and found.rows and _is_header(file, found):
            return found
    return (_below_titles(table) or table) if layout.header else table


def _below_titles(table: Table) -> Table | None:
    """Under its first row with several cells."""
    for depth, row in enumerate(table.rows[:HEADER_DEPTH]):
        if sum(map(bool, row)) > 1 or len(row) == table.width == 1:
            return table.headed_by(depth)
    return None


def _lone_column(file: InputFile, table: Table, asked: set[str]) -> Table | None:
    """A table of one column has no separator, whatever commas its sentences hold."""
    number, first = file.sample[0]
    name = first.strip().strip('"')
    known = name.lower() in (*WORD_HEADERS, *TEXT_HEADERS) and is_named_as_table(file)
    stated = file.layout.header and not any(mark in name for mark in "\t,;| ")
    if not (known or stated or name.lower() in asked):
        return None

    def split(line: str) -> list[str]:
        line = line.strip()
        quoted = len(line) > 2 and line[0] == line[-1] == '"'
        quoted = quoted and '"' not in line[1:-1].replace('""', "")
        return [line[1:-1].replace('""', '"') if quoted else line]

    rows = {n: split(line) for n, line in file.sample if n > number and line.strip()}
    lone = Table(",", split, 1, list(rows.values()), (name,), number, tuple(rows))
    return replace(lone, quoted=all(x[:1] == '"' or "," not in x for _, x in file.sample))


def _is_header(file: InputFile, table: Table) -> bool:
    header = table.header
    columns = [(name, table.cells(c)) for c, name in enumerate(header) if name]
    if len(columns) < 2 or not table.regular or any(_is_no_name(name) for name, _ in columns):
        return False
    known = [(name, cells) for name, cells in columns if header_key(name) in KNOWN]
    if table.separator == " ":
        return False
    if not is_delimited(file, table) and (not known or any(" " in name for name in header)):
        return False
    if not known and _is_tagged_word(columns):
        return False
    if any(_stands_out(name, cells) for name, cells in columns):
        return True
    if any(share_of_phrases(cells) > 0.5 for _, cells in known):
        return True
    # “Text” may be a corpus's first word. Then its tag comes again, or is in capitals.
    others = [(name, cells) for name, cells in columns if header_key(name) not in KNOWN]
    tagged = any(name in cells or name.isupper() for name, cells in others)
    return bool(known) and not tagged and len(table.rows) >= ENOUGH_ROWS * (len(known) < 2)


def _is_tagged_word(columns: list[tuple[str, list[str]]]) -> bool:
    """A text's first word may be the only one with a capital, but its tag is like the others."""
    (word, _), (tag, tags) = columns[:2]
    in_capitals = tag.isupper() and not word.isupper() and all(t == t.upper() for t in tags)
    return tag in tags or (in_capitals and any(map(str.isalpha, tags)))


def _is_no_name(cell: str) -> bool:
    return cell.isdecimal() or (cell.endswith((".", "!", "?")) and " " in cell)


def _stands_out(name: str, cells: list[str]) -> bool:
    """Whether a cell is unlike all those below it."""
    if len(cells) < 2 or name in cells or not any(map(str.isalpha, name)):
        return False
    if are_numbers(cells):
        return True
    if len(cells) < ENOUGH_ROWS:
        return False
    if share_of_phrases(cells) > 0.95 and name.isidentifier():
        return True
    if len(set(cells)) > max(20, len(cells) // 3) or not any(map(str.isalpha, cells)):
        return False  # no column of tags
    capitals, small = (all(cell == case(cell) for cell in cells) for case in (str.upper, str.lower))
    return capitals != small and (name != name.upper() if capitals else name.istitle())
