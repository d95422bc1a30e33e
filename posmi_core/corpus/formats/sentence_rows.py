"""A table with a sentence to a row, such as a CLDF ExampleTable."""

import re
from collections.abc import Iterator
from dataclasses import replace

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import plain
from posmi_core.corpus.formats.interlinear import aligned
from posmi_core.corpus.formats.layer_columns import LayerColumns, items_of
from posmi_core.corpus.formats.reader import NO_COLUMN, FileContents
from posmi_core.corpus.formats.sizing import refuse_long
from posmi_core.corpus.formats.tiers import listed
from posmi_core.corpus.formats.transcripts import Transcript, Utterance, as_written
from posmi_core.corpus.tables import read_table
from posmi_core.corpus.tables.names import CLDF_TEXT, REFERENCE_HEADERS, TAG_HEADERS
from posmi_core.corpus.tables.table import cell_of
from posmi_core.corpus.tables.text_column import text_column
from posmi_core.support.errors import quote

VERSE_HEADERS = ("book", "chapter", "verse")
WORDS = re.compile(r"[^ \t\n]+").findall


class SentenceRows:
    """A table of sentences, and what each of its columns holds."""

    def __init__(self, file: InputFile, tag_column: str | None) -> None:
        self.table = table = read_table(file, tag_column)
        self.text = text_column(table, tag_column) or 0
        self.tag = self._tag_column(tag_column)
        verse = [c for key in VERSE_HEADERS if (c := table.column([key])) is not None]
        self.reference = verse if len(verse) > 1 else [table.column(REFERENCE_HEADERS)]
        self.layers = LayerColumns.of(table, self.text, self.tag, by_word=False)
        self.is_cldf = table.column([CLDF_TEXT]) is not None
        lines = table.cells(self.text)
        self.tokenised = plain.looks_tokenised(lines, file.like) and (
            self.tag is not None or any(re.search(r" [.!?]$", line) for line in lines)
        )

    def _tag_column(self, asked: str | None) -> int | None:
        """Find a column with a tag for each word. A label for a whole sentence is no tag."""
        if asked == NO_COLUMN:
            return None
        table = self.table
        column = table.named(asked) if asked else table.column(TAG_HEADERS)
        if column is not None and column != self.text:
            rows = [r for r in table.sample if len(r) > max(column, self.text) and r[column]]
            rows = [row for row in rows if " " in row[self.text]]
            fitting = [r for r in rows if aligned(WORDS(r[self.text]), items_of(r[column]))]
            if len(fitting) > (0 if asked else 0.8 * len(rows)):
                return column
        if asked:
            cause = f"there is no column {quote(asked)} with a tag for each word of a sentence."
            raise table.file.error(None, f"{cause} Set the tag column (--tag-column) to none.")
        return None

    def utterances(self) -> Iterator[Utterance[int]]:
        """Yield each row's sentence, whose place is the row's first line."""
        for number, row in self.table.rows(self.text, needed=self.text + 1):
            if not any(row):
                continue
            words = WORDS(row[self.text])
            tags = (
                aligned(words, items_of(cell_of(row, self.tag))) if self.tag is not None else None
            )
            reference = " ".join(cell_of(row, column) for column in self.reference)
            morphemes, glosses = self.layers.by_word(words, row)
            yield Utterance(
                words,
                tags or [],
                " ".join(reference.split()),
                self.layers.translations_in(row),
                number,
                self.tokenised,
                glosses,
                morphemes,
            )


def read(file: InputFile, tag_column: str | None) -> FileContents:
    rows = SentenceRows(file, tag_column)
    table = rows.table
    refuse_long(file, (len(utterance.words) for utterance in rows.utterances()))
    notes = [f"The sentences are in column {quote(table.name(rows.text))}."]
    notes += table.header_notes
    notes += rows.layers.notes(table)
    language = table.column(["languageid"])
    if language is not None and len(languages := dict.fromkeys(table.cells(language))) > 1:
        notes.append(f"They are in several languages, which are read as one: {listed(languages)}.")
    is_interlinear = (rows.layers.glosses, rows.layers.morphemes) != (None, None)
    if rows.is_cldf or is_interlinear or rows.tag is not None or rows.tokenised:
        tag = None if rows.tag is None else table.name(rows.tag)
        contents = Transcript(file, rows.utterances(), tag, notes).contents
    else:
        contents = as_written(rows.utterances(), table.cells(rows.text), file, notes)
    return replace(contents, columns=table.previews(), gloss_language=rows.layers.gloss_language)
