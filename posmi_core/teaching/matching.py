"""The rows of a filled sheet, matched to the tokens that they are about."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.formats.reader import NO_TAG
from posmi_core.corpus.text import Text
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.sheets import (
    ALWAYS,
    CHECK,
    ELSEWHERE,
    HERE,
    INNER_SPACE,
    LISTED,
    SPOT_CHECK,
    contexts,
)

NUMBER = re.compile(r"(\d{1,9}|\d{1,3}(?:\D\d{3}){1,2})(?:[.,]0{1,2})?")
NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}\p{N}\[\]]+")
SCOPES = HERE, ALWAYS, CHECK, LISTED, ELSEWHERE


class Row(NamedTuple):
    line: int
    sentence: str = ""
    token: str = ""
    word: str = ""
    tag: str = ""
    scope: str = ""
    context: str = ""
    suggestions: str = ""
    purpose: str = ""


def number(cell: str) -> int | None:
    """As any spreadsheet may write it."""
    match = NUMBER.fullmatch(cell.strip())
    return int(re.sub(r"\D", "", match[1])) if match else None


def _key(cell: str) -> str:
    """What is left whichever way a cell is retyped or saved."""
    return NOT_LETTERS.sub("", normalise(cell).upper().casefold())


class _Finder:
    def __init__(self, text: Text) -> None:
        self._text, self._by_context = text, cache(self._contexts_of)

    def by_number(self, row: Row) -> int | None:
        offsets, sentence, token = self._text.offsets, number(row.sentence), number(row.token)
        if not (sentence and token and sentence < len(offsets)):
            return None
        position = int(offsets[sentence - 1]) + token - 1
        return position if position < offsets[sentence] else None

    def has_word(self, position: int, row: Row) -> bool:
        """A spreadsheet makes what it likes of a number or a date."""
        word = self._text.words[self._text.tokens[position]]
        return not row.word or _key(word) == _key(row.word) or any(map(str.isdigit, word))

    def by_context(self, row: Row) -> int | None:
        """In a larger corpus, the sentence may have another number."""
        key, position = _key(row.context), self.by_number(row)
        if position is not None and _key(contexts(self._text, np.array([position]))[0]) == key:
            return position
        return self._by_context(number(row.token) or 0).get(key)

    def _contexts_of(self, token: int) -> dict[str, int]:
        offsets = self._text.offsets
        positions = (offsets[:-1] + token - 1)[(np.diff(offsets) >= token) & (token > 0)][::-1]
        return dict(
            zip(map(_key, contexts(self._text, positions)), positions.tolist(), strict=True)
        )


def match_rows(
    text: Text, rows: Iterable[Row], fail: Callable[[int, str], PosmiError]
) -> AnswerBatch:
    """Rows without a tag give no answer. fail: makes the error for a line and a cause."""
    batch, finder = AnswerBatch(typed=True, source="the table of answers"), _Finder(text)
    placed, is_spot_check = list[Row](), False
    for row in rows:
        tag, word = (normalise(cell.strip()) for cell in (row.tag, row.word))
        row = row._replace(tag=tag, word=word, scope=" ".join(row.scope.lower().split()) or HERE)
        is_spot_check |= row.purpose.strip().lower() == SPOT_CHECK
        if tag in ("", NO_TAG):
            if row.context and (position := finder.by_context(row)) is not None:  # it was asked
                batch.unfilled.append(position)
            continue
        if row.scope not in SCOPES:
            raise fail(row.line, f"the scope {quote(row.scope)} is none of {', '.join(SCOPES)}.")
        if row.scope == ELSEWHERE:
            _add_elsewhere(batch, text, row, fail)
        elif row.scope == LISTED and word:
            batch.listed[word].append(tag)
        elif row.scope == ALWAYS and word and not row.sentence.strip():
            batch.always[word] = tag
        else:
            placed.append(row)
    found = [finder.by_context(row) if row.context.strip() else None for row in placed]
    # A context that someone has written in is no cause to refuse a sheet whose others fit.
    ours = 2 * sum(at is not None for at in found) >= sum(bool(r.context.strip()) for r in placed)
    lines: dict[tuple[int, bool], Row] = {}
    for row, position in zip(placed, found, strict=True):
        if position is None:
            position = finder.by_number(row)
            if position is None or not ours or not finder.has_word(position, row):
                raise fail(row.line, _mismatch(text, row, position))
        earlier = lines.setdefault((position, row.scope == CHECK), row)
        if earlier.tag.casefold() != row.tag.casefold():
            raise fail(
                row.line,
                f"this token is {quote(row.tag)} here, and {quote(earlier.tag)} on line "
                f"{earlier.line}. Keep one.",
            )
        (batch.checks if row.scope == CHECK else batch.answers)[position] = row.tag
        if row.scope == ALWAYS:
            batch.always_at.append(position)
    batch.chosen = any(row.suggestions.strip("[] ") for row in placed)
    only_checks = bool(batch.checks) and not batch.tags()
    return batch.as_checks(len(text)) if is_spot_check or only_checks else batch


def _mismatch(text: Text, row: Row, position: int | None) -> str:
    if not (number(row.sentence) and number(row.token)):
        return (
            f"sentence and token should be numbers from 1, but are {quote(row.sentence)} and "
            f"{quote(row.token)}."
        )
    place = f"token {number(row.token)} of sentence {number(row.sentence)}"
    cause = f"the run's corpus has no {place}"
    if position is not None:
        found = contexts(text, np.array([position]))[0]
        found = found if row.context else text.words[text.tokens[position]]
        cause = (
            f"in the run's corpus, {place} is {quote(found)}, not {quote(row.context or row.word)}"
        )
    return f"{cause}. Is this sheet for another corpus? Nothing was taken from it."


def _add_elsewhere(
    batch: AnswerBatch, text: Text, row: Row, fail: Callable[[int, str], PosmiError]
) -> None:
    line = normalise(row.context)
    words, at = [word.replace(INNER_SPACE, " ") for word in line.split(" ")], number(row.token)
    if not at or at > len(words) or not re.fullmatch(r"\[.+\]", words[at - 1]) or not all(words):
        raise fail(row.line, "the context should have this token in square brackets.")
    words[at - 1] = words[at - 1][1:-1]
    batch.elsewhere[tuple(words)][at - 1] = row.tag
