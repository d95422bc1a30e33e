"""A row per word, with its tag in another column: TSV, CSV, CoNLL-2000 and the like."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress, groupby

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.conll import NOT_A_WORD
from posmi_core.corpus.formats.layer_columns import LayerColumns
from posmi_core.corpus.formats.reader import NO_COLUMN, NO_TAG, FileContents
from posmi_core.corpus.metadata import REFERENCE
from posmi_core.corpus.tables import FrameFile, Table, read_table
from posmi_core.corpus.tables.dialects import SEPARATORS, UNCLOSED
from posmi_core.corpus.tables.names import (
    DOCUMENT_HEADERS,
    GLOSS_HEADERS,
    MORPHEME_HEADERS,
    REFERENCE_HEADERS,
    SENTENCE_HEADERS,
    TAG_HEADERS,
    TRANSLATION_HEADERS,
    WORD_HEADERS,
)
from posmi_core.corpus.tables.text_column import holds_labels, text_column
from posmi_core.corpus.text import AnnotatedSentence
from posmi_core.support.errors import ChoiceError, quote

DOCUMENT_MARKER = "-DOCSTART-"
NO_TAGS = {*DOCUMENT_HEADERS, *SENTENCE_HEADERS, *REFERENCE_HEADERS, *TRANSLATION_HEADERS}
NO_TAGS |= {*GLOSS_HEADERS, *MORPHEME_HEADERS}
NO_TAGS |= {"lemma", "tokenid", "speaker", "posmitag", "posmiprobability"}
READ_AS_MISSING = (
    " pandas reads words such as null and NA as missing, unless keep_default_na=False."
)
LONE_SENTENCE = 200  # words
SENTENCE_ENDS = frozenset(".!?。！？।؟")


@dataclass(frozen=True)
class WordRows:
    """A table, and what each of its columns holds."""

    table: Table
    word: int
    tag: int | None
    sentence: int | None
    marked: bool  # whether an id or an empty row marks each sentence

    @classmethod
    def of(cls, file: InputFile, tag_column: str | None) -> "WordRows":
        table = read_table(file, tag_column)
        if table.header or file.layout.word_column:
            word = text_column(table, tag_column) or 0
        else:
            word = int(table.numbered or (tag_column == "1" and table.width > 1))
            if table.width > 1:
                _refuse_doubtful(table, word, guessing=tag_column is None)
        sentence = _sentence_column(table, word)
        tag = _tag_column(table, word, sentence, tag_column)
        return cls(table, word, tag, sentence, sentence is not None or _has_gaps(table))

    @cached_property
    def layers(self) -> LayerColumns:
        return LayerColumns.of(self.table, self.word, self.tag, by_word=True)


def read(file: InputFile, tag_column: str | None) -> FileContents:
    rows = WordRows.of(file, tag_column)
    table = rows.table
    notes = [f"Columns are separated by {SEPARATORS[table.separator]}."] if table.width > 1 else []
    if table.header:
        notes += table.header_notes
        if table.keys[rows.word] not in WORD_HEADERS:
            notes.append(f"The words are in column {quote(table.name(rows.word))}.")
    elif table.numbered and rows.word == 1:
        notes.append("The first column holds numbers, so words come from the second.")
    if not rows.marked:
        notes.append("No empty line marks a sentence, so each ends at a full stop, ! or ?.")
    shown = None if rows.tag is None else table.name(rows.tag)
    notes += rows.layers.notes(table)
    return FileContents(
        sentences_of(rows),
        shown,
        tuple(notes),
        columns=table.previews(),
        gloss_language=rows.layers.gloss_language,
    )


def _sentence_column(table: Table, word: int) -> int | None:
    """Find the sentences' ids: by their header, or as numbers that last a sentence's length."""
    if not table.header:
        repeats = len({row[0] for row in table.sample[:3]}) < len(table.sample[:3])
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
        if numbered and column != word and 0 < len(ids) < len(table.sample) < 60 * len(ids):
            runs[column] = len(ids)
    return max(runs, key=runs.__getitem__, default=None)


def _refuse_doubtful(table: Table, word: int, guessing: bool) -> None:
    """Refuse a table without a header if a title, or a column of tags, could pass for words."""
    file, (first, *rest) = table.file, table.sample
    filled = [row for row in rest if all(row[word : word + 2]) and len(row) > word + 1]
    if not any(first[1:]) and first[0] != DOCUMENT_MARKER and len(filled) > 0.9 * len(rest):
        raise file.error(
            table.sample_lines[0],
            f"{quote(first[0])} has no tag. If it is a title, remove it or put a header such as "
            "“word, tag” below it. If it is a word, give it the tag _.",
        )
    words, tags = ({row[column] for row in filled} for column in (word, word + 1))
    if guessing and len(tags) > max(20, 1.5 * len(words)):
        raise file.error(
            table.sample_lines[0],
            f"column {word + 1} looks like tags, and column {word + 2} like words. "
            "Set the tag column (--tag-column) to the one that holds the tags.",
        )


def _holds_lemmas(table: Table, word: int, column: int) -> bool:
    """Whether its cells often start as their words do. Short words can be their own tags."""
    pairs = [
        (row[word].lower(), row[column].lower())
        for row in table.sample
        if len(row) > column and row[word].isalpha() and len(row[word]) > 2
    ]
    return 2 * sum(form[:3] == cell[:3] for form, cell in pairs) > len(pairs)


def _tag_column(table: Table, word: int, sentence: int | None, asked: str | None) -> int | None:
    if asked == NO_COLUMN:
        return None
    if asked is not None:
        if (column := table.named(asked)) in (None, word):
            others = [table.name(c) if c != word else NO_COLUMN for c in range(table.width)]
            raise table.file.error(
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
    layers = LayerColumns.of(table, word, None, by_word=True).columns
    left = [c for c in left if table.keys[c] not in NO_TAGS and c not in layers]
    left = [c for c in left if not all(map(str.isdecimal, table.cells(c)))]
    if len(left) == 1 and holds_labels(table.cells(left[0])):
        return left[0]
    if left:
        cause = "it is unclear which column holds the tags. "
        cause += "Set the tag column (--tag-column) to none, or to one of these:"
        samples = table.previews()
        choices = {name: samples.get(name, "") for name in map(table.name, left)}
        raise ChoiceError(table.file.name, table.header_line, cause, choices)
    return None


def _has_gaps(table: Table) -> bool:
    """Whether empty rows mark the sentences. Those at the end of a file mean nothing, unless
    a single one closes what is short enough to be one sentence."""
    words = gaps = 0
    for _, row in table.rows():
        if not any(row):
            gaps += words > 0
        elif gaps:
            return True
        else:
            words += 1
    return gaps == 1 and words <= LONE_SENTENCE


@lru_cache(2)
def _id(typed: str) -> str:
    """A sentence's id, whatever its letter case, the width of its digits or a final `.0`."""
    return unicodedata.normalize("NFKC", typed).casefold().removesuffix(".0")


