"""Reading answers: from a table or a sheet, from tagged sentences, or from a dictionary."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.containers import Unpacker
from posmi_core.corpus.dictionaries import is_dictionary, is_plainly_dictionary, read_entries
from posmi_core.corpus.dictionary import read_dictionary
from posmi_core.corpus.files import (
    FileLayout,
    FileLike,
    InputFile,
    Member,
    Upload,
    column_key,
    name_of,
)
from posmi_core.corpus.formats.data_frames import FrameCorpus
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.tables import FrameFile, Table, read_table
from posmi_core.corpus.tables.names import SENTENCE_HEADERS
from posmi_core.corpus.text import Corpus, Text
from posmi_core.support.errors import PosmiError, ReadError, quote
from posmi_core.teaching.batches import (
    AnswerBatch,
    from_corrections,
    from_dictionary,
    from_sentences,
)
from posmi_core.teaching.matching import Row, match_rows, number
from posmi_core.teaching.session import Session

SHEET, SENTENCES, DICTIONARY = KINDS = "sheet", "sentences", "dictionary"
NEEDED = {"sentence", "token", "tag"}


def _is_sheet(table: Table) -> bool:
    """A corpus may have the same headers as a sheet, with words under `token`."""
    if not {"sentence", "token"} <= (headers := set(table.keys)):
        return False
    cells = table.cells(table.keys.index("token"))
    fits = bool({"tag", "suggestions", "context"} & headers) or len(table.keys) <= 3
    return fits and 2 * sum(number(cell) is not None for cell in cells) >= len(cells)


def _from_sheet(text: Text, table: Table) -> AnswerBatch:
    file = table.file
    if not set(table.keys) >= NEEDED:
        raise file.error(
            table.header_line or 1, "a sheet needs the columns sentence, token and tag."
        )
    columns = {name: table.keys.index(name) for name in Row._fields[1:] if name in table.keys}
    rows = (
        Row(line, **{name: cells[at] for name, at in columns.items() if at < len(cells)})
        for line, cells in table.rows()
    )
    batch = match_rows(text, rows, file.error)
    batch.notices += [*file.notes, *file.warnings]
    return batch


def _is_word_list(corpus: Corpus, file: InputFile, table: Table) -> bool:
    """A column of words with no sentences, few of which repeat."""
    lines = [
        number for number, line in file.sample if line.strip(" \t,;") and number > table.header_line
    ]
    gaps = sum(after - before > 1 for before, after in pairwise(lines))
    if corpus.sources[0].format != "columns" or table.column(SENTENCE_HEADERS) is not None:
        return False
    pairs = {pair for words, tags in corpus.sentences() for pair in zip(words, tags, strict=True)}
    repeats = 1 - len(pairs) / len(corpus.text)
    return repeats < 0.2 and (not gaps or (repeats == 0 and len(lines) > 50 * gaps))


def _dictionary(text: Text, source: FileLike, reading: Mapping[str, Any]) -> AnswerBatch:
    layout = FileLayout.of(reading.get("tier"), reading.get("word_column"), reading.get("header"))
    column = column_key(reading.get("tag_column"))
    entries = read_entries(source, reading.get("encoding", "utf-8"), layout, column)
    name = name_of(source)
    return from_dictionary(read_dictionary(entries, text), os.path.basename(name) or name)


def read_answers(
    corpus: Corpus, source: Any, check: bool = False, kind: str | None = None, **reading: Any
) -> AnswerBatch:
    """Read anything that `posmi.answer` takes, with a session in place of a run or a model.

    corpus: that of the model to be taught. check: whether the answers are only to measure it.
    kind: one of KINDS, or None to recognise a file's or a table's. reading: for `read_corpus`.
    """
    if kind not in (None, *KINDS):
        raise PosmiError(f"There is no kind {quote(str(kind))}. Choose from {', '.join(KINDS)}.")
    text = corpus.text
    if isinstance(source, str | os.PathLike | Upload | Member):
        batch = _from_file(corpus, source, kind, reading)
    elif isinstance(source, Session):
        batch = from_corrections(text, source.baseline.vocabulary.text, source.corrections)
    elif isinstance(source, pd.DataFrame):
        batch = from_frame(text, source, kind)
    elif isinstance(source, Mapping):
        batch = _from_mapping(source)
    elif isinstance(source, Corpus):
        batch = from_sentences(text, source)
    elif not (rows := list(source)):
        batch = AnswerBatch()
    elif all(isinstance(row, Mapping) for row in rows):
        batch = from_frame(text, pd.DataFrame(rows), kind)
    else:
        batch = from_sentences(text, corpus_from_sentences(rows))
    if not (batch.tags() or batch.checks):
        batch.notices.append("There was no answer to take: no row has a tag.")
    return batch.as_checks(len(text)) if check else batch


def _from_file(
    taught_on: Corpus, source: FileLike, kind: str | None, reading: Mapping[str, Any]
) -> AnswerBatch:
    text, encoding = taught_on.text, reading.get("encoding", "utf-8")
    source = source if _is_folder(source) else InputFile(source).source  # a pipe is read only once
    if kind == DICTIONARY:
        return _dictionary(text, source, reading)
    if kind == SENTENCES:
        return from_sentences(text, read_corpus(source, **reading, like=taught_on.splitting))
    table = read_table(file := next(Unpacker(encoding).files(source)))
    if kind == SHEET or _is_sheet(table):
        return _from_sheet(text, table)
    if is_dictionary(source, encoding):
        return _dictionary(text, source, reading)
    try:
        corpus = read_corpus(source, **reading, like=taught_on.splitting)
    except ReadError as error:
        try:
            return _dictionary(text, source, reading)
        except PosmiError:
            raise error from None
    if corpus.gold is None:
        with suppress(PosmiError):
            batch = _dictionary(text, source, reading)
            tags = set(batch.tags())
            if len(tags) < 3 or 4 * len(tags & text.index.keys()) < 3 * len(tags):
                return batch
        raise file.error(
            None,
            "this reads as text without tags, so there is nothing to learn. If it is a "
            "dictionary, set its kind (--kind) to that.",
        )
    batch = from_sentences(text, corpus)
    if len(batch.answers) < len(batch.tags()) / 2 and _is_word_list(corpus, file, table):
        return _dictionary(text, source, reading)
    return batch


def _is_folder(source: FileLike) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)


def from_frame(text: Text, frame: pd.DataFrame, kind: str | None = None) -> AnswerBatch:
    """Read a sheet, a dictionary, or tagged sentences as `corpus_from_sentences` takes them."""
    table = read_table(file := FrameFile(frame))
    if kind == SHEET or (not kind and _is_sheet(table)):
        return _from_sheet(text, table)
    if kind == DICTIONARY or (not kind and _is_dictionary_frame(file, table)):
        return _listed((word, entry.classes) for word, entry in read_entries(file).words(text))
    return from_sentences(text, corpus_from_sentences(frame))


def _is_dictionary_frame(file: FrameFile, table: Table) -> bool:
    """Whether it has a dictionary's headers, or a word and a tag in each row and no sentences."""
    if {"word", "tag"} <= set(table.keys) and table.column(SENTENCE_HEADERS) is None:
        return not FrameCorpus(file.frame, Splitting()).has_lists
    return is_plainly_dictionary(file)


def _from_mapping(entries: Mapping[Any, Any]) -> AnswerBatch:
    """Each word has a tag, several, or a missing value."""
    return _listed((word, tags if is_list_like(tags) else [tags]) for word, tags in entries.items())


def _listed(entries: Iterable[tuple[Any, Iterable[Any]]]) -> AnswerBatch:
    """Return a batch of dictionary entries, without any word or tag that is empty or missing."""
    batch = AnswerBatch(source="the dictionary")
    for word, tags in entries:
        for tag in tags:
            if all(pd.notna(value) and value != "" for value in (word, tag)):
                batch.listed[normalise(str(word))].append(normalise(str(tag)))
    return batch
