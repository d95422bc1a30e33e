"""CoNLL-U and CoNLL-X: a numbered row per word, with two columns of tags.

CoNLL-U Plus names its columns in its first line. It may lack some, and have others of its own.
"""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from posmi_core.corpus.files import InputFile, split_at_spaces
from posmi_core.corpus.formats.conll_layers import LayerCells, SentenceComments
from posmi_core.corpus.formats.reader import NO_TAG, FileContents
from posmi_core.corpus.text import AnnotatedSentence
from posmi_core.support.errors import quote

STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
WIDTHS = (8, 10)  # CoNLL-X may leave out its last two columns
ALIASES = {"CPOSTAG": "UPOS", "POSTAG": "XPOS"}
NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a multiword range, or an empty node
DECLARATION = re.compile(r"(?i)#\s*global\.columns\s*=(.*)")


def splitter(file: InputFile) -> Callable[[str], list[str]]:
    if any("\t" in line.strip() for _, line in file.sample):
        return lambda line: line.strip(" \t").split("\t")
    return split_at_spaces


def _sample_rows(file: InputFile) -> list[list[str]]:
    split = splitter(file)
    return [split(line) for _, line in file.sample if line.strip() and line[0] != "#"]


def declared_columns(line: str) -> tuple[str, ...] | None:
    if not (found := DECLARATION.match(line)):
        return None
    return tuple(n.upper() if n.upper() in STANDARD else n for n in found[1].split())


def _declared(file: InputFile) -> tuple[str, ...] | None:
    comments = takewhile(lambda line: line[:1] in ("#", ""), (line for _, line in file.sample))
    return next(filter(None, map(declared_columns, comments)), None)


def columns_of(file: InputFile) -> tuple[str, ...]:
    if not (names := _declared(file)):
        widths = (len(row) for row in _sample_rows(file) if len(row) in WIDTHS)
        return STANDARD[: next(widths, WIDTHS[-1])]
    if "FORM" not in names:
        raise file.error(file.sample[0][0], "global.columns names no column FORM for the words.")
    if len(set(names)) < len(names):
        raise file.error(file.sample[0][0], "global.columns names a column twice.")
    return names


def detect(file: InputFile) -> str | None:
    if _declared(file):
        return "conllu"
    rows = _sample_rows(file)
    numbered = [row for row in rows if re.fullmatch(r"\d+([-.]\d+)?", row[0])]
    wide = sum(len(row) in WIDTHS for row in numbered)
    if file.name.lower().endswith(".conllu") and numbered:
        return "conllu"
    if 2 * wide <= len(rows) or not any(row[0] == "1" for row in numbered):
        return None
    commented = any(line.startswith("#") for _, line in file.sample)
    return "conllu" if commented or any(not row[0].isdigit() for row in numbered) else "conllx"


def read(file: InputFile, tag_column: str | None, names: tuple[str, str]) -> FileContents:
    """Read CoNLL-U or CoNLL-X. `names` are what the format calls its coarse and its fine tags."""
    columns = columns_of(file)
    shown = dict(zip(("UPOS", "XPOS"), names, strict=True))
    others = [name for name in columns if name not in STANDARD]
    if tag_column is None:
        rows = [row for row in _sample_rows(file) if len(row) == len(columns)]
        tagged = [columns.index(name) for name in shown if name in columns]
        filled = [c for c in tagged if any(row[c] not in ("", NO_TAG) for row in rows)]
        column = next(iter(filled + tagged), None)
    else:
        choices = {name.upper(): at for at, name in enumerate(columns) if name not in STANDARD[:2]}
        choices |= {str(at + 1): at for at in choices.values()}
        column = choices.get(ALIASES.get(tag_column.upper(), tag_column.upper()))
        if column is None:
            listed = [shown[name] for name in shown if name in columns] + others
            raise file.error(
                None,
                f"there is no tag column {quote(tag_column)}. "
                f"Choose {', '.join([*listed, 'another by its number'])}, or none.",
            )
    name = None if column is None else columns[column]
    if column is not None and name not in others:
        name = shown.get(columns[column], str(column + 1))
    note = f"CoNLL-U Plus, with the columns {' '.join(columns)}."
    notes = (note,) * (_declared(file) is not None)
    return FileContents(_sentences(file, columns, column), name, notes)


def _sentences(
    file: InputFile, columns: tuple[str, ...], column: int | None
) -> Iterator[AnnotatedSentence]:
    split, width, form = splitter(file), len(columns), columns.index("FORM")
    id = columns.index("ID") if "ID" in columns else None
    layer_cells = LayerCells(columns, column)
    words, tags, rows = list[str](), list[str](), list[list[str]]()
    comments, next_comments = SentenceComments(), SentenceComments()
    previous, gap, any_word = 0, True, False
    for number, line in file.lines():
        row = split(line)
        if len(row) != width or (
            is_comment(line, columns) if id is None else not row[id].isdecimal()
        ):
            if not line.strip():
                gap = True
            elif row[0].startswith("#"):
                if declared_columns(line) not in (None, columns):
                    raise file.error(number, "the columns change here. Give each part as a file.")
                next_comments.take(line)
            elif len(row) != width:
                raise file.error(number, f"expected {width} columns but found {len(row)}.")
            elif not NOT_A_WORD.fullmatch(row[id or 0]):
                raise file.error(
                    number, f"expected a word's number but found {quote(row[id or 0])}."
                )
            continue
        position = (1 if gap else previous + 1) if id is None else int(row[id][:12])
        word, tag = row[form].strip(" "), "" if column is None else row[column].strip(" ")
        if not word:
            raise file.error(number, f"the word is missing from column {form + 1}.")
        if position == 1 or (gap and position != previous + 1):
            yield comments.sentence(words, tags, *layer_cells.read(rows))
            words, tags, rows = [], [], []
            comments, next_comments = next_comments, SentenceComments()
        rows.append(row)
        words.append(word)
        tags.append("" if tag == NO_TAG else tag)
        previous, gap, any_word = position, False, any_word or word != "_"
    if words and not any_word:
        raise file.error(
            None, "every word is “_”. This treebank's text was withheld, usually for its licence."
        )
    yield comments.sentence(words, tags, *layer_cells.read(rows))


def is_comment(line: str, columns: tuple[str, ...]) -> bool:
    """Whether a line is a comment. Where the first column holds words, a row may begin with #."""
    as_row = columns[0] != "ID" and line.count("\t") == len(columns) - 1 and line[:2] != "# "
    return line.lstrip(" \t").startswith("#") and not as_row
