"""A DataFrame as a corpus. It is read as the same table in a file would be."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from posmi_core.corpus.formats import columns, sentence_rows
from posmi_core.corpus.formats.layer_columns import LayerColumns
from posmi_core.corpus.formats.reader import NO_COLUMN, FileContents
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.tables import FrameFile, read_table
from posmi_core.corpus.tables.frames import LISTS
from posmi_core.corpus.tables.names import SENTENCE_HEADERS, TAG_HEADERS, TEXT_HEADERS
from posmi_core.corpus.tables.text_column import holds_sentences, text_column
from posmi_core.corpus.text import AnnotatedSentence
from posmi_core.support.errors import ChoiceError


class FrameCorpus:
    """A DataFrame with a row for each token or sentence. Only a column named so holds tags."""

    def __init__(self, frame: Any, like: Splitting) -> None:
        self.file = file = FrameFile(frame)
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
        self._by_sentence |= self.has_lists
        self.layers = LayerColumns.of(table, text, self._tag, by_word=not self._by_sentence)

    def _holds_lists(self, column: int | None) -> bool:
        cells = () if column is None else self.file.frame.iloc[:1_000, column]
        return any(isinstance(cell, LISTS) for cell in cells)

    def read(self) -> FileContents:
        """Read it as the same table in a file is read."""
        read = sentence_rows.read if self._by_sentence else columns.read
        return read(self.file, NO_COLUMN if self._tag is None else None)

    def sentences(self) -> Iterable[Any]:
        """Return each sentence as a list of words, or as a string."""
        if self._by_sentence:
            return list(self.file.frame.iloc[:, self._text])
        return [words for words, *_ in columns.read(self.file, NO_COLUMN).sentences if words]

    def tag_lists(self) -> Iterable[Any] | None:
        return self.file.frame.iloc[:, self._tag] if self._holds_lists(self._tag) else None

    def with_layers(self, sentences: Iterable[AnnotatedSentence]) -> Iterator[AnnotatedSentence]:
        """Give what was made of `sentences()` the layers that the other columns hold."""
        if not self._by_sentence:
            read = columns.sentences_of(columns.WordRows.of(self.file, NO_COLUMN))
            yield from (b._replace(tags=a.tags) for a, b in zip(sentences, read, strict=True))
            return
        rows = chain.from_iterable(rows for _, rows in self.file.batches())
        for sentence, row in zip(sentences, rows, strict=True):
            morphemes, glosses = self.layers.by_word(sentence.words, row)
            translations = self.layers.translations_in(row)
            yield sentence._replace(translations=translations, glosses=glosses, morphemes=morphemes)
