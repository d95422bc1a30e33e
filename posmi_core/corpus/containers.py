"""Folders, gzip and zip files and workbooks, as the text files that they hold."""

import gzip
import io
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import BinaryIO, cast
from zipfile import ZipFile

import regex

from posmi_core.corpus.files import DAMAGE, FileLike, InputFile, Member, Upload
from posmi_core.corpus.formats import docx
from posmi_core.corpus.tables import read_table
from posmi_core.corpus.tables.headers import names_its_columns
from posmi_core.support import limits
from posmi_core.support.errors import ReadError

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
NOTES = r"readme|licen[cs]e|copying|contents|contributing|changelog|stats\.xml|eval\.log|cats\.txt"
NOT_TEXT = regex.compile(rf"(?i)(^|/)(\.[^./]|__MACOSX/|({NOTES})(\.\w+)?$)")
FIELD_FILES = (".eaf", ".flextext", ".usfm", ".sfm")
COMPANIONS = regex.compile(  # their programs' settings, backups and recordings
    r"(?i)\.(pfsx?|typ|lng|prj|sty|vrs|ldml|ssf|css|htm|asc|meta|session|bak|eaf\.\d+"
    r"|wav|mp[34g]|m4a|mov|flac|jpg|png)$|(^|/)(Settings|BookNames)\.xml$"
)
DEEPEST, MOST_FILES = 3, 100_000
MOST_ROWS = 2**20  # as in Excel. The empty rows before a damaged row number would take hours.
BREAKS = str.maketrans("\t\r\n", "   ")


class Unpacker:
    """Unpacks sources into text files, in memory, and holds their total size to the limit."""

    def __init__(self, encoding: str, all_sheets: bool = False) -> None:
        self._all_sheets = all_sheets
        self._encoding, self._bytes, self._files = encoding, 0, 0

    def files(self, source: FileLike, depth: int = 0) -> Iterator[InputFile]:
        if not isinstance(source, Upload | Member) and (folder := Path(source)).is_dir():
            names = (p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())
            for name in _chosen(names, str(folder)):
                yield from self.files(folder / name, depth)
            return
        file = InputFile(source, self._encoding)
        try:
            with file.open() as stream:
                magic = stream.read(len(ZIP))
            if not magic.startswith((GZIP, ZIP)):
                self._count(file.size)
                yield file
            elif depth == DEEPEST:
                raise file.error(None, "these archives lie too deep within each other.")
            elif magic == ZIP:
                yield from self._zipped(file, depth + 1)
            else:
                yield from self.files(self._gzipped(file), depth + 1)
        except DAMAGE:
            raise file.error(
                None, "it cannot be unpacked. It is damaged, or has a password."
            ) from None
        except OSError as error:
            raise file.error(None, f"{error.strerror or 'It is damaged'}.") from None

    def _check(self, size: int) -> None:
        limits.check_limit(
            self._bytes + size, limits.MAX_INPUT_BYTES, "bytes (1 GB, after unpacking)"
        )

    def _count(self, size: int) -> None:
        self._check(size)
        self._bytes, self._files = self._bytes + size, self._files + 1
        limits.check_limit(self._files, MOST_FILES, "files")

    def _gzipped(self, file: InputFile) -> Member:
        """The file inside a gzip file. It is unpacked once here, to find its size."""

        def open() -> BinaryIO:
            stream = gzip.GzipFile(mode="rb", fileobj=(packed := file.open()))
            stream.myfileobj = cast(io.FileIO, packed)  # so that it is closed with the stream
            return cast(BinaryIO, stream)

        size = 0
        with open() as stream:
            while block := stream.read(2**22):
                self._check(size := size + len(block))
        return Member(file.name.removesuffix(".gz"), size, open)

    def _zipped(self, file: InputFile, depth: int) -> Iterator[InputFile]:
        archive = ZipFile(file.source if isinstance(file.source, Path) else file.open())
        sizes = {
            entry.filename: entry.file_size for entry in archive.infolist() if not entry.is_dir()
        }
        self._check(sum(sizes.values()))

        def member(name: str, shown_as: str) -> Member:
            return Member(shown_as, sizes[name], lambda: cast(BinaryIO, archive.open(name)))

        if "xl/workbook.xml" in sizes:
            yield from self._sheets(file)
        elif docx.BODY in sizes:
            text, note = docx.text_of(InputFile(member(docx.BODY, file.name)))
            self._count(len(data := text.encode()))
            (document := InputFile(Upload(file.name, data))).notes = (note,)
            yield document
        elif "[Content_Types].xml" in sizes or "mimetype" in sizes:
            raise file.error(
                None, "this is an office document. Save it as docx, xlsx, CSV or plain text."
            )
        else:
            for name in _chosen(sizes, file.name):
                yield from self.files(member(name, f"{file.name}/{name}"), depth)

    def _sheets(self, file: InputFile) -> list[InputFile]:
        """A workbook's sheets that are to be read, each as tab-separated text."""
        from openpyxl import load_workbook

        sheets = []
        with file.open() as stream:
            try:
                for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
                    sheet.reset_dimensions()  # some programs state them wrongly
                    if (data := self._tab_separated(sheet.iter_rows(values_only=True))).strip():
                        self._count(len(data))
                        sheets.append(InputFile(Upload(f"{file.name}, {sheet.title}", data)))
                        sheets[-1].sheet = sheet.title
            except (KeyError, ValueError, SyntaxError, TypeError):
                raise file.error(None, "this workbook is damaged.") from None
        if not sheets:
            raise file.error(None, "the workbook is empty.")
        return sheets if self._all_sheets else _sheets_with_words(sheets)

    def _tab_separated(self, rows: Iterable[tuple[object, ...]]) -> bytes:
        data, width = bytearray(), 0
        for number, row in enumerate(rows, 1):
            limits.check_limit(number, MOST_ROWS, "rows in a sheet")
            width = max(width, len(row))  # a sheet leaves out a row's last empty cells
            data += ("\t".join(map(_cell, row)) + "\t" * (width - max(1, len(row))) + "\n").encode()
            self._check(len(data))
        return bytes(data)


