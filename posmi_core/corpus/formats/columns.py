"""A row per word, with its tag in another column: TSV, CSV, CoNLL-2000 and the like."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from posmi_core.corpus.builder import Described, Sentence
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.conll import NOT_A_WORD
from posmi_core.corpus.formats.headers import REFERENCE_HEADERS, TRANSLATION_HEADERS, headed
from posmi_core.corpus.formats.reader import NO_COLUMN, NO_TAG, Reading
from posmi_core.corpus.formats.table import (
    SENTENCE_HEADERS,
    SEPARATORS,
    TAG_HEADERS,
    WORD_HEADERS,
    Table,
    header_key,
    is_comment,
)
from posmi_core.corpus.formats.text_column import holds_labels, text_column
from posmi_core.corpus.metadata import REFERENCE, TRANSLATION
from posmi_core.support.errors import ChoiceError, quote

DOCUMENT_MARKER = "-DOCSTART-"
DOCUMENT_HEADERS = ("docid", "documentid", "textid")
NO_TAGS = {*DOCUMENT_HEADERS, *SENTENCE_HEADERS, *REFERENCE_HEADERS, *TRANSLATION_HEADERS}
NO_TAGS |= {"lemma", "gloss", "tokenid", "speaker", "posmitag", "posmiprobability"}
LONE_SENTENCE = 200  # words
SENTENCE_ENDS = frozenset(".!?。！？।؟")


@dataclass(frozen=True)
class WordRows:
    """A table, and what each of its columns holds."""

    file: InputFile
    table: Table
    word: int
    tag: int | None
    sentence: int | None
    marked: bool  # whether an id or an empty row marks each sentence

    @classmethod
    def of(cls, file: InputFile, tag_column: str | None) -> "WordRows":
        table = headed(file, tag_column)
        if table.header or file.layout.word_column:
            word = text_column(file, table, tag_column) or 0
        else:
            word = int(table.numbered or (tag_column == "1" and table.width > 1))
            if table.width > 1:
                _refuse_doubtful(file, table, word, guessing=tag_column is None)
        sentence = _sentence_column(file, table, word)
        tag = _tag_column(file, table, word, sentence, tag_column)
        return cls(file, table, word, tag, sentence, sentence is not None or _has_gaps(file, table))

    def sentences(self, lines: list[int] | None = None) -> Iterator[Sentence | Described]:
        """lines: to which each word's line is added."""
        sentences = _sentences(self, lines)
        return sentences if self.marked else split_at_stops(sentences)


def read(file: InputFile, tag_column: str | None) -> Reading:
    rows = WordRows.of(file, tag_column)
    table = rows.table
    notes = [f"Columns are separated by {SEPARATORS[table.separator]}."] if table.width > 1 else []
    if table.header:
        notes.append(f"Line {table.header_line} is a header.")
        if header_key(table.header[rows.word]) not in WORD_HEADERS:
            notes.append(f"The words are in column {quote(table.name(rows.word))}.")
    elif table.numbered and rows.word == 1:
        notes.append("The first column holds numbers, so words come from the second.")
    if not rows.marked:
        notes.append("No empty line marks a sentence, so each ends at a full stop, ! or ?.")
    shown = None if rows.tag is None else table.name(rows.tag)
    return Reading(rows.sentences(), shown, tuple(notes), columns=table.samples())


def _sentence_column(file: InputFile, table: Table, word: int) -> int | None:
    """Under an unknown header, it is one whose ids stay the same for a sentence's length."""
    if not table.header:
        repeats = len({row[0] for row in table.rows[:3]}) < len(table.rows[:3])
        return 0 if table.numbered and repeats and word else None
    named = (table.column([key]) for key in SENTENCE_HEADERS)
    if (column := next((c for c in named if c not in (None, word)), None)) is not None:
        return column
    if table.column(WORD_HEADERS) is not None and table.column(TAG_HEADERS) is not None:
        return None
    runs = {}
    for column in range(table.width):
        cells = table.cells(column)
        ids = [id for id, _ in groupby(cell for cell in cells if any(map(str.isdigit, cell)))]
        numbered = 4 * sum(map(set(ids).__contains__, cells)) >= 3 * len(cells)
        numbered &= len(set(ids)) == len(ids)
        if numbered and column != word and 0 < len(ids) < len(table.rows) < 60 * len(ids):
            runs[column] = len(ids)
    return max(runs, key=runs.__getitem__, default=None)


def _refuse_doubtful(file: InputFile, table: Table, word: int, guessing: bool) -> None:
    """Without a header, a title could pass for a word, and so could a column of tags."""
    first, *rest = table.rows
    filled = [row for row in rest if all(row[word : word + 2]) and len(row) > word + 1]
    if not any(first[1:]) and first[0] != DOCUMENT_MARKER and len(filled) > 0.9 * len(rest):
        raise file.error(
            file.sample[0][0],
            f"{quote(first[0])} has no tag. If it is a title, remove it or put a header such as "
            "“word, tag” below it. If it is a word, give it the tag _.",
        )
    words, tags = ({row[column] for row in filled} for column in (word, word + 1))
    if guessing and len(tags) > max(20, 1.5 * len(words)):
        raise file.error(
            file.sample[0][0],
            f"column {word + 1} looks like tags, and column {word + 2} like words. "
            "Set the tag column (--tag-column) to the one that holds the tags.",
        )


