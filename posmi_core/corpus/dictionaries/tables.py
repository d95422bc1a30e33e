"""Dictionaries in tables: CSV, TSV, a workbook's sheet, CLDF entries, or a plain list."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from posmi_core.corpus.dictionaries.entries import (
    Dictionary,
    Entry,
    kind_of,
    listed_classes,
    tidied,
)
from posmi_core.corpus.files import InputFile, split_at_spaces
from posmi_core.corpus.formats.reader import NO_COLUMN
from posmi_core.corpus.formats.tiers import names_a_language
from posmi_core.corpus.tables import Table, names, read_table
from posmi_core.corpus.tables.dialects import UNCLOSED, Dialect
from posmi_core.corpus.tables.table import cell_of
from posmi_core.support.errors import ReadError, quote

MORPH_TYPE_HEADERS = ("morphtype", "morphemetype")
VARIANT_HEADERS = ("variant", "variants", "variantform", "variantforms", "dialectalvariant", "va")
IN_A_LIST = re.compile(r"(?<=\w)(?:; ?|, )(?=\w)")
MANY_CLASSES = 30


class EntryRows:
    """A table of entries, and what each of its columns holds."""

    def __init__(self, file: InputFile, tag_column: str | None) -> None:
        table = read_table(file, tag_column)
        if table.width == 1 and not table.header and not any("\t" in x for _, x in file.sample):
            table = Table.of(file, Dialect(" "))  # whose rows may have any number of classes
        self.table, self._asked = table, tag_column
        self._is_stated_pair = bool(file.layout.header) and len(table.header) == 2
        self.word_class = self._column(tag_column, names.TAG_HEADERS)
        self.headword = self._headword_column()
        if self._is_stated_pair and not tag_column:
            self.word_class = None if self.gloss is not None else 1 - self.headword

    def _column(self, asked: str | None, usual: Sequence[str]) -> int | None:
        if asked in (None, NO_COLUMN):
            return None if asked else self.table.column(usual)
        if (column := self.table.named(asked)) is None:
            raise self.table.choice(f"there is no column {quote(asked)}. Choose from:")
        return column

    def _headword_column(self) -> int:
        table = self.table
        column = self._column(table.file.layout.word_column, names.HEADWORD_HEADERS)
        if column is not None or not table.header:
            return column or 0
        others = [at for at in range(table.width) if at != self.word_class]
        is_clear = len(others) == 1 or self._is_stated_pair
        if not is_clear or others[0] == table.column(names.GLOSS_HEADERS):
            raise table.choice(
                "it is unclear which column has the headwords. Set the word column "
                "(--word-column) to one of these, or give it the header Headword:"
            )
        return others[0]

    @property
    def gloss(self) -> int | None:
        """The column of the meanings. It may be called after their language."""
        table = self.table
        by_language = (at for at, name in enumerate(table.header) if names_a_language(name))
        found = (table.column(names.GLOSS_HEADERS + names.TRANSLATION_HEADERS), *by_language)
        return next((at for at in found if at not in (None, self.headword, self.word_class)), None)

    @property
    def class_columns(self) -> list[int]:
        """`POS 2` goes with `POS` or `POS 1`, unless the user has chosen a column."""
        if self.word_class is None or not self.table.header or self._asked:
            return [] if self.word_class is None else [self.word_class]
        stems = [name.casefold().rstrip("0123456789 _") for name in self.table.header]
        return [at for at, stem in enumerate(stems) if stem == stems[self.word_class]]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the rows that are not empty, with their lines."""
        for line, row in self.table.rows(self.headword):
            if "\n" in cell_of(row, self.headword):
                raise self.table.file.error(line, UNCLOSED)
            if any(row):
                yield line, row

    def entries(self, senses: Mapping[str, list[str]] | None = None) -> Iterator[Entry]:
        """Yield the entries. senses: the meanings that another table gives, by entry id."""
        return self._named_entries(senses or {}) if self.table.header else self._listed_entries()

    def _named_entries(self, senses: Mapping[str, list[str]]) -> Iterator[Entry]:
        """A row with a class and no headword is another sense of the entry above it."""
        usual = (names.CITATION_HEADERS, VARIANT_HEADERS, MORPH_TYPE_HEADERS, ["id"])
        columns = (self.headword, *map(self.table.column, usual), self.gloss)
        class_columns, headword = self.class_columns, ""
        for line, row in self.rows():
            written, citation, variants, morph_type, id, gloss = (cell_of(row, c) for c in columns)
            written = tidied(written or citation)
            classes = [row[column] for column in class_columns if row[column]]
            if (headword := written or headword) and (written or classes):
                if any(map(str.isalnum, headword)):  # a mark may have a mark as its class
                    classes = [name for cell in classes for name in listed_classes(cell)]
                others, glosses = re.split("[;,]", variants), [gloss, *senses.get(id, ())]
                yield Entry.of([headword, citation], classes, line, others, morph_type, glosses)

    def _listed_entries(self) -> Iterator[Entry]:
        """Without a header, any mark may be a tag, and a row may have several."""
        file = self.table.file
        for line, row in self.rows():
            if not (headword := tidied(cell_of(row, self.headword))):
                raise file.error(
                    line, f"expected a word and a tag but found {self.table.shown(row)}."
                )
            cells = [cell_of(row, self.word_class)] if self._asked else row[self.headword + 1 :]
            tags = [
                tag for cell in cells for part in IN_A_LIST.split(cell) if (tag := tidied(part))
            ]
            parts = " ".join(tags).split()
            if parts and parts[-1].isdecimal() and not parts[0].isdecimal():
                raise file.error(
                    line,
                    f"{quote(parts[-1])} may be a tag or a count. Remove it, or add a header line "
                    "that names the columns word and tag.",
                )
            yield Entry(headword, tuple(dict.fromkeys(tags)), line, kind_of(headword))

    def notes(self) -> list[str]:
        table = self.table
        if not table.header or (table.width == 2 and self.word_class is not None):
            return []
        note = f"Headwords come from the column {quote(table.name(self.headword))}"
        if self.word_class is None:
            return [
                f"{note}. No column has a header such as Part of Speech: if one has classes, set "
                f"the tag column (--tag-column) to it. There are {_listed(list(table.previews()))}."
            ]
        return [f"{note}, and classes from {_listed(list(map(table.name, self.class_columns)))}."]


