"""WebAnno TSV 3, as WebAnno and INCEpTION export it."""

import re
from collections.abc import Iterator

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import NO_COLUMN, FileContents
from posmi_core.corpus.metadata import REFERENCE
from posmi_core.corpus.tables.names import TAG_HEADERS, header_key
from posmi_core.corpus.tables.table import Table, candidate_tables, cell_of
from posmi_core.corpus.text import AnnotatedSentence
from posmi_core.support.errors import quote

FORMAT, SENTENCE_ID = "#FORMAT=WebAnno TSV", "#Sentence.id="
LAYER = re.compile(r'"?#T_(?:SP|CH|RL)=([^\t",;]*)')
TOKEN = re.compile(r"(\d+)-\d+(\.\d+)?")  # with a dot, it is a part of a token
LABEL = re.compile(r"(?:\\.|[^|\[])*")  # the first of a stack, without its number in brackets
ESCAPE = re.compile(r"\\(.)")
FEATURES = ("coarsevalue", "posvalue", *TAG_HEADERS)
FIRST_FEATURE = 3


def detect(file: InputFile) -> bool:
    return any(line.lstrip('" ').upper().startswith(FORMAT.upper()) for _, line in file.sample[:12])


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda m: " " if m[1] in "tnr" else m[1], text) if "\\" in text else text


def _label(cell: str) -> str:
    label = match[0] if (match := LABEL.match(cell)) else ""
    return "" if label in ("_", "*") else _unescaped(label)


def _features(file: InputFile) -> list[str]:
    """The name of each column. A layer without features has one all the same."""
    names = ["id", "span", "token"]
    for layer in filter(None, (LAYER.match(line) for _, line in file.sample)):
        kind, *features = layer[1].strip().split("|")
        short_name = kind.rpartition(".")[2]
        names += [short_name if name in ("", "value") else name for name in features or [""]]
    return names


def read(file: InputFile, tag_column: str | None) -> FileContents:
    def tokens(table: Table) -> list[list[str]]:
        return [row for row in table.sample if len(row) > 2 and TOKEN.fullmatch(row[0])]

    if (table := next(filter(tokens, candidate_tables(file)), None)) is None:
        raise file.error(None, "expected rows such as 1-1, 0-5 and a word, as in WebAnno TSV 3.")
    names, rows = _features(file), tokens(table)
    keys = [header_key(name) for name in names]
    used = [
        c for c in range(FIRST_FEATURE, len(names)) if any(_label(cell_of(row, c)) for row in rows)
    ]
    if tag_column in (None, NO_COLUMN):
        column = next((c for key in FEATURES for c in used if keys[c] == key), None)
    else:
        key = {"upos": "coarsevalue", "xpos": "posvalue"}.get(tag_column or "", tag_column)
        named = (c for c in range(FIRST_FEATURE, len(names)) if key in (keys[c], str(c + 1)))
        if (column := next(named, None)) is None:
            choices = ", ".join([*names[FIRST_FEATURE:], NO_COLUMN])
            cause = f"there is no tag column {quote(tag_column or '')}. Choose from {choices}."
            raise file.error(None, cause)
    return FileContents(_sentences(file, table, column), None if column is None else names[column])


def _sentences(file: InputFile, table: Table, column: int | None) -> Iterator[AnnotatedSentence]:
    words, tags, about = list[str](), list[str](), dict[str, str]()
    current, reference = "", ""
    for number, row in table.rows():
        if row[:1] and row[0].startswith(SENTENCE_ID):
            reference = row[0].removeprefix(SENTENCE_ID)
        if not any(row) or row[0].startswith("#"):
            continue
        if not (token := TOKEN.fullmatch(row[0])) or len(row) <= (column or 2) or not row[2]:
            raise file.error(
                number, f"expected a token's number, span and columns: {table.shown(row)}."
            )
        if token[2]:
            continue
        if token[1] != current or row[0].endswith("-1"):
            yield AnnotatedSentence(words, tags, about)
            words, tags, about, current, reference = [], [], {REFERENCE: reference}, token[1], ""
        words.append(_unescaped(row[2]))
        tags.append("" if column is None else _label(row[column]))
    yield AnnotatedSentence(words, tags, about)
