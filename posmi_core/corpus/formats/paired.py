"""Words in one file and their tags in another, line by line, as mmi-tagger takes them."""

from collections.abc import Iterator

from posmi_core.corpus.builder import Sentence
from posmi_core.corpus.files import InputFile, split_at_spaces
from posmi_core.corpus.formats.inline import as_sentences
from posmi_core.corpus.formats.reader import NO_TAG, FileContents


def read(file: InputFile, tag_column: str | None) -> FileContents:
    if file.tags is None:
        raise file.error(None, "give two files of one name, which end in .words and .tags.")
    return as_sentences(file, _lines(file, file.tags))


def _lines(file: InputFile, tag_file: InputFile) -> Iterator[Sentence]:
    """Each line's words with their tags. Empty lines need not match between the two files."""
    tag_lines = ((n, tags) for n, line in tag_file.lines() if (tags := split_at_spaces(line)))
    for number, line in file.lines():
        if not (words := split_at_spaces(line)):
            yield [], []
            continue
        other, tags = next(tag_lines, (None, []))
        if len(tags) != len(words):
            raise tag_file.error(
                other,
                f"expected {len(words)} tags, for line {number} of the words, "
                f"but found {len(tags)}.",
            )
        yield words, ["" if tag == NO_TAG else tag for tag in tags]
    if extra := next(tag_lines, None):
        raise tag_file.error(extra[0], "the tags go on after the last word.")
