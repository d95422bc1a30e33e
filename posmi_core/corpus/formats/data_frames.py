"""A DataFrame as a corpus. It is read as the same table in a file would be."""

import warnings
from collections.abc import Iterable
from typing import Any

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.formats import columns, sentence_rows
from posmi_core.corpus.formats.reader import NO_COLUMN
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.tables import FrameFile, read_table
from posmi_core.corpus.tables.frames import LISTS
from posmi_core.corpus.tables.names import SENTENCE_HEADERS, TAG_HEADERS, TEXT_HEADERS
from posmi_core.corpus.tables.text_column import holds_sentences, text_column
from posmi_core.support.errors import ChoiceError


class FrameCorpus:
    def __init__(self, frame: Any, like: Splitting) -> None:
        self._file = file = FrameFile(frame)
        file.like, table = like, read_table(file)
        try:
            text = text_column(table, None) or 0
        except ChoiceError as error:
            cause = "it is unclear which column holds the text. Call it word if a row is a token, "
            cause += "or text if a row is a sentence:"
            raise ChoiceError(file.name, None, cause, error.choices) from None
        self._text, self._tag = text, table.column(TAG_HEADERS)
        has_ids = table.column(SENTENCE_HEADERS) not in (None, text)
        is_text = table.keys[text] in TEXT_HEADERS and " " in "".join(table.cells(text))
        self._by_sentence = holds_sentences(table, text) or (is_text and not has_ids)
        self.has_lists = self._holds_lists(text)

    def _holds_lists(self, column: int | None) -> bool:
        cells = () if column is None else self._file.frame.iloc[:1_000, column]
        return any(isinstance(cell, LISTS) for cell in cells)

    def add_to(self, builder: CorpusBuilder) -> Splitting:
        """Add the sentences, with tags only from a column named so. Return how they were split."""
        reader = sentence_rows if self._by_sentence else columns
        reading = reader.read(self._file, NO_COLUMN if self._tag is None else None)
        builder.add(reading.sentences, reading.gloss_language)
        for warning in self._file.warnings:
            warnings.warn(warning, stacklevel=4)
        return reading.splitting or self._file.like

    def sentences(self) -> Iterable[Any]:
        """Return each sentence as a list of words, or as a string."""
        if self.has_lists or self._by_sentence:
            return list(self._file.frame.iloc[:, self._text])
        return [words for words, *_ in columns.read(self._file, NO_COLUMN).sentences if words]

    def tag_lists(self) -> Iterable[Any] | None:
        return self._file.frame.iloc[:, self._tag] if self._holds_lists(self._tag) else None
