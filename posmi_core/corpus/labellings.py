"""Another tool's labels for a corpus: a Brown `paths` file, or a label for each token."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import SAMPLE_LINES, InputFile, Line, split_at_spaces
from posmi_core.corpus.tables import Table, read_table
from posmi_core.corpus.tables.names import TAG_HEADERS, WORD_HEADERS
from posmi_core.corpus.text import Ints, Text
from posmi_core.support import limits
from posmi_core.support.errors import quote

UNLISTED = "unlisted"
LABEL_HEADERS = [name for name in TAG_HEADERS if name != "gold"]
LEAST_COVERAGE = 0.25  # of the tokens; the punctuation of any language can cover nearly as many
PATH = re.compile(r"([01]+)[\t ]+(.+?)[\t ]+\d+\s*")


def read_labels(file: InputFile, text: Text) -> tuple[Ints, tuple[str, ...]]:
    """(N,) labels, and their names. Labels that count from 0, with few gaps, keep their numbers."""
    limits.check_limit(file.size, limits.MAX_INPUT_BYTES, "bytes (1 GB)")
    table = read_table(file)
    lines = [line for _, line in islice(_path_lines(table), SAMPLE_LINES)]
    paths = [match[2] for line in lines if (match := PATH.fullmatch(line))]
    only_numbers = all(word.replace(" ", "").isdecimal() for word in paths)
    is_paths = 2 * len(paths) > len(lines) and not only_numbers
    index: dict[str, int] = {}
    labels = []
    for label in (_by_word if is_paths else _by_token)(file, table, text):
        labels.append(index.setdefault(label, len(index)))
        limits.check_limit(len(index), limits.MAX_CLUSTERS, "clusters")
    ids = np.array(labels)[text.tokens] if is_paths else np.array(labels)
    numeric = not is_paths and all(re.fullmatch(r"0|[1-9]\d{0,17}", name) for name in index)
    count = max(map(int, index)) + 1 if numeric else 0
    if numeric and count <= min(len(index) + max(5, len(index) // 4), limits.MAX_CLUSTERS):
        return np.array(list(map(int, index)), np.int16)[ids], tuple(map(str, range(max(2, count))))
    if len(index) < 2:
        raise file.error(None, "it gives every token the same label.")
    names = sorted(index, key=int) if numeric else sorted(index)
    return np.array([names.index(name) for name in index], np.int16)[ids], tuple(names)


def _path_lines(table: Table) -> Iterator[Line]:
    """The lines as a clustering tool wrote them, also if a spreadsheet has saved them since."""
    if table.separator in ",;" and table.width == 3:
        return ((number, "\t".join(row)) for number, row in table.rows() if any(row))
    return (pair for pair in table.file.lines() if pair[1].strip())


def _by_word(file: InputFile, table: Table, text: Text) -> list[str]:
    """A word that the file lacks, as it does below the tool's least count, gets a cluster apart."""
    found = {}
    for number, line in _path_lines(table):
        if match := PATH.fullmatch(line):
            found[normalise(match[2])] = match[1]
        else:
            raise file.error(
                number, f"expected a bit string, a word and a count, but found {quote(line)}."
            )
    if found.keys().isdisjoint(text.words):
        raise file.error(file.sample[0][0], "none of the words from here on is in the corpus.")
    listed = np.array([word in found for word in text.words])
    if (share := listed[text.tokens].mean()) < LEAST_COVERAGE:
        raise file.error(
            None,
            f"its words cover only {_percent(share)} of the corpus's tokens. "
            "Was it made from another corpus?",
        )
    return [found.get(word, UNLISTED) for word in text.words]


def _percent(share: float) -> str:
    """Write a share as a percentage, rounded down so that 100% means all."""
    return f"{int(1_000 * share) / 10:g}%"


def coverage(text: Text, labels: Ints, names: tuple[str, ...]) -> str | None:
    """Return a warning if the labels leave some words out."""
    if UNLISTED not in names:
        return None
    missed = text.tokens[labels == names.index(UNLISTED)]
    share = _percent((len(text) - len(missed)) / len(text))
    return (
        f"The file covers {share} of the corpus's tokens, "
        f"and {len(text.words) - len(np.unique(missed)):,} of its {len(text.words):,} word types. "
        f"The rest form the cluster {UNLISTED}, which counts in the scores."
    )


def _labels(table: Table, text: Text) -> Iterator[tuple[int, str | None, str, bool]]:
    """Each label's line, its word if that is given, itself, and whether a sentence starts there."""
    word, label = table.column(WORD_HEADERS) or 0, table.column(LABEL_HEADERS)
    opening = [normalise(cell) for cell in table.cells(word)[:20]]
    is_pairs = table.width == 2 and all(len(row) <= 2 for row in table.sample)
    if table.header or (is_pairs and 2 * sum(w in text.index for w in opening) > len(opening)):
        label = min(1, table.width - 1) if label is None else label
        for number, row in table.rows():
            if any(row) and not row[label]:
                raise table.file.error(
                    number, f"expected a word and its label but found {table.shown(row)}."
                )
            if any(row):
                yield number, None if word == label else normalise(row[word]), row[label], False
        return
    starts = False
    for number, line in table.file.lines():
        cells = split_at_spaces(line)
        for at, cell in enumerate(cells):
            yield number, None, cell, not at and (starts or len(cells) > 1)
        starts = len(cells) != 1


def _by_token(file: InputFile, table: Table, text: Text) -> Iterator[str]:
    starts, position, number = set(text.offsets.tolist()), 0, 1
    for number, word, label, starts_sentence in _labels(table, text):
        if position == len(text):
            raise file.error(
                number, f"the corpus has only {len(text):,} tokens, and the labels go on."
            )
        expected = text.words[text.tokens[position]]
        if word not in (None, expected):
            raise file.error(
                number, f"expected the word {quote(expected)} but found {quote(word or '')}."
            )
        if starts_sentence and position not in starts:
            raise file.error(
                number,
                f"a sentence starts here, but the corpus is within one, at {quote(expected)}.",
            )
        yield normalise(label)
        position += 1
    if position < len(text):
        raise file.error(
            number, f"the labels end after {position:,} of the corpus's {len(text):,} tokens."
        )
