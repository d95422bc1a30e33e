"""A row per word, with its tag in another column: TSV, CSV, CoNLL-2000 and the like."""

import unicodedata
from collections.abc import Iterator

from posmi_core.corpus.builder import Sentence
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import NO_COLUMN, NO_TAG, Reading
from posmi_core.corpus.formats.table import (
    SENTENCE_HEADERS,
    SEPARATORS,
    TAG_HEADERS,
    WORD_HEADERS,
    Table,
    header_key,
    is_comment,
    survey,
)
from posmi_core.errors import quote

DOCUMENT_MARKER = "-DOCSTART-"
LONE_SENTENCE = 200  # words
SENTENCE_ENDS = frozenset(".!?。！？।؟")


def read(file: InputFile, tag_column: str | None) -> Reading:
    table = survey(file)
    word = table.column(WORD_HEADERS) or 0 if table.header else int(table.numbered)
    if not table.header and table.width > 1:
        word = 1 if tag_column == "1" and not table.numbered else word
        _refuse_doubtful(file, table, word, guessing=tag_column is None)
    tag = _tag_column(file, table, word, tag_column)
    sentence = table.column(SENTENCE_HEADERS)
    notes = [f"Columns are separated by {SEPARATORS[table.separator]}."] if table.width > 1 else []
    if table.header:
        notes.append(f"Line {table.header_line} is a header.")
    if table.numbered and not table.header:
        notes.append("The first column holds numbers, so words come from the second.")
        sentence = 0 if len({row[0] for row in table.rows[:3]}) < len(table.rows[:3]) else None
    sentences = _sentences(file, table, word, tag, sentence)
    if sentence is None and not _has_gaps(file, table):
        notes.append("No empty line marks a sentence, so each ends at a full stop, ! or ?.")
        sentences = split_at_stops(sentences)
    shown = None if tag is None else table.header[tag] if table.header else str(tag + 1)
    return Reading(sentences, shown, tuple(notes))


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


def _tag_column(file: InputFile, table: Table, word: int, asked: str | None) -> int | None:
    if asked == NO_COLUMN:
        return None
    if asked is None:
        if not table.header:
            columns = range(word + 1, table.width)
            first = columns[0] if columns else None
            return next((c for c in columns if not _holds_lemmas(table, word, c)), first)
        column = table.column(TAG_HEADERS)
        if column is None and sum(map(bool, table.header)) > 2:
            names = ", ".join(map(quote, table.header))
            raise file.error(
                table.header_line,
                f"it is unclear which of {names} holds the tags. "
                "Set the tag column (--tag-column) to one of them, or to none.",
            )
        return column
    if asked in [str(number + 1) for number in range(table.width)]:
        column = int(asked) - 1
    else:
        column = table.column([header_key(asked) or asked])
    if column is None or column == word:
        others = [table.header[c] if table.header else str(c + 1) for c in range(table.width)]
        others[word] = NO_COLUMN
        raise file.error(
            None, f"there is no tag column {quote(asked)}. Choose from {', '.join(others)}."
        )
    return column


def _has_gaps(file: InputFile, table: Table) -> bool:
    """Whether empty rows mark the sentences. Those at the end of a file mean nothing, unless
    a single one closes what is short enough to be one sentence."""
    words = gaps = 0
    for number, line in file.lines():
        if number <= table.header_line:
            continue
        if not any(table.split(line)):
            gaps += words > 0
        elif gaps:
            return True
        else:
            words += 1
    return gaps == 1 and words <= LONE_SENTENCE


def split_at_stops(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    for words, tags in sentences:
        start = 0
        for stop, word in enumerate(words, 1):
            if word in SENTENCE_ENDS or stop == len(words):
                yield words[start:stop], tags[start:stop]
                start = stop


def _id(typed: str) -> str:
    """A sentence's id, whatever its letter case, the width of its digits or a final `.0`."""
    return unicodedata.normalize("NFKC", typed).casefold().removesuffix(".0")


def _sentences(
    file: InputFile, table: Table, word: int, tag: int | None, sentence: int | None
) -> Iterator[Sentence]:
    words, tags, current = list[str](), list[str](), ""
    needed = 1 + max(word, tag or 0, sentence or 0)
    split, width, header = table.split, table.width, list(table.header)
    for number, line in file.lines():
        if number <= table.header_line or ("#" in line and is_comment(line, table.separator)):
            continue
        row = split(line)
        if not any(row) or row[0] == DOCUMENT_MARKER:
            if sentence is None:
                yield words, tags
                words, tags = [], []
            continue
        if len(row) != width and (len(row) < needed or any(row[width:])):
            raise file.error(
                number,
                f"expected {table.width} columns separated by {SEPARATORS[table.separator]} "
                f"but found {len(row)} in {quote(line)}.",
            )
        if not row[word]:
            raise file.error(number, f"the word is missing from column {word + 1}.")
        if row == header:  # repeated where files were joined
            continue
        if sentence is not None and row[sentence] not in ("", current):
            if _id(row[sentence]) != _id(current):
                yield words, tags
                words, tags = [], []
            current = row[sentence]
        words.append(row[word].replace("\t", " "))
        tags.append("" if tag is None or row[tag] == NO_TAG else row[tag].replace("\t", " "))
    yield words, tags
