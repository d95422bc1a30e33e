"""Which column of a table holds the language's own text, and whether a row is a sentence."""

from itertools import pairwise

import regex

from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.tables.names import (
    CLDF_TEXT,
    GLOSS_HEADERS,
    SENTENCE_HEADERS,
    TAG_HEADERS,
    TEXT_HEADERS,
    TOKEN_HEADERS,
    TRANSLATION_HEADERS,
    WORD_HEADERS,
)
from posmi_core.corpus.tables.table import Table, are_numbers, share_of_phrases
from posmi_core.support.errors import quote

NOT_TEXT = {"id", "lemma", "feats", "deprel", "speaker", "comment", "notes", "source"}
NOT_TEXT |= {*TAG_HEADERS, *SENTENCE_HEADERS, *TRANSLATION_HEADERS, *GLOSS_HEADERS}
NOT_TEXT -= set(TEXT_HEADERS)
ENDED = regex.compile(r"\w\p{Sentence_Terminal}+\W*$")


def text_column(table: Table, tag_column: str | None) -> int | None:
    """Return the column of the text; or None for rows of words without a header."""
    if asked := table.file.layout.word_column:
        if (column := table.named(asked)) is None:
            raise table.choice(
                f"there is no column {quote(asked)}. Set the word column (--word-column) to:"
            )
        return column
    tag, keys = table.named(tag_column) if tag_column else None, table.keys
    candidates = [c for c in range(table.width) if c != tag and table.cells(c)]
    for key in (CLDF_TEXT, *WORD_HEADERS, *TEXT_HEADERS):
        for column in candidates:
            if keys[column] == key and (key in WORD_HEADERS or _varies(table.cells(column))):
                return column
    if not table.header and not any(holds_sentences(table, c) for c in candidates[:3]):
        return None
    candidates = [c for c in candidates if keys[c] not in NOT_TEXT and _varies(table.cells(c))]
    if len(candidates) > 1:
        candidates = [c for c in candidates if not holds_labels(table.cells(c))]
    if len(candidates) == 1:
        return candidates[0]
    if not table.sample:
        raise table.file.error(table.header_line, "the file ends without a single word.")
    cause = "it is unclear which column holds the text. Set the word column (--word-column) to:"
    raise table.choice(cause, table.header_line or None)


def _varies(cells: list[str]) -> bool:
    """Whether they could be text, and are no numbers or ids, nor one sentence on many rows."""
    counted = sum(any(map(str.isdigit, c[:40])) and c.count(" ") < 2 for c in cells)
    ids = counted == len(cells) and len({regex.sub(r"\d+", "", c) for c in cells}) < len(cells)
    lettered = any(map(str.isalpha, "".join(cells))) and not are_numbers(cells)
    return lettered and not ids and 2 * sum(a == b for a, b in pairwise(cells)) < len(cells)


def holds_labels(cells: list[str]) -> bool:
    """Whether they are a few values, or are in capitals as tags are."""
    if share_of_phrases(cells) > 0.5:
        return 4 * len(set(cells)) <= len(cells)
    capitals = all(cell == cell.upper() for cell in cells) and any(map(str.isupper, cells))
    return capitals or len(set(cells)) <= max(len(cells) / 8, min(len(cells) * 0.7, 20))


def holds_sentences(table: Table, column: int) -> bool:
    """Whether its cells are sentences. In some languages, a word may have spaces in it too."""
    cells, key = table.cells(column), table.keys[column] if table.header else ""
    if key == CLDF_TEXT or not cells:
        return bool(cells)
    if key in TOKEN_HEADERS:
        return False
    ended = sum(ENDED.search(cell[-20:]) is not None for cell in cells) / len(cells)
    unspaced = scripts.has_long_runs("\n".join(cell[:100] for cell in cells[:200]))
    length = sum(map(len, cells)) / len(cells)
    if (unspaced and length > 7) or (ended > 0.5 and length > 4):
        return True
    if key in (*WORD_HEADERS, *TEXT_HEADERS) or table.column(TRANSLATION_HEADERS) is not None:
        return share_of_phrases(cells) > 0.4
    return sum(cell.count(" ") > 1 for cell in cells) >= 0.4 * len(cells)