def _token_numbers(table: Table) -> int | None:
    """The column that numbers the words as CoNLL-U does, where 1-2 is a range of two."""
    column = table.column(("tokenid", "id", "tid"))
    cells = [] if column is None else table.cells(column)
    return column if 2 * sum(map(str.isdecimal, cells)) > len(cells) else None


def _sentence_rows(rows: WordRows) -> Iterator[tuple[list[int], list[list[str]]]]:
    """Yield each sentence's lines and rows, without the rows that only mark a boundary."""
    table, word, sentence = rows.table, rows.word, rows.sentence
    document, ends_at_stops = table.column(DOCUMENT_HEADERS), not rows.marked
    lines, group, current = list[int](), list[list[str]](), ""
    for line, row in table.rows(word, needed=1 + max(word, rows.tag or 0, sentence or 0)):
        if not row[word] or row[0] == DOCUMENT_MARKER:
            if any(row) and row[0] != DOCUMENT_MARKER:
                advice = READ_AS_MISSING * isinstance(table.file, FrameFile)
                cause = f"the word is missing from column {word + 1}.{advice}"
                raise table.file.error(line, cause)
            if sentence is None and group:
                yield lines, group
                lines, group = [], []
            continue
        if sentence is not None and row[sentence]:
            id = row[sentence] if document is None else f"{row[document]} {row[sentence]}"
            if id != current:
                if group and _id(id) != _id(current):
                    yield lines, group
                    lines, group = [], []
                current = id
        lines.append(line)
        group.append(row)
        if ends_at_stops and row[word] in SENTENCE_ENDS:
            yield lines, group
            lines, group = [], []
    yield lines, group


def _on_one_line(table: Table, lines: list[int], cells: Sequence[str]) -> Sequence[str]:
    """Return a sentence's words or tags without tabs. None of them may span lines."""
    if not table.dialect.quoted or "".join(cells).isprintable():
        return cells
    for line, cell in zip(lines, cells, strict=True):
        if "\n" in cell:
            raise table.file.error(line, UNCLOSED)
    return [cell.replace("\t", " ") for cell in cells]


def sentences_of(
    rows: WordRows, word_lines: list[int] | None = None
) -> Iterator[AnnotatedSentence]:
    """Yield the sentences, and append each word's line to `word_lines`, if that is given."""
    table, layers, numbers = rows.table, rows.layers, _token_numbers(rows.table)
    missing = {NO_TAG, "NA"} if table.column(["tokenid"]) is not None else {NO_TAG}
    reference, has_layers = table.column(("reference", "ref")), bool(layers.columns)

    def values(cells: Sequence[str]) -> Sequence[str]:
        return cells if missing.isdisjoint(cells) else ["" if c in missing else c for c in cells]

    for lines, group in _sentence_rows(rows):
        if numbers is not None:
            are_words = [not NOT_A_WORD.fullmatch(row[numbers]) for row in group]
            lines, group = list(compress(lines, are_words)), list(compress(group, are_words))
        if not group:
            continue
        if word_lines is not None:
            word_lines += lines
        columns = list(zip(*group, strict=False))
        words = _on_one_line(table, lines, columns[rows.word])
        tags = [""] * len(words) if rows.tag is None else columns[rows.tag]
        about = {} if reference is None else {REFERENCE: group[0][reference]}
        sentence = AnnotatedSentence(words, values(_on_one_line(table, lines, tags)), about)
        if has_layers:
            glosses, morphemes = (
                () if c is None else values(columns[c]) for c in (layers.glosses, layers.morphemes)
            )
            translations = layers.translations_in(group[0])
            sentence = AnnotatedSentence(*sentence[:3], translations, glosses, morphemes)
        yield sentence
