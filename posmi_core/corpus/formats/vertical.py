"""Tagged words between lines of markup, as TreeTagger and the Corpus Workbench have them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.sax.saxutils import unescape

from posmi_core.corpus.files import InputFile, Line
from posmi_core.corpus.formats import columns, inline
from posmi_core.corpus.formats.reader import NO_COLUMN, FileContents

MARKUP = re.compile(r" *(<[/?!]?[A-Za-z-][^<>\t]*> *)+\t*")
SENTENCE = re.compile(r"</?(s|sent|sentence)[\s>]", re.IGNORECASE)
ELEMENT = re.compile(r"\s*(<\?xml[^<>]*>\s*)?<[A-Za-z][^<>\t]*>.*</[A-Za-z][^<>\t]*>\s*")
QUOTES = {"&quot;": '"', "&apos;": "'"}


class _Unmarked(InputFile):
    """The same file with an empty line at each sentence's edge, and no other markup."""

    def lines(self, whole: bool = True) -> Iterator[Line]:
        for number, line in super().lines(whole):
            if "<" in line and MARKUP.fullmatch(line):
                if SENTENCE.search(line):
                    yield number, ""
            elif "</" in line and "\t" not in line and ELEMENT.fullmatch(line[:10_000]):
                raise self.error(
                    number,
                    "this is XML with text inside its elements, and of that posmi reads only "
                    "FLEx's and ELAN's. Export it as plain text, a table or CoNLL-U.",
                )
            else:
                yield number, unescape(line, QUOTES) if "&" in line else line


def detect(file: InputFile) -> bool:
    first = file.sample[0][1][:10_000]
    if MARKUP.fullmatch(first) or ("\t" not in first and ELEMENT.fullmatch(first)):
        return True
    return any(MARKUP.fullmatch(line[:1_000]) and SENTENCE.search(line) for _, line in file.sample)


def read(file: InputFile, tag_column: str | None) -> FileContents:
    bare = _Unmarked(file.source, file.encoding)
    bare.layout, bare.like, bare.warnings = file.layout, file.like, file.warnings
    mark = max("/_", key=lambda mark: inline.share_tagged(bare, mark))
    if inline.share_tagged(bare, mark) > 0.9 and tag_column in (None, NO_COLUMN):
        contents = inline.read(bare, None, mark)
    elif not any("\t" in line for _, line in bare.sample) and any(
        " " in line.strip() for _, line in bare.sample
    ):
        raise file.error(
            bare.sample[0][0],
            "expected a word to a line between the markup. Give plain text without its markup.",
        )
    else:
        contents = columns.read(bare, tag_column)
    return replace(contents, notes=("Lines of markup are left out.", *contents.notes))
