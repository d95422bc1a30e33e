"""The text of a Word document, as lines that any other reader can take."""

from collections.abc import Iterator

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.xml_files import Element, elements

BODY = "word/document.xml"
CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties, deleted and moved text, and pictures with their boxes of text.
PASSED_OVER = {"pPr", "rPr", "del", "moveFrom", "drawing", "pict", "AlternateContent", "rt"}


def _name(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def _text(element: Element) -> str:
    if (name := _name(element)) == "t":
        return element.text
    inner = "" if name in PASSED_OVER else "".join(map(_text, element.children()))
    return CHARACTERS.get(name, inner) + " " * (name == "p")


def blocks(part: InputFile) -> Iterator[tuple[str, bool]]:
    """The text of each paragraph, and of each table's row, with whether it is such a row.

    A row has tabs between its cells.
    """
    for element in elements(part, "w:p", "w:tr"):
        if _name(element) == "p":
            yield _text(element).strip(" "), False
        else:
            cells = (child for child in element.children() if _name(child) in ("tc", "sdt"))
            yield "\t".join(" ".join(_text(cell).split()) for cell in cells), True


def text_of(part: InputFile) -> tuple[str, str]:
    """A document's table if it is mostly one, or else its paragraphs; and a note on which."""
    paragraphs, rows = list[str](), list[str]()
    for text, is_row in blocks(part):
        (rows if is_row else paragraphs).append(text)
    if sum(map(len, rows)) > sum(map(len, paragraphs)):
        return "\n".join(rows), "The table of a Word document, without the paragraphs around it."
    note = "The paragraphs of a Word document, without notes, comments, page headers or tables."
    # A paragraph ends a sentence, but an empty line would end one in a list of words too.
    phrases = sum(text.count(" ") > 1 and "\t" not in text for text in paragraphs)
    apart = 2 * phrases > sum(map(bool, paragraphs))
    return ("\n\n" if apart else "\n").join(paragraphs), note
