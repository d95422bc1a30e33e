"""Adds to a user's file, and leaves every other byte as it was."""

import codecs
import io
import re
from collections.abc import Iterable, Mapping

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.xml_files import Element
from posmi_core.support.errors import quote

LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
DECLARED = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
ATTRIBUTE = re.compile(r"""\s+([^\s=>]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
ESCAPES = dict.fromkeys([*range(0x20), 0xFFFE, 0xFFFF], " ")  # which XML cannot hold
ESCAPES |= str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})
LONGEST_INDENT = 400  # bytes


def _load(file: InputFile) -> tuple[bytes, str]:
    """Return a file's bytes, and a codec that neither adds a byte-order mark nor drops one."""
    with file.open() as stream:
        data = stream.read()
    unmarked = "utf-8" if file.is_utf8 else file.encoding
    return data, next(
        (codec for mark, codec in BYTE_ORDER_MARKS.items() if data.startswith(mark)), unmarked
    )


class EditableLines:
    """A text file's lines, numbered as `InputFile.lines` has them."""

    def __init__(self, file: InputFile) -> None:
        data, self._codec = _load(file)
        text = data.decode(self._codec)
        self._file, self._mark = file, "\ufeff" * text.startswith("\ufeff")
        pairs = LINE.findall(text.removeprefix(self._mark))
        self._lines: list[str | None] = [line for line, _ in pairs]
        self._ends: list[str] = [end for _, end in pairs]
        self._added: dict[int, list[str]] = {}

    def __getitem__(self, number: int) -> str:
        return self._lines[number - 1] or ""

    def __setitem__(self, number: int, line: str | None) -> None:
        """Replace a line; or, with None, remove it."""
        self._lines[number - 1] = line

    def add_after(self, number: int, line: str) -> None:
        self._added.setdefault(number, []).append(line)

    def to_bytes(self) -> bytes:
        usual, parts = self._ends[0] or "\n", [self._mark]
        for number, (line, end) in enumerate(zip(self._lines, self._ends, strict=True), 1):
            if kept := [line] * (line is not None) + self._added.get(number, []):
                parts.append((end or usual).join(line or "" for line in kept) + end)
        try:
            return "".join(parts).encode(self._codec)
        except UnicodeEncodeError as error:
            letters = quote(error.object[error.start : error.end])
            raise self._file.error(
                None,
                f"a class has {letters} in its name, which {self._file.encoding} cannot hold. "
                "Rename the class, or save the file as UTF-8.",
            ) from None


class EditableXml:
    """An XML file, changed at the elements that `xml_files.elements` found in it."""

    def __init__(self, file: InputFile) -> None:
        self._data, self._codec = _load(file)
        if file.is_utf8 and (declared := DECLARED.match(self._data)):
            self._codec = declared[1].decode()
        self._changes: list[tuple[int, int, Iterable[str]]] = []
        self._newline = "\r\n" if self._bytes("\r\n") in self._data[:2_000] else "\n"

    def _bytes(self, text: str) -> bytes:
        return text.encode(self._codec, "xmlcharrefreplace")

    def _space_before(self, offset: int) -> str:
        before = self._data[max(0, offset - LONGEST_INDENT) : offset].decode(self._codec, "replace")
        return before[len(before.rstrip(" \t\r\n")) :]

    def indent(self, element: Element) -> str:
        """Return the line end and the spaces before an element, if it begins a line."""
        _, newline, spaces = self._space_before(element.start).rpartition("\n")
        return self._newline + spaces if newline else ""

    def end(self, element: Element) -> int:
        """Return the offset after an element's last byte."""
        if not element.content and self._data.endswith(self._bytes("/>"), 0, element.close):
            return element.close
        bracket = self._bytes(">")
        return self._data.index(bracket, element.close) + len(bracket)

    def splice(self, start: int, stop: int, text: str) -> None:
        self._changes.append((start, stop, [text]))

    def add_after(self, element: Element, lines: Iterable[str]) -> None:
        """Add lines after an element, each with the element's indent."""
        end, indent = self.end(element), self.indent(element)
        self._changes.append((end, end, (indent + line for line in lines)))

    def add_before(self, element: Element, lines: Iterable[str]) -> None:
        start, indent = element.start, self.indent(element)
        self._changes.append((start, start, (line + indent for line in lines)))

    def add_inside(self, element: Element, text: str) -> None:
        """Add text at the end of an element's content."""
        if self.end(element) > element.close:
            self.splice(element.close, element.close, text)
        else:
            slash = element.close - len(self._bytes("/>"))
            self.splice(slash, element.close, f">{text}</{element.tag}>")

    def set_attribute(self, element: Element, name: str, value: str) -> None:
        whole = self._data[element.start : self.end(element)].decode(self._codec)
        end = len(element.tag) + 1
        start, stop, written = end, end, f' {name}="{escaped(value)}"'
        while found := ATTRIBUTE.match(whole, end):
            start, stop = found.span() if found[1] == name else (start, stop)
            end = found.end()
        offsets = (element.start + len(self._bytes(whole[:at])) for at in (start, stop))
        self.splice(next(offsets), next(offsets), written)

    def remove(self, element: Element) -> None:
        start = element.start - len(self._bytes(self.indent(element)))
        exact = self._data.startswith(self._bytes(self.indent(element)), start)
        self.splice(start if exact else element.start, self.end(element), "")

    def to_bytes(self) -> bytes:
        """Make the changes, once. Added lines are drawn only now, so they are held only once."""
        output, data, done = io.BytesIO(), memoryview(self._data), 0
        for start, stop, added in sorted(self._changes, key=lambda change: change[:2]):
            output.write(data[done:start])
            output.writelines(map(self._bytes, added))
            done = max(done, stop)
        output.write(data[done:])
        return output.getvalue()


def escaped(text: str) -> str:
    """Escape text for an element's content, or for an attribute in double quotes."""
    return text.translate(ESCAPES)


def start_tag(tag: str, attributes: Mapping[str, str], empty: bool = False) -> str:
    written = "".join(f' {name}="{escaped(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}{'/' * empty}>"
