"""The Penn Treebank's two formats: bracketed trees, and `.pos` files of word/TAG in chunks."""

import re
from collections.abc import Iterator

from posmi_core.corpus.builder import Sentence
from posmi_core.corpus.files import InputFile, split_at_spaces
from posmi_core.corpus.formats.reader import FileContents
from posmi_core.support.errors import quote

NOTICE = "*x*"  # starts each line of a file's copyright notice
NOT_WORDS = ("-NONE-", "ID", "CODE")  # traces, and the historical corpora's annotations
PIECE = re.compile(r"[()]|[^ \t()]+")
TREE = re.compile(
    r"\s*\(\s*(\(\s*)?[^\s()a-z]+\s*\(\s*[^\s()]+\s+[^\s]|\s*\(\s*\(\s*[A-Z]+ [^\s()]+\)"
)
RULE = re.compile(r"\s*={5,}\s*")
CHUNK = re.compile(r"\s*\[ \S+/\S+ (.* )?\]\s*")
CLOSING = ("''", ")", "-RRB-")


def _opening(file: InputFile) -> list[str]:
    return [line for _, line in file.sample if line.strip() and not line.startswith(NOTICE)]


def detect(file: InputFile) -> str | None:
    lines = _opening(file)
    if TREE.match(" ".join(line[:1_000] for line in lines[:8])):
        return "trees"
    ruled = (
        bool(lines[1:])
        and RULE.fullmatch(lines[0])
        and all("/" in x for x in split_at_spaces(lines[1]))
    )
    return "pos" if ruled or any(CHUNK.fullmatch(line[:1_000]) for line in lines[:50]) else None


def read_trees(file: InputFile, tag_column: str | None) -> FileContents:
    return FileContents(_leaves(file), notes=("Traces are left out.",))


def _leaves(file: InputFile) -> Iterator[Sentence]:
    words, tags, depth, begun = list[str](), list[str](), 0, 0
    inside: list[str] | None = None  # since an opening bracket, if no other bracket has come
    for number, line in file.lines():
        for piece in PIECE.findall("" if not depth and line.startswith(NOTICE) else line):
            if piece == "(":
                begun, depth, inside = begun if depth else number, depth + 1, []
            elif not depth:
                raise file.error(number, f"found {quote(piece)} outside any tree.")
            elif piece != ")":
                if inside is None:
                    raise file.error(number, f"the word {quote(piece)} has no tag.")
                inside.append(piece)
            else:
                if inside and inside[1:] and inside[0] not in NOT_WORDS:
                    tags.append(inside[0])
                    words.append(" ".join(inside[1:]))
                depth, inside = depth - 1, None
                if not depth:
                    yield words, tags
                    words, tags = [], []
    if depth:
        raise file.error(begun, "the tree that starts here is never closed.")


def read_pos(file: InputFile, tag_column: str | None) -> FileContents:
    return FileContents(_chunked(file), notes=("Chunk brackets are left out.",))


def _chunked(file: InputFile) -> Iterator[Sentence]:
    """The sentences of a .pos file. One ends at its final punctuation, not at an empty line."""
    words, tags, ended = list[str](), list[str](), False
    for number, line in file.lines():
        if RULE.fullmatch(line) or line.startswith(NOTICE) or (ended and not line.strip()):
            yield words, tags
            words, tags, ended = [], [], False
            continue
        for token in (token for token in split_at_spaces(line) if token not in ("[", "]")):
            word, _, tag = token.rpartition("/")
            if not word or not tag:
                raise file.error(number, f"expected word/TAG but found {quote(token)}.")
            if ended and tag not in (".", *CLOSING):
                yield words, tags
                words, tags = [], []
            words.append(word)
            tags.append(tag)
            ended = tag == "." or (ended and tag in CLOSING)
    yield words, tags
