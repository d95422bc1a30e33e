"""Which columns of a DataFrame hold the words, the sentences and the tags."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from posmi_core.corpus.formats.columns import SENTENCE_ENDS
from posmi_core.corpus.formats.table import SENTENCE_HEADERS, TAG_HEADERS, WORD_HEADERS, header_key
from posmi_core.support.errors import PosmiError, quote

GOLD_HEADERS = ("gold", *TAG_HEADERS, "postags", "labels")
TEXT_HEADERS = ("text", "sentence", "sentences", "sent")


def _holds(column: "pd.Series[Any]", kinds: Any) -> bool:
    return any(isinstance(cell, kinds) for cell in column.head(1_000))


def frame_sentences(frame: Any) -> tuple[Iterable[Any], Iterable[Any] | None]:
    """Each sentence as a list of words or a string, and the same of any tags."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(named) if named else frame).reset_index(drop=True)
    columns = {header_key(str(name)): column for name, column in reversed(list(frame.items()))}

    def find(headers: Iterable[str], kinds: Any = object) -> Any:
        found = (columns[key] for key in headers if key in columns)
        return next((column for column in found if _holds(column, kinds)), None)

    lists, only = (list, tuple, np.ndarray), list(columns) if frame.shape[1] == 1 else []
    if (words := find([*WORD_HEADERS, *TEXT_HEADERS, *only], lists)) is not None:
        return words, find(GOLD_HEADERS, lists)
    if (words := find([*WORD_HEADERS, *TEXT_HEADERS, *only], str)) is None:
        listed = ", ".join(quote(str(name)) for name in frame.columns)
        raise PosmiError(
            f"It is unclear which of {listed} holds the text. "
            "Call the column word if a row is a token, or text if a row is a sentence."
        )
    spaced = words.head(1_000).dropna().astype(str).str.strip().str.contains(" ").mean() > 0.2
    ids, tags = (
        find(key for key in SENTENCE_HEADERS if columns.get(key) is not words),
        find(GOLD_HEADERS),
    )
    by_token = header_key(str(words.name)) in WORD_HEADERS[:4] or (
        ids is not None and ids.duplicated().any()
    )
    if spaced or not by_token:
        lengths = words.str.split().str.len()  # a label for the whole sentence is no tag
        aligned = (
            tags is not None and tags.astype(str).str.split().str.len().eq(lengths).mean() > 0.5
        )
        return words, tags if aligned else find(GOLD_HEADERS, lists)
    return _grouped(frame, words, ids, tags)


def _grouped(
    frame: pd.DataFrame, words: Any, ids: Any, tags: Any
) -> tuple[list[Any], list[Any] | None]:
    """A sentence ends where its id changes, or else at an empty row, or else at a full stop."""
    empty = (frame.isna() | frame.isin([""])).all(axis=1)
    if ids is not None:
        numbers = pd.factorize(ids.mask(ids.isin([""])).ffill())[0]
    else:
        ends = empty if empty.iloc[:-1].any() else words.isin(SENTENCE_ENDS)
        numbers = ends.shift(fill_value=False).cumsum().to_numpy()
    kept = ~empty.to_numpy()
    cuts = np.flatnonzero(np.diff(numbers[kept])) + 1

    def parts(column: Any) -> list[Any]:
        return np.split(column.convert_dtypes().to_numpy(object)[kept], cuts)

    return parts(words), None if tags is None else parts(tags)
