"""Rough counts of a file's tokens, which refuse a huge corpus long before it could be read."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.tables.headers import HEADER_DEPTH
from posmi_core.support import limits

Count = Callable[[str], int]
"""Counts the tokens in a block of text. It may count far too few, but hardly any too many."""

MARGIN = 1.02  # for headers and cut words; nearer the limit than this, the reading itself decides


def _matches(pattern: str) -> Count:
    find = re.compile(pattern).findall
    return lambda block: len(find(block))


def spaced(block: str) -> int:
    return len(block.encode().split())


rows = _matches(r'\n[^\s#<,;|"-]')
numbered = _matches(r"\n\d+[\t ]")
leaves = _matches(r"\((?!-NONE-|ID |CODE )[^\s()]+ [^\s(]")


def refuse_too_many(files: Iterable[tuple[InputFile, Count]]) -> None:
    files, total = list(files), 0
    if sum(file.size for file, _ in files) > limits.MAX_TOKENS:
        for file, count in files:
            for block in file.blocks():
                total += count(block)
                if total > MARGIN * limits.MAX_TOKENS + HEADER_DEPTH * len(files):
                    limits.check_limit(total, limits.MAX_TOKENS, "tokens")


def refuse_long(file: InputFile, lengths: Iterable[int]) -> None:
    """Refuse a huge file by the lengths of its sentences, where a rough count would be too high."""
    if file.size > 2 * limits.MAX_TOKENS:
        for total in accumulate(lengths):
            limits.check_limit(total, limits.MAX_TOKENS, "tokens")
