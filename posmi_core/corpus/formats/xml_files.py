"""XML, a few elements at a time, each with its place in the file. No entity is ever expanded."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from posmi_core.corpus.files import BLOCK, DAMAGE, InputFile

DEEPEST, LONGEST_TAG = 200, 2**24
PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+"
FIRST_TAG = re.compile(rf"[\xef\xbb\xbf\xfe\xff]*{PROLOG}<([\w:.-]+)[\s/>]", re.DOTALL)


@dataclass(slots=True, eq=False)
class Element:
    tag: str  # with any prefix, as written
    attributes: dict[str, str]
    line: int
    start: int  # the offset in bytes of its start tag
    close: int = 0  # and of its end tag; or, if it is written as <tag/>, of the byte after it
    content: list["Element | str"] = field(default_factory=list)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def children(self, tag: str | None = None) -> list["Element"]:
        return [e for e in self.content if not isinstance(e, str) and tag in (None, e.tag)]

    def find(self, *path: str) -> list["Element"]:
        """The elements that these tags lead down to."""
        found = [self]
        for tag in path:
            found = [child for element in found for child in element.children(tag)]
        return found

    @property
    def text(self) -> str:
        """The element's text, with that of the elements inside it."""
        return "".join([part if isinstance(part, str) else part.text for part in self.content])


def opening(file: InputFile) -> str:
    """The first bytes, in which markup reads as ASCII whatever the encoding."""
    with file.open() as stream:
        return stream.read(BLOCK).replace(b"\0", b"").decode("latin-1")


def root_tag(file: InputFile) -> str | None:
    """The tag of a file's outermost element, or None if the file does not begin as XML."""
    found = FIRST_TAG.match(opening(file))
    return found[1] if found else None


class _Collector:
    def __init__(self, file: InputFile, wanted: Collection[str]) -> None:
        self.file, self.wanted = file, wanted
        self.path, self.open, self.done = [""], list[Element](), list[Element]()
        self.parser = parser = expat.ParserCreate(None if file.is_utf8 else file.encoding)
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = lambda *given: self._refuse() if given[-1] else None
        parser.SkippedEntityHandler = lambda *given: self._refuse()

    def _refuse(self) -> NoReturn:
        raise self.file.error(
            self.parser.CurrentLineNumber,
            "this XML has entities or declarations of its own, which posmi does not expand. "
            "Export it again from its program, or remove its DOCTYPE.",
        )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        path, wanted, parser = self.path, self.wanted, self.parser
        if self.open or tag in wanted or f"{path[-1]}/*" in wanted:
            element = Element(tag, attributes, parser.CurrentLineNumber, parser.CurrentByteIndex)
            if self.open:
                self.open[-1].content.append(element)
            self.open.append(element)
        elif f"<{tag}>" in wanted:
            line, start = parser.CurrentLineNumber, parser.CurrentByteIndex
            self.done.append(Element(tag, attributes, line, start))
        path.append(tag)
        if len(path) > DEEPEST:
            raise self.file.error(parser.CurrentLineNumber, "this XML is nested too deeply.")

    def _end(self, tag: str) -> None:
        self.path.pop()
        if self.open:
            element = self.open.pop()
            element.close = self.parser.CurrentByteIndex
            if not self.open:
                self.done.append(element)

    def _text(self, text: str) -> None:
        if self.open:
            self.open[-1].content.append(text)


def elements(file: InputFile, *wanted: str) -> Iterator[Element]:
    """The outermost wanted elements, in order. Nothing else is held in memory.

    wanted: "entry" for those elements, whole; "phrases/*" for the children of those; and "<text>"
    for their start tags alone, which come before whatever is wanted inside them.
    """
    collector, size = _Collector(file, frozenset(wanted)), 0
    parser = collector.parser
    try:
        with file.open() as stream:
            while block := stream.read(4 * BLOCK):
                parser.Parse(block)
                if (size := size + len(block)) - parser.CurrentByteIndex > LONGEST_TAG:
                    raise file.error(parser.CurrentLineNumber, "this tag or comment never ends.")
                yield from collector.done
                collector.done.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise file.error(
            error.lineno,
            f"this XML is malformed or cut short: {expat.ErrorString(error.code)}. If it was saved "
            "in another encoding than it declares, set the encoding (--encoding).",
        ) from None
    except (LookupError, ValueError):
        raise file.error(1, "XML cannot be read in this encoding. Save it as UTF-8.") from None
    except (*DAMAGE, OSError):
        raise file.error(None, "it cannot be read to its end, and may be damaged.") from None
    yield from collector.done
