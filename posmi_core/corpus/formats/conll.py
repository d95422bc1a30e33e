"""CoNLL-U and CoNLL-X: a numbered row per word, with two columns of tags."""

import re
from collections.abc import Callable, Iterator

from posmi_core.corpus.builder import Sentence
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import NO_TAG, Reading, split_at_spaces
from posmi_core.errors import quote

WIDTHS = (8, 10)  # CoNLL-X may leave out its last two columns
COARSE, FINE = 3, 4
COLUMNS = {"upos": COARSE, "cpostag": COARSE, "xpos": FINE, "postag": FINE}
NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a multiword range, or an empty node


def _splitter(file: InputFile) -> Callable[[str], list[str]]:
    if any("\t" in line.strip() for _, line in file.sample):
        return lambda line: line.strip(" \t").split("\t")
    return split_at_spaces


def _sample_rows(file: InputFile) -> list[list[str]]:
    split = _splitter(file)
    return [split(line) for _, line in file.sample if line.strip() and line[0] != "#"]


def detect(file: InputFile) -> str | None:
    rows = _sample_rows(file)
    numbered = [row for row in rows if re.fullmatch(r"\d+([-.]\d+)?", row[0])]
    wide = sum(len(row) in WIDTHS for row in numbered)
    if file.name.lower().endswith(".conllu") and numbered:
        return "conllu"
    if 2 * wide <= len(rows) or not any(row[0] == "1" for row in numbered):
        return None
    commented = any(line.startswith("#") for _, line in file.sample)
    return "conllu" if commented or any(not row[0].isdigit() for row in numbered) else "conllx"


def read(file: InputFile, tag_column: str | None, names: tuple[str, str]) -> Reading:
    """`names` are what the format calls its coarse and its fine tags."""
    rows = [row for row in _sample_rows(file) if len(row) in WIDTHS]
    if tag_column is None:
        filled = [c for c in (COARSE, FINE) if any(row[c] not in ("", NO_TAG) for row in rows)]
        column = filled[0] if filled else COARSE
    elif tag_column.lower() in COLUMNS:
        column = COLUMNS[tag_column.lower()]
    elif tag_column in [str(number) for number in range(3, 9)]:
        column = int(tag_column) - 1
    else:
        raise file.error(
            None,
            f"there is no tag column {quote(tag_column)}. "
            f"Choose {names[0]}, {names[1]}, a number from 3 to 8, or none.",
        )
    shown = {COARSE: names[0], FINE: names[1]}.get(column, str(column + 1))
    return Reading(_sentences(file, column, len(rows[0]) if rows else WIDTHS[-1]), shown)


def _sentences(file: InputFile, column: int, width: int) -> Iterator[Sentence]:
    split = _splitter(file)
    words, tags = list[str](), list[str]()
    previous, gap, any_word = 0, False, False
    for number, line in file.lines():
        row = split(line)
        if len(row) != width or not row[0].isdecimal():
            if not line.strip():
                gap = True
            elif len(row) != width and not row[0].startswith("#"):
                raise file.error(number, f"expected {width} columns but found {len(row)}.")
            elif not row[0].startswith("#") and not NOT_A_WORD.fullmatch(row[0]):
                raise file.error(number, f"expected a word's number but found {quote(row[0])}.")
            continue
        position, word, tag = int(row[0][:12]), row[1].strip(" "), row[column].strip(" ")
        if not word:
            raise file.error(number, "the word is missing from column 2.")
        if position == 1 or (gap and position != previous + 1):
            yield words, tags
            words, tags = [], []
        words.append(word)
        tags.append("" if tag == NO_TAG else tag)
        previous, gap, any_word = position, False, any_word or word != "_"
    if words and not any_word:
        raise file.error(
            None, "every word is “_”. This treebank's text was withheld, usually for its licence."
        )
    yield words, tags


def relabel(file: InputFile, labels: Iterator[str]) -> Iterator[str]:
    """The file as CoNLL-U, with the labels as XPOS and all else as it was, a sentence at a time."""
    split, lines, begun = _splitter(file), list[str](), False
    for _, line in file.lines():
        row = split(line)
        is_row = len(row) in WIDTHS and not row[0].startswith("#")
        if begun and (not line.strip() or (is_row and row[0] == "1")):
            yield "".join(lines) + "\n"
            lines, begun = [], False
        if is_row and row[0].isdecimal():
            row[FINE], begun = next(labels), True
        if line.strip():
            lines.append(
                "\t".join([*row, *[NO_TAG] * (WIDTHS[-1] - len(row))]) + "\n"
                if is_row
                else line + "\n"
            )
    if begun:
        yield "".join(lines) + "\n"
