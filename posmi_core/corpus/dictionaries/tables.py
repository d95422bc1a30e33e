"""Dictionaries in tables: CSV, TSV, a workbook's sheet, CLDF entries, or a plain list."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from posmi_core.corpus.dictionaries.entries import (
    Dictionary,
    Entry,
    kind_of,
    listed_classes,
    tidied,
)
from posmi_core.corpus.dictionaries.grid import (
    CITATION_HEADERS,
    GLOSS_HEADERS,
    MORPH_TYPE_HEADERS,
    SAMPLE_ROWS,
    VARIANT_HEADERS,
    Grid,
    Row,
    grid_of,
)
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import NO_COLUMN, split_at_spaces
from posmi_core.corpus.formats.table import SENTENCE_HEADERS
from posmi_core.support.errors import ReadError, quote

IN_A_LIST = re.compile(r"(?<=\w)(?:; ?|, )(?=\w)")
MANY_CLASSES = 30


def entry_rows(grid: Grid, classed: bool = True) -> Iterator[tuple[Entry, Row]]:
    """A row with a class and no headword is another sense of the entry above it."""
    citation, variants = grid.column(CITATION_HEADERS), grid.column(VARIANT_HEADERS)
    morph_type, columns, above = grid.column(MORPH_TYPE_HEADERS), grid.class_columns(), ""
    for row in grid.rows():
        written = tidied(row.cell(grid.headword) or row.cell(citation))
        if not grid.header:
            if not written:
                shown = quote(grid.separator.join(row.cells))
                raise grid.file.error(row.line, f"expected a word and a tag but found {shown}.")
            tags = _listed_tags(grid, row) if classed else ()
            yield Entry(written, tags, row.line, kind_of(written)), row
            continue
        classes = list(filter(None, map(row.cell, columns)))
        if above := written or above:
            if any(map(str.isalnum, above)):  # a mark may have a mark as its class
                classes = [name for cell in classes for name in listed_classes(cell)]
            if written or classes:
                forms, others = [above, row.cell(citation)], re.split("[;,]", row.cell(variants))
                yield Entry.of(forms, classes, row.line, others, row.cell(morph_type)), row


def _listed_tags(grid: Grid, row: Row) -> tuple[str, ...]:
    """Without a header, any mark may be a tag, and a row may have several."""
    cells = row.cells[grid.headword + 1 :]
    if grid.word_class is not None:
        cells = [row.cell(grid.word_class)]
    tags = [tag for cell in cells for part in IN_A_LIST.split(cell) if (tag := tidied(part))]
    if tags and (last := tags[-1].split()[-1]).isdecimal() and not tags[0].split()[0].isdecimal():
        raise grid.file.error(
            row.line,
            f"{quote(last)} may be a tag or a count. Remove it, or add a header line that "
            "names the columns word and tag.",
        )
    return tuple(dict.fromkeys(tags))


def _parted(dictionary: Dictionary) -> Dictionary:
    """`N V` is two classes, as is `noun verb` if each is found alone. `proper noun` is one."""
    alone, parts = dictionary.classes, {}
    for name in alone:
        for split in (split_at_spaces(name), name.split("|"), re.split(" (?:&|or|and) ", name)):
            if len(split) > 1 and (
                all(part in alone for part in split) or (" " in name and _are_tags(split))
            ):
                parts[name] = split
    if not parts:
        return dictionary
    entries = (
        replace(e, classes=tuple(dict.fromkeys(p for c in e.classes for p in parts.get(c, [c]))))
        for e in dictionary.entries
    )
    return replace(dictionary, entries=tuple(entries))


def _are_tags(parts: list[str]) -> bool:
    return all(part == part.upper() and (len(part) <= 6 or not part.isalpha()) for part in parts)


def read(file: InputFile, tag_column: str | None) -> Dictionary:
    grid = grid_of(file, tag_column)
    entries = (entry for entry, _ in entry_rows(grid, tag_column != NO_COLUMN))
    dictionary = _parted(Dictionary.of(file.name, "table", entries, _notes(grid)))
    if grid.header:
        return dictionary.with_one_spelling_of_classes()
    once = sum(count == 1 for count in dictionary.classes.values())
    if tag_column is None and once > max(MANY_CLASSES, 0.3 * len(dictionary.entries)):
        raise grid.choice(
            "what follows the words seems not to be classes alone. Add a header with Headword and "
            "Part of Speech, or set the word column (--word-column) and the tag column "
            "(--tag-column) to two of these:"
        )
    return dictionary


def _notes(grid: Grid) -> list[str]:
    if not grid.header or (len(grid.header.cells) == 2 and grid.word_class is not None):
        return []
    note = f"Headwords come from the column {quote(grid.name_of(grid.headword))}"
    if grid.word_class is None:
        return [
            f"{note}. No column has a header such as Part of Speech: if one has classes, set the "
            f"tag column (--tag-column) to it. There are {', '.join(map(quote, grid.samples()))}."
        ]
    names = (quote(grid.name_of(column)) for column in grid.class_columns())
    return [f"{note}, and classes from {', '.join(names)}."]


def is_word_list(file: InputFile, tag_column: str | None) -> bool:
    """Whether a table has words in no sentences: few twice, and none of them punctuation."""
    try:
        grid = grid_of(file, tag_column)
        rows = list(islice(grid.rows(), SAMPLE_ROWS))
    except ReadError:
        return False
    words = [word for row in rows if (word := row.cell(grid.headword).casefold())]
    gaps = sum(after.line - before.last_line > 1 for before, after in pairwise(rows))
    marks = sum(not any(map(str.isalpha, word)) for word in words)
    if (
        len(words) < 3
        or (grid.separator == " " and not grid.header and any(row.cells[2:] for row in rows))
        or grid.column((*SENTENCE_HEADERS, "docid")) is not None
        or 50 * max(gaps, marks) > len(words)
        or 3 * sum(" " in word for word in words) > len(words)
    ):
        return False
    classed = {bool(row.cell(grid.word_class)) for row in rows}
    in_order = sum(a <= b for a, b in pairwise(words)) >= 0.9 * max(len(words) - 1, 5)
    likely = len(words) >= 30 or len(classed) > 1 or grid.column(GLOSS_HEADERS) is not None
    return in_order or (likely and len(set(words)) >= 0.85 * len(words))
