"""Another tool's labels for a corpus: a Brown `paths` file, or a label for each token."""

import re
from collections.abc import Iterator

import numpy as np

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import split_at_spaces
from posmi_core.corpus.formats.table import TAG_HEADERS, WORD_HEADERS, Splitter, Table, survey
from posmi_core.corpus.text import Ints, Text
from posmi_core.support import limits
from posmi_core.support.errors import quote

UNLISTED = "unlisted"
LEAST_COVERAGE = 0.25  # of the tokens; the punctuation of any language can cover nearly as many
PATH = re.compile(r"([01]+)[\t ]+(.+?)[\t ]+\d+\s*")


def read_labels(file: InputFile, text: Text) -> tuple[Ints, tuple[str, ...]]:
    """(N,) labels, and their names. Labels that count from 0, with few gaps, keep their numbers."""
    limits.check_limit(file.size, limits.MAX_INPUT_BYTES, "bytes (1 GB)")
    table = survey(file)
    lines = [_tabbed(table, line) for _, line in file.sample if line.strip()]
    paths = [match[2] for line in lines if (match := PATH.fullmatch(line))]
    is_paths = 2 * len(paths) > len(lines) and not all(
        p.replace(" ", "").isdecimal() for p in paths
    )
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


def _tabbed(table: Table, line: str) -> str:
    """A line of paths that a spreadsheet has saved, as the tool wrote it."""
    return "\t".join(table.split(line)) if table.separator in ",;" and table.width == 3 else line


def _by_word(file: InputFile, table: Table, text: Text) -> list[str]:
    """A word that the file lacks, as it does below the tool's least count, gets a cluster apart."""
    found = {}
    for number, line in file.lines():
        if match := PATH.fullmatch(line := _tabbed(table, line)):
            found[normalise(match[2])] = match[1]
        elif line.strip():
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
    """Rounded down, so that 100% is all."""
    return f"{int(1_000 * share) / 10:g}%"


def coverage(text: Text, labels: Ints, names: tuple[str, ...]) -> str | None:
    """What to say of labels that leave some words out."""
    if UNLISTED not in names:
        return None
    missed = text.tokens[labels == names.index(UNLISTED)]
    share = _percent((len(text) - len(missed)) / len(text))
    return (
        f"The file covers {share} of the corpus's tokens, "
        f"and {len(text.words) - len(np.unique(missed)):,} of its {len(text.words):,} word types. "
        f"The rest form the cluster {UNLISTED}, which counts in the scores."
    )


def _rows(file: InputFile, table: Table, text: Text) -> Iterator[tuple[int, str | None, str, bool]]:
    """Line, word if given, label, and whether the file starts a sentence there."""
    split: Splitter = table.split if table.width > 1 else split_at_spaces
    word_at, label_at = table.column(WORD_HEADERS) or 0, table.column(TAG_HEADERS)
    widths = {len(row) for row in table.rows}
    opening = [normalise(row[word_at]) for row in table.rows[:20] if row[word_at:]]
    worded = bool(table.header) or (
        table.width == 2
        and 2 * sum(w in text.index for w in opening) > len(opening)
        and widths <= {1, 2}
    )
    fresh = False
    for number, line in file.lines():
        if number <= table.header_line:
            continue
        cells = split(line) if worded else split_at_spaces(line)
        if not any(cells):
            fresh = True
        elif not worded:
            yield from (
                (number, None, cell, not at and (fresh or len(cells) > 1))
                for at, cell in enumerate(cells)
            )
            fresh = len(cells) > 1
        elif (
            len(cells) <= max(word_at, label_at or 1)
            or not cells[1 if label_at is None else label_at]
        ):
            raise file.error(number, f"expected a word and its label but found {quote(line)}.")
        else:
            yield (
                number,
                normalise(cells[word_at]),
                cells[1 if label_at is None else label_at],
                fresh,
            )
            fresh = False


def _by_token(file: InputFile, table: Table, text: Text) -> Iterator[str]:
    starts, position, number = set(text.offsets.tolist()), 0, 1
    for number, word, label, fresh in _rows(file, table, text):
        if position == len(text):
            raise file.error(
                number, f"the corpus has only {len(text):,} tokens, and the labels go on."
            )
        own = text.words[text.tokens[position]]
        if word not in (None, own):
            raise file.error(
                number, f"expected the word {quote(own)} but found {quote(word or '')}."
            )
        if fresh and word is None and position not in starts:
            raise file.error(
                number, f"a sentence starts here, but the corpus is within one, at {quote(own)}."
            )
        yield normalise(label)
        position += 1
    if position < len(text):
        raise file.error(
            number, f"the labels end after {position:,} of the corpus's {len(text):,} tokens."
        )
