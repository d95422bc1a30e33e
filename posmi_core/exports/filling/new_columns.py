"""Gives a table two more columns, in a text file or in a workbook."""

import io
import posixpath
import re
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from openpyxl.utils import column_index_from_string, get_column_letter

from posmi_core.analysis.tables import FORMULA_STARTS
from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.formats.xml_files import Element, elements
from posmi_core.corpus.tables import Table
from posmi_core.corpus.tables.dialects import QUOTED
from posmi_core.exports.filling.filler import PROBABILITY, TAG, Guess
from posmi_core.exports.filling.splicing import EditableLines, EditableXml, escaped, start_tag

Cells = dict[int, str | float]  # by their columns, from 0


def new_cells(table: Table, guesses: list[Guess]) -> dict[int, Cells]:
    """Return the cells to write, by their row's line. An earlier filling's columns are reused."""
    rows = ((line, row) for line, row, _ in table.records() if line >= table.header_line)
    widths = {line: len(row) for line, row in rows if len(row) > 1 or "".join(row).strip()}
    header = list(table.header)
    header += [""] * (max(widths.values(), default=0) - len(header))
    header += [name for name in (TAG, PROBABILITY) if name not in header]
    tag, probability = header.index(TAG), header.index(PROBABILITY)
    blank = widths if table.separator != " " else ()
    cells: dict[int, Cells] = {number: {tag: "", probability: ""} for number in blank}
    cells |= {g.line: {tag: g.tag, probability: round(float(g.probability), 3)} for g in guesses}
    if table.header:
        cells[table.header_line] = {tag: TAG, probability: PROBABILITY}
    return cells


def text_with_cells(table: Table, cells: Mapping[int, Cells]) -> bytes:
    lines, separator = EditableLines(table.file), table.separator
    for number, _, record in table.records():
        if number not in cells:
            continue
        last = number + record.count("\n")
        row = _written_cells("\n".join(lines[n] for n in range(number, last + 1)), table)
        row += [""] * (max(cells[number]) + 1 - len(row))
        for column, value in cells[number].items():
            row[column] = _cell(value, table)
        for at, line in enumerate(separator.join(row).split("\n"), number):
            if at <= last:
                lines[at] = line
    return lines.to_bytes()


def _written_cells(record: str, table: Table) -> list[str]:
    """Cut a row into its cells as they are written, with their quotation marks and spaces."""
    if table.separator == " ":
        return [cell[cell.startswith(" ") :] for cell in re.findall(r"[ \t]*[^ \t]+", record)]
    mark = re.escape(table.separator)
    quoted = f"(?: *{QUOTED})?" * table.dialect.quoted
    return re.findall(rf"{mark}({quoted}[^{mark}]*)", table.separator + record)


def _cell(value: str | float, table: Table) -> str:
    if not isinstance(value, str):
        return f"{value:.3f}"
    if table.separator == " ":
        return "_".join(value.split())
    text = " ".join(value.split())
    text = "'" * bool(text[1:] and text.startswith(FORMULA_STARTS)) + text
    needs_quotes = table.dialect.quoted and (table.separator in text or '"' in text)
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def workbook_with_cells(file: InputFile, sheets: Mapping[str, Mapping[int, Cells]]) -> bytes:
    """Write cells by sheet, line and column. Charts, styles and formulas stay as they are."""
    with file.open() as stream, ZipFile(stream) as book:
        parts = {path: sheets[title] for title, path in _sheet_paths(book) if title in sheets}
        with ZipFile(data := io.BytesIO(), "w") as copy:
            for entry in book.infolist():
                part = _part(book, entry.filename) if entry.filename in parts else None
                content = (
                    _sheet_with_cells(part, parts[entry.filename]) if part else book.read(entry)
                )
                copy.writestr(entry, content)
    return data.getvalue()


def _part(book: ZipFile, path: str) -> InputFile:
    return InputFile(Upload(path, book.read(path)))


def _sheet_paths(book: ZipFile) -> Iterator[tuple[str, str]]:
    links = elements(_part(book, "xl/_rels/workbook.xml.rels"), "Relationship")
    targets = {link.get("Id"): link.get("Target") for link in links}
    for sheet in elements(_part(book, "xl/workbook.xml"), "sheet", "x:sheet"):
        id = next(value for name, value in sheet.attributes.items() if name.endswith(":id"))
        yield sheet.get("name"), posixpath.normpath(posixpath.join("/xl", targets[id]))[1:]


def _sheet_with_cells(part: InputFile, cells: Mapping[int, Cells]) -> bytes:
    markup, number = EditableXml(part), 0
    for element in elements(part, "row", "x:row", "dimension", "x:dimension"):
        if element.tag.endswith("dimension"):
            markup.remove(element)  # which is optional, and would hide the new columns
        elif (number := int(element.get("r") or number + 1)) in cells and element.children():
            _write_row(markup, element, number, cells[number])
    return markup.to_bytes()


def _write_row(markup: EditableXml, row: Element, number: int, cells: Cells) -> None:
    present, column, x = dict[int, Element](), -1, row.tag.removesuffix("row")
    for cell in row.children(f"{x}c"):
        letters = cell.get("r").rstrip("0123456789")
        column = column_index_from_string(letters) - 1 if letters else column + 1
        present[column] = cell
    for column, value in sorted(cells.items()):
        place = {"r": f"{get_column_letter(column + 1)}{number}"}
        if isinstance(value, str):
            text = f"<{x}is><{x}t>{escaped(value)}</{x}t></{x}is></{x}c>"
            written = (start_tag(f"{x}c", place | {"t": "inlineStr"}) + text) * bool(value)
        else:
            written = f"{start_tag(f'{x}c', place)}<{x}v>{value}</{x}v></{x}c>"
        start = min((e.start for at, e in present.items() if at >= column), default=row.close)
        markup.splice(start, markup.end(present[column]) if column in present else start, written)
