"""Finds a table's separator and its header, also where posmi knows few of its names, or none."""

from collections.abc import Iterable

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.tables import names
from posmi_core.corpus.tables.dialects import Dialect
from posmi_core.corpus.tables.frames import FrameFile
from posmi_core.corpus.tables.names import header_key
from posmi_core.corpus.tables.table import Table, are_numbers, candidate_tables, share_of_phrases

HEADER_DEPTH = 12  # how many lines of title may stand above a header
WIDEST_SPACED = 12  # columns under a header that only spaces separate
ENOUGH_ROWS = 5  # for the first to stand out by its capitals or its length
BESIDE_WORDS = {*names.TAG_HEADERS, *names.SENTENCE_HEADERS}
KNOWN = {*names.HEADWORD_HEADERS, *names.TEXT_HEADERS, *BESIDE_WORDS, "id"}
KNOWN |= {*names.TRANSLATION_HEADERS, *names.GLOSS_HEADERS}


def read_table(file: InputFile, tag_column: str | None = None) -> Table:
    """Return a file as a table, or as a single column if no separator fits.

    Its header is a row with known names, or with a column that the user has named, or else one that
    looks unlike the rows below it. The file's layout may state whether there is one.
    """
    if isinstance(file, FrameFile):
        return Table.of(file, Dialect(",", True))
    stated, candidates = file.layout.header, list[Table]()
    for table in candidate_tables(file):
        if stated is not False and (headed := _under_known_header(table)):
            return headed
        candidates.append(table)
        if table.is_tabbed:
            break
    else:
        fitting = [table for table in candidates if table.width > 1 and table.regular]
        fitting.sort(key=lambda table: not table.has_tag_like_column)
        table = fitting[0] if fitting else Table.of(file, Dialect.of(file, "\t"))
    if stated is False:
        return table
    asked = {x.lower() for x in (file.layout.word_column, tag_column) if x and not x.isdecimal()}
    if single := _single_column(table, asked):
        return single
    candidates = [other for other in candidates if other.separator != " " or table.separator == " "]
    for candidate in candidates:
        for depth, row in enumerate(candidate.sample[:HEADER_DEPTH]):
            if len(row) > 1 and (asked - {"none"}) & {cell.lower() for cell in row}:
                return candidate.headed_by(depth)
    for headed in map(_below_titles, candidates):
        if headed and headed.sample and _looks_headed(headed):
            return headed
    return (_below_titles(table) or table) if stated else table


def is_delimited(table: Table) -> bool:
    """Whether the separator parts cells, and is no mere comma in prose, with a space after it."""
    if table.separator == " " or table.width < 2 or not table.regular:
        return False
    if table.separator == "\t":
        return sum(bool(table.cells(column)) for column in range(table.width)) > 1
    rows, lines = table.sample, [line for _, line in table.file.sample if table.separator in line]
    tight = sum(line.partition(table.separator)[2][:1] not in " " for line in lines)
    even = sum(len(row) == table.width for row in rows) >= 0.9 * len(rows) - 2
    return even and (_is_named_as_table(table.file) or (len(rows) > 2 and tight > 0.9 * len(lines)))


def _is_named_as_table(file: InputFile) -> bool:
    return file.sheet is not None or file.name.lower().endswith((".csv", ".tsv"))


def names_its_columns(row: Iterable[str]) -> bool:
    """Whether a row has a known header for the words, and one for their tags or sentences."""
    keys = set(map(header_key, row))
    return not keys.isdisjoint(names.HEADWORD_HEADERS) and not keys.isdisjoint(BESIDE_WORDS)


def _under_known_header(table: Table) -> Table | None:
    for depth, row in enumerate(table.sample[:HEADER_DEPTH]):
        if not names_its_columns(row):
            continue
        # Tagged words above would be lost, so a header may follow only rows unlike its own.
        titled = all(sum(map(bool, above)) != len(row) for above in table.sample[:depth])
        headed = table.headed_by(depth)
        # A line of prose may have “text” and “sentence” in it too.
        prose = (
            len(row) > WIDEST_SPACED
            or row[-1].endswith((".", "!", "?"))
            or not (headed.sample and headed.regular)
        )
        if (titled or depth < 4) and not (table.separator == " " and prose):
            return headed
    return None


def _below_titles(table: Table) -> Table | None:
    """Take the first row with several cells for the header."""
    for depth, row in enumerate(table.sample[:HEADER_DEPTH]):
        if sum(map(bool, row)) > 1 or len(row) == table.width == 1:
            return table.headed_by(depth)
    return None


def _single_column(table: Table, asked: set[str]) -> Table | None:
    """Return a table of one column, if the first line is the name of one."""
    file, first_line = table.file, next(iter(table.sample_lines), None)
    name = dict(file.sample).get(first_line or 0, "").strip().strip('"').lower()
    known = name in (*names.WORD_HEADERS, *names.TEXT_HEADERS) and _is_named_as_table(file)
    known |= name.replace(" ", "") in names.DICTIONARY_HEADERS
    stated = file.layout.header and not any(mark in name for mark in "\t,;| ")
    if name and (known or stated or name in asked):
        return Table.of(file, Dialect.of_one_column(file)).headed_by(0)
    return None


def _looks_headed(table: Table) -> bool:
    """Whether the row that was taken for the header looks like one."""
    columns = [(name, table.cells(c)) for c, name in enumerate(table.header) if name]
    if len(columns) < 2 or table.separator == " " or not table.regular:
        return False
    if any(name.isdecimal() or (" " in name and name[-1] in ".!?") for name, _ in columns):
        return False
    known = [(n, cells) for n, cells in columns if header_key(n) in KNOWN and n not in cells]
    if len(known) > 1 or table.column(names.DICTIONARY_HEADERS) is not None:
        return True
    if not is_delimited(table) and (not known or any(" " in name for name, _ in columns)):
        return False
    if not known and _is_tagged_word(columns):
        return False
    if any(_stands_out(name, cells) for name, cells in columns):
        return True
    if any(share_of_phrases(cells) > 0.5 for _, cells in known):
        return True
    # “Text” may be a corpus's first word. Then its tag comes again, or is in capitals.
    tagged = any(n in cells or n.isupper() for n, cells in columns if (n, cells) not in known)
    return bool(known) and not tagged and len(table.sample) >= ENOUGH_ROWS


def _is_tagged_word(columns: list[tuple[str, list[str]]]) -> bool:
    """A text's first word may be the only one with a capital, but its tag is like the others."""
    (word, _), (tag, tags) = columns[:2]
    in_capitals = tag.isupper() and not word.isupper() and all(t == t.upper() for t in tags)
    return tag in tags or (in_capitals and any(map(str.isalpha, tags)))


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