def _listed(headers: list[str]) -> str:
    return ", ".join(map(quote, headers))


def _with_classes_apart(dictionary: Dictionary) -> Dictionary:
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


def read(
    file: InputFile, tag_column: str | None, senses: Mapping[str, list[str]] | None = None
) -> Dictionary:
    rows = EntryRows(file, tag_column)
    dictionary = _with_classes_apart(Dictionary.of(file.name, "table", rows.entries(senses)))
    dictionary = replace(dictionary, notes=(*rows.notes(), *file.warnings))
    if rows.table.header:
        return dictionary.with_one_spelling_of_classes()
    once = sum(count == 1 for count in dictionary.classes.values())
    if tag_column is None and once > max(MANY_CLASSES, 0.3 * len(dictionary.entries)):
        raise rows.table.choice(
            "what follows the words seems not to be classes alone. Add a header with Headword and "
            "Part of Speech, or set the word column (--word-column) and the tag column "
            "(--tag-column) to two of these:"
        )
    return dictionary


def read_word_list(file: InputFile, senses: Mapping[str, list[str]]) -> Dictionary:
    """Read words with their meanings. Where no header names those, they follow the word."""
    rows = EntryRows(file, None)
    table = rows.table
    is_pair = table.width == 2 and rows.word_class is None and rows.gloss is None
    if table.header and not is_pair:
        return read(file, None, senses)
    if table.width > 2 and table.separator != " ":
        raise table.choice(
            "it is unclear which column has the meanings. Add a header with Word and Gloss:"
        )
    entries = (
        Entry.of([row.pop(rows.headword)], (), line, glosses=[" ".join(row)])
        for line, row in rows.rows()
        if row[rows.headword]
    )
    return Dictionary.of(file.name, "table", entries)


def is_word_list(file: InputFile, tag_column: str | None) -> bool:
    """Whether a table has words in no sentences: few twice, and none of them punctuation."""
    try:
        rows = EntryRows(file, tag_column)
    except ReadError:
        return False
    table = rows.table
    words = [word.casefold() for word in table.cells(rows.headword)]
    ends = (
        line + "".join(row).count("\n")
        for line, row in zip(table.sample_lines, table.sample, strict=True)
    )
    gaps = sum(start - end > 1 for end, start in zip(ends, table.sample_lines[1:], strict=False))
    marks = sum(not any(map(str.isalpha, word)) for word in words)
    if (
        len(words) < 3
        or (table.separator == " " and not table.header and any(row[2:] for row in table.sample))
        or table.column(names.SENTENCE_HEADERS + names.DOCUMENT_HEADERS) is not None
        or 50 * max(gaps, marks) > len(words)
        or 3 * sum(" " in word for word in words) > len(words)
    ):
        return False
    classed = {bool(cell_of(row, rows.word_class)) for row in table.sample}
    in_order = sum(a <= b for a, b in pairwise(words)) >= 0.9 * max(len(words) - 1, 5)
    likely = len(words) >= 30 or len(classed) > 1 or rows.gloss is not None
    return in_order or (likely and len(set(words)) >= 0.85 * len(words))