def _sheets_with_words(sheets: list[InputFile]) -> list[InputFile]:
    """The sheets with a known header for the words, or else those with the first one's header."""
    if len(sheets) == 1:
        return sheets
    headers = {sheet: read_table(sheet).header for sheet in sheets}
    known = [sheet for sheet in sheets if names_its_columns(headers[sheet])]
    first = next(filter(None, headers.values()), None)
    return known or [sheet for sheet in sheets if headers[sheet] == first] or sheets[:1]


def _cell(value: object) -> str:
    text = "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
    return text if text.isprintable() else text.translate(BREAKS)


def _chosen(names: Iterable[str], container: str) -> list[str]:
    """The names to read, in order: no hidden files, notes, or text that repeats a CoNLL-U file."""
    kept = {name for name in names if not NOT_TEXT.search(name)}
    kept -= {name.removesuffix(".conllu") + ".txt" for name in kept if name.endswith(".conllu")}
    if any(name.lower().endswith(FIELD_FILES) for name in kept):
        kept = {name for name in kept if not COMPANIONS.search(name)}
    if not kept:
        raise ReadError(container, None, "there is no file to read in it.")
    return sorted(kept)


def pair_up(files: list[InputFile], unpacker: Unpacker) -> list[InputFile]:
    """Give each `.words` file its `.tags` file, from the list or from beside it on the disk."""
    by_name, used = {file.name: file for file in files}, set()
    for file in files:
        if PurePath(file.name).suffix == ".words":
            used.add(name := file.name.removesuffix(".words") + ".tags")
            beside = (
                [] if name in by_name or isinstance(file.source, Upload) else [name, name + ".gz"]
            )
            found = (next(unpacker.files(path)) for path in beside if Path(path).is_file())
            file.tags = by_name.get(name) or next(found, None)
    for file in files:
        if file.name.endswith(".tags") and file.name not in used:
            raise file.error(None, "give the file of the same name that ends in .words too.")
    return [file for file in files if file.name not in used]
