"""A file from disk or from an upload, as numbered lines of text."""

import codecs
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from posmi_core import limits
from posmi_core.errors import PosmiError, ReadError, quote

SAMPLE_LINES = 1_000


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory."""

    name: str
    data: bytes


FileLike = str | os.PathLike[str] | Upload
Line = tuple[int, str]


class InputFile:
    def __init__(self, file: FileLike, encoding: str = "utf-8") -> None:
        try:
            "".encode(encoding)
            codec = codecs.lookup(encoding).name
        except (LookupError, ValueError):
            raise PosmiError(
                f"There is no encoding {quote(encoding)}. Try utf-8, latin-1, cp1252 or utf-16."
            ) from None
        self.encoding, self._codec = encoding, "utf-8-sig" if codec == "utf-8" else codec
        self.name = file.name if isinstance(file, Upload) else os.fspath(file)
        self._data = file.data if isinstance(file, Upload) else None
        try:
            if self._data is None and not Path(self.name).is_file():
                with open(self.name, "rb") as pipe:  # which can be read only once
                    self._data = pipe.read(limits.MAX_INPUT_BYTES + 1)
            self.size = os.path.getsize(self.name) if self._data is None else len(self._data)
        except OSError as error:
            raise self.error(None, f"{error.strerror}.") from None

    @property
    def again(self) -> FileLike:
        """What to open in order to read the same bytes later."""
        return Path(self.name).absolute() if self._data is None else Upload(self.name, self._data)

    def error(self, line: int | None, cause: str) -> ReadError:
        return ReadError(self.name, line, cause)

    def open(self) -> BinaryIO:
        return open(self.name, "rb") if self._data is None else io.BytesIO(self._data)

    def lines(self) -> Iterator[Line]:
        """Each line's number and its text, without the line end."""
        number = 0
        try:
            # Bytes that do not decode become lone surrogates, so the error can name their line.
            with io.TextIOWrapper(self.open(), self._codec, "surrogateescape") as stream:
                for number, line in enumerate(stream, 1):
                    if "\0" in line:
                        raise UnicodeError
                    if not line.isascii():
                        line.encode()
                    yield number, line.removesuffix("\n")
                    number += 1  # where a failure of the decoder itself would lie
        except UnicodeError:
            raise self.error(
                max(number, 1),
                f"this is not {self.encoding} text. Either the file is binary, or it has another "
                "encoding: set the encoding option (--encoding), for example to latin-1 or utf-16.",
            ) from None
        except OSError as error:
            raise self.error(None, f"{error.strerror}.") from None

    @cached_property
    def sample(self) -> list[Line]:
        """The opening lines, from the first that is not blank."""
        lines = self.lines()
        for number, line in lines:
            if line.strip():
                return [(number, line), *islice(lines, SAMPLE_LINES - 1)]
        raise self.error(1, "the file is empty.")
