"""A dictionary's table as rows of cells: its separator, its header and its columns."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import NO_COLUMN, split_at_spaces
from posmi_core.corpus.formats.table import (
    HEADER_DEPTH,
    SEPARATORS,
    Table,
    is_comment,
    splitter,
    survey,
)
from posmi_core.support.errors import ChoiceError, ReadError, quote

# Headers, as `_key` writes them; the likeliest first.
DICTIONARY_HEADERS = tuple(
    """headword lexeme lexemeform lx lexicalunit lexicalentry vedette lexema stichwort""".split()
)
CITATION_HEADERS = ("citationform", "lexicalcitationform", "lc")
HEADWORD_HEADERS = (
    *DICTIONARY_HEADERS,
    *"word form token wordform words tokens lemma entry vernacular".split(),
    *CITATION_HEADERS,
    *"text mot lemme palabra palavra lema entrada wort woord ord kata слово".split(),
)
CLASS_HEADERS = tuple(
    """upos pos postag partofspeech partsofspeech goldtag tag wordclass tags xpos ps lexicalcategory
    grammaticalcategory grammaticalinfo graminfo grammaticalclass lexicalclass wordtype wordcategory
    class classes category label categoriagramatical classegramatical categoriegrammaticale
    partiedudiscours categoria categorie classe clase wortart woordsoort ordklass ordklasse
    kelaskata частьречи""".split()
)
GLOSS_HEADERS = ("definition", "meaning", "gloss")
MORPH_TYPE_HEADERS = ("morphtype", "morphemetype")
VARIANT_HEADERS = ("variant", "variants", "variantform", "variantforms", "dialectalvariant", "va")
SAMPLE_ROWS = 1_000
UNCLOSED = "a quotation mark opens a cell here, and nothing closes it."


class Row(NamedTuple):
    cells: list[str]
    line: int
    last_line: int  # a quoted cell may hold line ends

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    file: InputFile
    separator: str
    quoted: bool = True
    header: Row | None = None
    headword: int = 0
    word_class: int | None = None  # with no header, all that follow the headword unless it is set
    class_was_chosen: bool = False

    def all_rows(self) -> Iterator[Row]:
        lines, separator = self.file.lines(), self.separator
        if separator == " ":
            yield from (Row(split_at_spaces(line), at, at) for at, line in lines)
            return
        if not self.quoted:
            yield from (Row(line.split(separator), at, at) for at, line in lines)
            return
        taken, done = list[str](), 0

        def texts() -> Iterator[str]:
            for _, line in lines:
                taken.append("\n" if not taken and is_comment(line, separator) else line + "\n")
                yield taken[-1]

        try:
            for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True):
                if len(taken) > 1:  # then a stray quotation mark may have swallowed other rows
                    next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
                yield Row(cells, done + 1, done := done + len(taken))
                taken.clear()
        except csv.Error:
            raise self.file.error(done + 1, UNCLOSED) from None

    def rows(self) -> Iterator[Row]:
        """Those below any header that have something in them."""
        header = self.header
        for row in self.all_rows():
            if header and (row.line <= header.line or row.cells == header.cells):
                continue
            if not header and "\n" in row.cell(self.headword):
                raise self.file.error(row.line, UNCLOSED)
            line = self.separator.join(row.cells)
            if any(map(str.strip, row.cells)) and not is_comment(line, self.separator):
                yield row

    def column(self, names: Sequence[str]) -> int | None:
        return _column(self.header, names) if self.header else None

    def class_columns(self) -> list[int]:
        """`POS 2` goes with `POS` or `POS 1`, unless the user has chosen a column."""
        if self.word_class is None or not self.header or self.class_was_chosen:
            return [] if self.word_class is None else [self.word_class]
        names = [cell.strip().casefold().rstrip("0123456789 _") for cell in self.header.cells]
        return [at for at, name in enumerate(names) if name == names[self.word_class]]

    def samples(self) -> dict[str, str]:
        """A few values of each column, by its header or its number."""
        rows = list(islice(self.rows(), 50))
        width = max(len(row.cells) for row in [*rows, self.header or Row([], 0, 0)])
        return {
            self.name_of(at): ", ".join([*dict.fromkeys(filter(None, cells))][:5])
            for at in range(min(width, 100))
            if any(cells := [row.cell(at)[:40] for row in rows])
        }

    def name_of(self, column: int) -> str:
        return (self.header and self.header.cell(column)) or str(column + 1)

    def table(self) -> Table:
        """For writing the file again."""
        header, split = self.header or Row([], 0, 0), splitter(self.separator, self.quoted)
        names, quoted = tuple(map(str.strip, header.cells)), self.quoted and self.separator != " "
        return Table(self.separator, split, max(2, len(names)), [], names, header.line, (), quoted)

    def choice(self, cause: str) -> ChoiceError:
        return ChoiceError(self.file.name, None, cause, self.samples())


def _key(cell: str) -> str:
    """Its letters in lower case, without accents or a remark such as `(en)`."""
    bare = re.sub(r"\s*[(\[].*", "", cell[:100], flags=re.DOTALL)
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", bare.casefold())))


def _column(header: Row, names: Sequence[str]) -> int | None:
    keys = [_key(cell) for cell in header.cells]
    return next((keys.index(name) for name in names if name in keys), None)


def _asked_column(header: Row | None, asked: str) -> int | None:
    if asked.isdecimal():
        return int(asked) - 1 if 0 < int(asked[:9]) < 10_000 else None
    cells = [cell.strip().casefold() for cell in header.cells] if header else []
    if asked.casefold() in cells:
        return cells.index(asked.casefold())
    return _column(header, [_key(asked)]) if header and _key(asked) else None


def _tabs_are_quoted(file: InputFile) -> bool:
    """A list of words has no quoting, and `"` may be one. A spreadsheet quotes whole cells."""
    reader = csv.reader((line + "\n" for _, line in file.lines()), delimiter="\t", strict=True)
    try:
        return not any("\t" in cell for cells in reader for cell in cells)
    except csv.Error:
        return False


def _grid(file: InputFile, separator: str) -> Grid:
    return Grid(file, separator, separator != "\t" or _tabs_are_quoted(file))


def _sample(grid: Grid) -> list[Row]:
    rows = list[Row]()
    with suppress(ReadError):  # which comes again if this is the separator
        rows.extend(islice((row for row in grid.all_rows() if any(row.cells)), SAMPLE_ROWS))
    return rows


def _with_header(file: InputFile, headwords: Sequence[str], classes: Sequence[str]) -> Grid | None:
    """A row that names both columns; or else one, if its cells do not come again below it."""
    present = [s for s in SEPARATORS if any(s in line for _, line in file.sample)]
    sampled = [(grid := _grid(file, separator), _sample(grid)) for separator in present]
    for both in (True, False):
        for grid, rows in sampled:
            for depth, row in enumerate(rows[:HEADER_DEPTH]):
                named = sum(_column(row, names) is not None for names in (headwords, classes))
                width, below = len(row.cells), rows[depth + 1 :]
                titled = all(sum(map(bool, above.cells)) < min(width, 3) for above in rows[:depth])
                fits = 2 * sum(len(other.cells) == width for other in below) > len(below)
                if width < 2 or (grid.separator == " " and not (both and fits)):
                    continue
                if named == 2 and (titled or depth < 4):
                    return replace(grid, header=row)
                recurs = (r.cell(at) == c != "" for r in below for at, c in enumerate(row.cells))
                tagged = width == 2 and row.cell(0).islower() and not row.cell(1).islower()
                if named and not both and titled and fits and not tagged and not any(recurs):
                    return replace(grid, header=row)
    return None


def has_dictionary_header(file: InputFile) -> bool:
    """Whether it has a header that a table of tokens would not have."""
    grid = _with_header(file, HEADWORD_HEADERS, CLASS_HEADERS)
    return grid is not None and grid.column(DICTIONARY_HEADERS) is not None


def has_header(file: InputFile) -> bool:
    return _with_header(file, HEADWORD_HEADERS, CLASS_HEADERS) is not None


def grid_of(file: InputFile, tag_column: str | None) -> Grid:
    word_column, header = file.layout.word_column, file.layout.header
    named = [[_key(c)] if c and _key(c) else [] for c in (word_column, tag_column)]
    headwords, classes = (*named[0], *HEADWORD_HEADERS), (*named[1], *CLASS_HEADERS)
    grid = None if header is False else _with_header(file, headwords, classes)
    if grid is None:
        table = survey(file)
        tabbed = any("\t" in line for _, line in file.sample)
        grid = _grid(file, table.separator if table.width > 1 else "\t" if tabbed else " ")
        first = next(grid.rows(), None)
        alone = first and table.width == 1 and _column(first, DICTIONARY_HEADERS) == 0
        if header or (header is None and alone):
            grid = replace(_grid(file, ",") if table.width == 1 else grid, header=first)
    grid = replace(grid, headword=_chosen(grid, word_column, HEADWORD_HEADERS) or 0)
    if grid.header and not word_column and grid.column(HEADWORD_HEADERS) is None:
        others = set(range(len(grid.header.cells))) - {_chosen(grid, tag_column, CLASS_HEADERS)}
        pair = header and len(grid.header.cells) == 2
        if (len(others) > 1 and not pair) or min(others, default=-1) == grid.column(GLOSS_HEADERS):
            raise grid.choice(
                "it is unclear which column has the headwords. Set the word column "
                "(--word-column) to one of these, or give it the header Headword:"
            )
        grid = replace(grid, headword=min(others))
    word_class = None if tag_column == NO_COLUMN else _chosen(grid, tag_column, CLASS_HEADERS)
    if header and grid.header and len(grid.header.cells) == 2 and not tag_column:
        word_class = 1 - grid.headword
    return replace(grid, word_class=word_class, class_was_chosen=bool(tag_column))


def _chosen(grid: Grid, asked: str | None, usual: Sequence[str]) -> int | None:
    if asked in (None, NO_COLUMN):
        return grid.column(usual)
    column = _asked_column(grid.header, asked)
    width = max((len(row.cells) for row in _sample(grid)), default=0)
    if column is None or column >= width:
        raise grid.choice(f"there is no column {quote(asked)}. Choose from:")
    return column
