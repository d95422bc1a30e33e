"""word/TAG and word_TAG, a sentence to a line."""

from collections.abc import Container, Iterator

from posmi_core.corpus.builder import Sentence
from posmi_core.corpus.files import InputFile, split_at_spaces
from posmi_core.corpus.formats.columns import SENTENCE_ENDS
from posmi_core.corpus.formats.reader import NO_TAG, FileContents
from posmi_core.support.errors import quote


def share_tagged(file: InputFile, mark: str) -> float:
    """The share of the sample's tokens that have the mark inside them, web addresses aside."""
    if not any(mark in line for _, line in file.sample):
        return 0.0
    tokens = [token for _, line in file.sample for token in split_at_spaces(line[:10_000])]
    marked = (token for token in tokens if mark in token[1:-1] and "://" not in token)
    return sum(1 for _ in marked) / max(1, len(tokens))


def read(file: InputFile, tag_column: str | None, mark: str) -> FileContents:
    return as_sentences(file, _lines(file, mark))


def as_sentences(file: InputFile, lines: Iterator[Sentence]) -> FileContents:
    """Take each line for a sentence, unless every line is a single word."""
    lengths = [len(split_at_spaces(line)) for _, line in file.sample]
    if max(lengths) > 1:
        return FileContents(lines)
    if 0 in lengths:
        note = "A word to a line; an empty line ends a sentence."
        return FileContents(_joined(lines, ends=()), notes=(note,))
    note = "A word to a line; each sentence ends at a full stop, ! or ?."
    return FileContents(_joined(lines, SENTENCE_ENDS), notes=(note,))


def _lines(file: InputFile, mark: str) -> Iterator[Sentence]:
    for number, line in file.lines():
        words, tags = [], []
        for token in split_at_spaces(line):
            word, _, tag = token.rpartition(mark)
            if not word or not tag:
                raise file.error(number, f"expected word{mark}TAG but found {quote(token)}.")
            words.append(word)
            tags.append("" if tag == NO_TAG else tag)
        yield words, tags


def _joined(lines: Iterator[Sentence], ends: Container[str]) -> Iterator[Sentence]:
    """Join lines into sentences, each of which ends at an empty line or at one of these words."""
    words, tags = list[str](), list[str]()
    for line_words, line_tags in lines:
        words += line_words
        tags += line_tags
        if not line_words or line_words[-1] in ends:
            yield words, tags
            words, tags = [], []
    yield words, tags
