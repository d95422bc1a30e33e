"""The table of formats, and how a file's format is recognised."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import (
    columns,
    conll,
    flex,
    inline,
    json_lines,
    paired,
    penn,
    plain,
    sentence_rows,
    standard_format,
    toolbox,
    usfm,
    vertical,
    webanno,
)
from posmi_core.corpus.formats.elan import eaf, export
from posmi_core.corpus.formats.elan import reading as elan
from posmi_core.corpus.formats.reader import FileContents
from posmi_core.corpus.formats.sizing import Count, leaves, numbered, rows, spaced
from posmi_core.corpus.formats.xml_files import root_tag
from posmi_core.corpus.tables import Table, read_table
from posmi_core.corpus.tables.headers import is_delimited
from posmi_core.corpus.tables.text_column import holds_sentences, text_column


@dataclass(frozen=True)
class Format:
    """How a format is shown and read. `count` roughly counts its tokens, if that can be done."""

    title: str
    read: Callable[[InputFile, str | None], FileContents]
    count: Count | None = None
    has_columns: bool = False  # then `read` takes the tag column asked for
    splits: bool = False  # then the extra word characters apply


FORMATS = {
    "conllu": Format("CoNLL-U", partial(conll.read, names=("UPOS", "XPOS")), numbered, True),
    "conllx": Format("CoNLL-X", partial(conll.read, names=("CPOSTAG", "POSTAG")), numbered, True),
    "columns": Format("Word and tag columns", columns.read, rows, True),
    "sentences": Format("A sentence to a row", sentence_rows.read, has_columns=True),
    "flex": Format("FLEx text", flex.read, has_columns=True),
    "elan": Format("ELAN", elan.read, has_columns=True),
    "elantab": Format("ELAN's tab-delimited text", elan.read_export, has_columns=True),
    "toolbox": Format("Toolbox text", toolbox.read, has_columns=True),
    "usfm": Format("USFM", usfm.read),
    "webanno": Format("WebAnno TSV", webanno.read, has_columns=True),
    "word/tag": Format("word/TAG", partial(inline.read, mark="/"), spaced),
    "word_tag": Format("word_TAG", partial(inline.read, mark="_"), spaced),
    "pos": Format("Penn .pos", penn.read_pos),
    "trees": Format("Bracketed trees", penn.read_trees, leaves),
    "vertical": Format("Vertical, with markup", vertical.read, rows, True),
    "jsonl": Format("JSON Lines", json_lines.read, has_columns=True),
    "paired": Format(".words and .tags", paired.read, spaced),
    "tokenised": Format("Tokenised text", plain.read_tokenised, spaced),
    "lines": Format(
        "A sentence to a line", partial(plain.read_text, by_line=True), spaced, splits=True
    ),
    "text": Format("Raw text", partial(plain.read_text, by_line=False), spaced, splits=True),
}


def kind_of_table(table: Table, tag_column: str | None) -> str:
    column = text_column(table, tag_column)
    return "sentences" if column is not None and holds_sentences(table, column) else "columns"


def _field_format(file: InputFile) -> str | None:
    """The format, if it is a field linguist's. XML comes first, since it states its encoding."""
    root = root_tag(file)
    if root == eaf.ROOT or (root and flex.detect(file)):
        return "elan" if root == eaf.ROOT else "flex"
    if root == "lift":
        raise file.error(None, "this is a LIFT dictionary, and no text. It can teach a run.")
    if usfm.detect(file):
        return "usfm"
    if standard_format.detect(file):
        return "toolbox"
    return "webanno" if webanno.detect(file) else None


def detect(file: InputFile, tag_column: str | None = None) -> str:
    """A file's key in FORMATS. Those with markup or names of their own are tried first."""
    if file.tags:
        return "paired"
    if found := _field_format(file) or conll.detect(file) or penn.detect(file):
        return found
    if json_lines.detect(file):
        return "jsonl"
    if plain.has_verse_ranges(file):
        lines = [line for _, line in file.sample]
        return "tokenised" if plain.looks_tokenised(lines, file.like) else "lines"
    if vertical.detect(file):
        return "vertical"
    if export.shape_of(file):
        return "elantab"
    table = read_table(file, tag_column)
    if table.header or file.layout.word_column:
        return kind_of_table(table, tag_column)
    return _format_without_header(table, tag_column) or _untagged_format(table)


def _format_without_header(table: Table, tag_column: str | None) -> str | None:
    """The format, if the words have their tags attached, or the lines are plainly a table's."""
    shares = {f"word{mark}tag": inline.share_tagged(table.file, mark) for mark in "/_"}
    attached = max(shares, key=shares.__getitem__)
    if shares[attached] > (0.9 if table.is_tabbed else 0.6):
        return attached
    if is_delimited(table) and kind_of_table(table, tag_column) == "sentences":
        return "sentences"
    phrases = sum(cell.count(" ") > 2 for row in table.sample for cell in row[:2])
    delimited = table.is_tabbed or (table.separator != " " and table.has_repeating_column)
    if table.has_tag_like_column or (delimited and 2 * phrases < len(table.sample)):
        return "columns"
    return attached if shares[attached] > 0.3 else None


def _untagged_format(table: Table) -> str:
    """Raw text, tokenised text or a word to a line. Lines that may yet hold tags are refused."""
    file, rows = table.file, len(table.sample)
    lines = [line for _, line in file.sample]
    if not table.is_tabbed and plain.has_unspaced_words(lines, file.like):
        return "text"
    tokenised = plain.looks_tokenised(lines, file.like)
    has_spaces = any(" " in line.strip() for line in lines)
    if tokenised and rows > 1 and not has_spaces:
        return "columns"
    are_pairs = table.width == 2 and rows > 2 and (tokenised or not has_spaces)
    has_gaps = rows > len(lines) - rows > 1
    if table.is_tabbed or are_pairs or (has_gaps and table.has_repeating_column):
        raise file.error(
            file.sample[0][0],
            "it is unclear whether these lines are a word and its tag, or sentences. "
            "Set the format (--format) to columns, tokenised or text.",
        )
    return "tokenised" if tokenised else "text"
