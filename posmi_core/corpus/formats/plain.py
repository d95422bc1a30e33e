"""Text without tags, either already split into words or as it was written."""

from collections.abc import Iterable

import regex

from posmi_core.corpus import segmenting
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import Reading, split_at_spaces

NO_SPACES = "The text seems to be written without spaces."
TERMINAL = regex.compile(r"\p{Sentence_Terminal}+")
ATTACHED = regex.compile(r"\w\w\p{Terminal_Punctuation}")


def looks_tokenised(lines: Iterable[str]) -> bool:
    """Whether punctuation, if there is any, mostly stands apart from the words."""
    tokens = [token for line in lines for token in split_at_spaces(line[:10_000])]
    attached = sum(ATTACHED.search(token) is not None for token in tokens)
    return attached <= sum(TERMINAL.fullmatch(token) is not None for token in tokens)


def _spacing_notes(file: InputFile) -> tuple[str, ...]:
    sample = "\n".join(line[:1_000].strip() for _, line in file.sample[:200])
    return (NO_SPACES,) * segmenting.lacks_spaces(sample)


def read_tokenised(file: InputFile, tag_column: str | None) -> Reading:
    lines = (split_at_spaces(line) for _, line in file.lines())
    note = "Read without tags: a sentence to a line, and words split at spaces."
    return Reading(
        ((words, [""] * len(words)) for words in lines), notes=(note, *_spacing_notes(file))
    )


def read_text(file: InputFile, word_characters: str | None, by_line: bool) -> Reading:
    lines, notes = (line for _, line in file.lines()), _spacing_notes(file)
    split = segmenting.WordSplitter(word_characters or "", spaced=not notes)
    sentences = map(split, lines if by_line else segmenting.sentences(lines))
    what = "each line into words" if by_line else "the sentences and the words"
    note = f"Read without tags: posmi split {what}."
    return Reading(((words, [""] * len(words)) for words in sentences), notes=(note, *notes))