def _holds_lemmas(table: Table, word: int, column: int) -> bool:
    """Whether its cells often start as their words do. Short words can be their own tags."""
    pairs = [
        (row[word].lower(), row[column].lower())
        for row in table.rows
        if len(row) > column and row[word].isalpha() and len(row[word]) > 2
    ]
    return 2 * sum(form[:3] == cell[:3] for form, cell in pairs) > len(pairs)


def _tag_column(
    file: InputFile, table: Table, word: int, sentence: int | None, asked: str | None
) -> int | None:
    if asked == NO_COLUMN:
        return None
    if asked is not None:
        if (column := table.named(asked)) in (None, word):
            others = [table.name(c) if c != word else NO_COLUMN for c in range(table.width)]
            raise file.error(
                None, f"there is no tag column {quote(asked)}. Choose from {', '.join(others)}."
            )
        return column
    if not table.header:
        columns = range(word + 1, table.width)
        first = columns[0] if columns else None
        return next((c for c in columns if not _holds_lemmas(table, word, c)), first)
    if (column := table.column(TAG_HEADERS)) not in (None, word):
        return column
    left = [c for c, name in enumerate(table.header) if name and c not in (word, sentence)]
    left = [c for c in left if header_key(table.header[c]) not in NO_TAGS]
    left = [c for c in left if not all(map(str.isdecimal, table.cells(c)))]
    if len(left) == 1 and holds_labels(table.cells(left[0])):
        return left[0]
    if left:
        cause = "it is unclear which column holds the tags. "
        cause += "Set the tag column (--tag-column) to none, or to one of these:"
        samples = table.samples()
        choices = {name: samples.get(name, "") for name in map(table.name, left)}
        raise ChoiceError(file.name, table.header_line, cause, choices)
    return None


def _has_gaps(file: InputFile, table: Table) -> bool:
    """Whether empty rows mark the sentences. Those at the end of a file mean nothing, unless
    a single one closes what is short enough to be one sentence."""
    words = gaps = 0
    for number, line in table.records(file):
        if number <= table.header_line:
            continue
        if not any(table.split(line)):
            gaps += words > 0
        elif gaps:
            return True
        else:
            words += 1
    return gaps == 1 and words <= LONE_SENTENCE


def split_at_stops(sentences: Iterator[Sentence | Described]) -> Iterator[Sentence]:
    for sentence in sentences:
        words, tags, start = sentence[0], sentence[1], 0
        for stop, word in enumerate(words, 1):
            if word in SENTENCE_ENDS or stop == len(words):
                yield words[start:stop], tags[start:stop]
                start = stop


def _id(typed: str) -> str:
    """A sentence's id, whatever its letter case, the width of its digits or a final `.0`."""
    return unicodedata.normalize("NFKC", typed).casefold().removesuffix(".0")


def _token_numbers(table: Table) -> int | None:
    """The column that numbers the words as CoNLL-U does, where 1-2 is a range of two."""
    column = table.column(("tokenid", "id", "tid"))
    cells = [] if column is None else table.cells(column)
    return column if 2 * sum(map(str.isdecimal, cells)) > len(cells) else None


def _sentences(rows: WordRows, lines: list[int] | None) -> Iterator[Described]:
    file, table, word, tag, sentence = rows.file, rows.table, rows.word, rows.tag, rows.sentence
    words, tags, about, current = list[str](), list[str](), dict[str, str](), ""
    needed = 1 + max(word, tag or 0, sentence or 0)
    split, width, header = table.split, table.width, list(table.header)
    document, numbers = table.column(DOCUMENT_HEADERS), _token_numbers(table)
    missing = (NO_TAG, "NA") if table.column(["tokenid"]) is not None else (NO_TAG,)
    fields = {REFERENCE: table.column(("reference", "ref"))}
    fields[TRANSLATION] = table.column(TRANSLATION_HEADERS)
    kept = [(name, column) for name, column in fields.items() if column is not None]
    for number, line in table.records(file):
        if number <= table.header_line or ("#" in line and is_comment(line, table.separator)):
            continue
        row = split(line)
        if not any(row) or row[0] == DOCUMENT_MARKER:
            if sentence is None:
                yield words, tags, about
                words, tags, about = [], [], {}
            continue
        if len(row) != width:
            if len(row) < needed or any(row[width:]):
                raise file.error(
                    number,
                    f"expected {table.width} columns separated by {SEPARATORS[table.separator]} "
                    f"but found {len(row)} in {quote(line)}.",
                )
            row += [""] * (width - len(row))
        if not row[word]:
            raise file.error(number, f"the word is missing from column {word + 1}.")
        if "\n" in line and "\n" in row[word] + ("" if tag is None else row[tag]):
            raise file.error(number, 'a quotation mark is not closed. As a word, it is """".')
        if row == header:  # repeated where files were joined
            continue
        if sentence is not None and row[sentence]:
            id = row[sentence] if document is None else f"{row[document]} {row[sentence]}"
            if id != current and _id(id) != _id(current):
                yield words, tags, about
                words, tags, about = [], [], {}
            current = id
        if numbers is not None and NOT_A_WORD.fullmatch(row[numbers]):
            continue
        if kept and not words:
            about = {name: row[column] for name, column in kept}
        words.append(row[word].replace("\t", " "))
        tags.append("" if tag is None or row[tag] in missing else row[tag].replace("\t", " "))
        if lines is not None:
            lines.append(number)
    yield words, tags, about
