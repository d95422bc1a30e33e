"""A file from disk or from an upload, as numbered lines of text."""

import codecs
import io
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, dropwhile, starmap
from lzma import LZMAError
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile

from posmi_core.corpus.invisible import BYTE_ORDER_MARK, clean_line, has_invisible
from posmi_core.corpus.splitting import Splitting
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError, ReadError, quote

SAMPLE_LINES, BLOCK = 1_000, 2**16
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
DAMAGE = BadZipFile, EOFError, zlib.error, LZMAError, RuntimeError
"""What unpacking raises. The last is for a password, or an unknown compression."""
JOINED_FILES = (
    " This line has a byte-order mark inside it, as if another file began there. Put a line end "
    "before it, or give the files one by one."
)


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Member:
    """A file inside another, which is unpacked as it is read."""

    name: str
    size: int
    open: Callable[[], BinaryIO]


@dataclass(frozen=True)
class FileLayout:
    """The tiers and columns in which the user says that a file has its text and its layers."""

    tiers: tuple[str, ...] = ()
    word_column: str | None = None
    header: bool | None = None
    # The tiers or columns of each layer. Empty: recognise them. ("none",): leave the layer out.
    translation_tiers: tuple[str, ...] = ()
    gloss_tier: tuple[str, ...] = ()
    morpheme_tier: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, tier: str | Sequence[str] | None, word_column: str | int | None, header: bool | None
    ) -> "FileLayout":
        """The layout that these arguments of `read_corpus` state."""
        column = None if word_column is None else str(word_column).strip()
        return cls(as_names(tier), column, header)


def as_names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """An argument that takes no name, one or several, as a tuple."""
    return (given,) if isinstance(given, str) else tuple(given or ())


FileLike = str | os.PathLike[str] | Upload | Member
Line = tuple[int, str]

split_at_spaces = re.compile(r"[^ \t]+").findall
"""Unlike str.split, this leaves no-break spaces inside their words."""


def column_key(tag_column: str | int | None) -> str | None:
    """A tag column as the readers take it: as text, in lower case."""
    return None if tag_column is None else str(tag_column).strip().lower()


def name_of(file: FileLike) -> str:
    """An upload's name, or a path as it was given."""
    return file.name if isinstance(file, Upload | Member) else os.fspath(file)


def _rereadable(file: FileLike) -> tuple[Path | Upload | Member, int]:
    """What gives a file's bytes each time that it is opened, and how many they are."""
    if isinstance(file, Member):
        return file, file.size
    if not isinstance(file, Upload):
        if (path := Path(file)).is_file():
            return path.absolute(), path.stat().st_size
        with open(file, "rb") as pipe:  # which can be read only once
            file = Upload(os.fspath(file), pipe.read(limits.MAX_INPUT_BYTES + 1))
    return file, len(file.data)


class InputFile:
    """A file that is being read, with the user's choices for it and the warnings that it gave."""

    def __init__(self, file: FileLike, encoding: str = "utf-8") -> None:
        try:
            "".encode(encoding)
            codec = codecs.lookup(encoding).name
        except (LookupError, ValueError):
            raise PosmiError(
                f"There is no encoding {quote(encoding)}. Try utf-8, latin-1, cp1252 or utf-16."
            ) from None
        self.encoding, self._codec = encoding, "utf-8-sig" if codec == "utf-8" else codec
        self.name = name_of(file)
        self.layout = FileLayout()
        self.sheet: str | None = None  # its title, if it is a workbook's
        self.notes: tuple[str, ...] = ()  # on how it was taken out of another file
        self.warnings: list[str] = []  # about what was left out, or may have been misread
        self.tags: InputFile | None = None  # the other half of a pair of .words and .tags
        self.like = Splitting()  # how its text is to be cleaned and split
        self._lines_with_mark = set[int]()  # those read so far with a byte-order mark inside
        try:
            self.source, self.size = _rereadable(file)
        except OSError as error:
            raise self.error(None, f"{error.strerror}.") from None

    @property
    def is_utf8(self) -> bool:
        return self._codec == "utf-8-sig"

    def error(self, line: int | None, cause: str) -> ReadError:
        return ReadError(self.name, line, cause + JOINED_FILES * (line in self._lines_with_mark))

    def warn(self, warning: str) -> None:
        """Note something that the user should check. It is shown with the file's name."""
        self.warnings.append(warning)

    def open(self) -> BinaryIO:
        if isinstance(self.source, Path):
            return self.source.open("rb")
        return (
            io.BytesIO(self.source.data) if isinstance(self.source, Upload) else self.source.open()
        )

    def blocks(self) -> Iterator[str]:
        """The text in large pieces, with every line end as a line feed."""
        number = 1
        try:
            # Bytes that do not decode become lone surrogates, so the error can name their line.
            with io.TextIOWrapper(self.open(), self._codec, "surrogateescape") as stream:
                while block := stream.read(BLOCK):
                    if ("\0" in block or not block.isascii()) and (bad := NOT_TEXT.search(block)):
                        yield block[: block.rfind("\n", 0, bad.start()) + 1]
                        number += block.count("\n", 0, bad.start())
                        raise UnicodeError
                    yield block
                    number += block.count("\n")
        except UnicodeError:
            raise self.error(
                number,
                f"this is not {self.encoding} text. Either the file is binary, or it has another "
                "encoding: set the encoding (--encoding), for example to latin-1 or utf-16.",
            ) from None
        except DAMAGE:
            raise self.error(None, "it cannot be unpacked, and may be damaged.") from None
        except OSError as error:
            raise self.error(None, f"{error.strerror or 'It is damaged'}.") from None

    def lines(self, whole: bool = True) -> Iterator[Line]:
        """Each line's number and its text. Unless `whole`, a huge line is cut, and is the last."""
        return chain.from_iterable(starmap(self._cleaned, self._lines_by_block(whole)))

    def _cleaned(self, first: int, lines: list[str]) -> Iterator[Line]:
        """Number some lines from `first` on, and drop their invisible characters."""
        if has_invisible("".join(lines)):
            lines = [line.lstrip(BYTE_ORDER_MARK) for line in lines]
            if self.like.version.drops_invisible:
                marked = (n for n, line in enumerate(lines, first) if BYTE_ORDER_MARK in line)
                self._lines_with_mark.update(marked)
                lines = list(map(clean_line, lines))
        return enumerate(lines, first)

    def verbatim_lines(self) -> Iterator[str]:
        """Each line, with all its invisible characters."""
        return chain.from_iterable(lines for _, lines in self._lines_by_block(whole=True))

    def _lines_by_block(self, whole: bool) -> Iterator[tuple[int, list[str]]]:
        """The lines that end in each block, with the number of the first."""
        number, parts = 1, list[str]()  # of the line that the last block ended in
        for block in self.blocks():
            *lines, rest = block.split("\n")
            if lines:
                lines[0], parts = "".join([*parts, lines[0]]), []
                yield number, lines
                number += len(lines)
            parts.append(rest)
            if len(parts) > 2 and not whole:
                break
        if last := "".join(parts):
            yield number, [last]

    @cached_property
    def sample(self) -> list[Line]:
        """The opening lines, from the first that is not blank."""
        lines, sample, size = self.lines(whole=False), list[Line](), 0
        for number, line in dropwhile(lambda pair: not pair[1].strip(), lines):
            sample.append((number, line))
            if len(sample) == SAMPLE_LINES or (size := size + len(line)) > 16 * BLOCK:
                break
        if sample:
            return sample
        raise self.error(1, "the file is empty.")

    def forget_sample(self) -> None:
        self.__dict__.pop("sample", None)
