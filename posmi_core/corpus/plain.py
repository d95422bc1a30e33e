"""Text without tags, either already split into words or as it was written."""

from collections.abc import Iterator

import regex

from posmi_core.corpus.builder import Sentence
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.reader import Reading, split_at_spaces

# Apostrophes and hyphens stay inside words, and points and commas inside numbers.
TOKEN = regex.compile(r"\w+(?:(?:['’\-‐]|(?<=\d)[.,:](?=\d))\w+)*|\.{2,}|(?!\s)\X")
TERMINAL = regex.compile(r"\p{Sentence_Terminal}+")
CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\"']")
ATTACHED = regex.compile(r"\w\w\p{Terminal_Punctuation}")


def looks_tokenised(file: InputFile) -> bool:
    """Whether punctuation, if there is any, mostly stands apart from the words."""
    tokens = [token for _, line in file.sample for token in split_at_spaces(line[:10_000])]
    attached = sum(ATTACHED.search(token) is not None for token in tokens)
    return attached <= sum(TERMINAL.fullmatch(token) is not None for token in tokens)


def read_tokenised(file: InputFile, tag_column: str | None) -> Reading:
    lines = (split_at_spaces(line) for _, line in file.lines())
    note = "Read without tags: a sentence to a line, and words split at spaces."
    return Reading(((words, [""] * len(words)) for words in lines), notes=(note,))


def read_text(file: InputFile, tag_column: str | None) -> Reading:
    note = "Read without tags: posmi split the sentences and the words."
    return Reading(_sentences(file), notes=(note,))


def _sentences(file: InputFile) -> Iterator[Sentence]:
    """A sentence ends at an empty line, or at a terminal that no lower-case word follows."""
    words, ended = list[str](), False
    for _, line in file.lines():
        if not line.strip():
            yield words, [""] * len(words)
            words, ended = [], False
        end = -1
        for match in TOKEN.finditer(line):
            token = match[0]
            trailing = match.start() == end and CLOSING.fullmatch(token)
            terminal = TERMINAL.fullmatch(token) is not None
            if ended and not (trailing or terminal or token[0].islower()):
                yield words, [""] * len(words)
                words = []
            words.append(token)
            ended, end = terminal or bool(ended and trailing), match.end()
    yield words, [""] * len(words)
