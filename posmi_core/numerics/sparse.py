"""Sparse matrices of features and of counts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, compress, count
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy.sparse import csr_array

from posmi_core.corpus.text import Ints

Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"
Name = TypeVar("Name", bound=Hashable)


def canonical(matrix: Any) -> Sparse:
    """CSR with float32 values and int32 indices, so that a kernel is compiled only once."""
    rows = csr_array(matrix, dtype=np.float32)
    rows.sum_duplicates()
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows


def count_pairs(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """How often each pair of a row and a column occurs. One sort is quicker than scipy's way."""
    cells = np.ravel_multi_index((np.asarray(rows, np.intp), np.asarray(columns, np.intp)), shape)
    cells.sort()
    firsts = np.flatnonzero(_starts_a_run(cells))
    counts, cells = np.diff(firsts, append=len(cells)).astype(np.float32), cells[firsts]
    starts = np.searchsorted(cells, shape[1] * np.arange(shape[0] + 1))
    places = cells - np.repeat(shape[1] * np.arange(shape[0]), np.diff(starts))
    return csr_array((counts, places.astype(np.int32), starts.astype(np.int32)), shape)


def _starts_a_run(ordered: Ints) -> np.ndarray:
    """Whether each value differs from the one before it."""
    starts = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def repeat_diagonally(matrix: Sparse, times: int) -> Sparse:
    """As scipy's `block_diag` of so many copies, and several times as fast."""
    (height, width), copies = matrix.shape, np.arange(times)[:, None]
    columns = (matrix.indices + width * copies).ravel()
    starts = np.append(0, matrix.indptr[1:] + matrix.nnz * copies)
    shape = times * height, times * width
    return canonical(csr_array((np.tile(matrix.data, times), columns, starts), shape))


def with_height(matrix: Sparse, height: int) -> Sparse:
    """With empty rows added at the end."""
    starts = np.pad(matrix.indptr, (0, height - matrix.shape[0]), "edge")
    return csr_array((matrix.data, matrix.indices, starts), (height, matrix.shape[1]))


class KeyIndex:
    """Numbers the distinct integers of an array from 0, in the order of their first appearance."""

    def __init__(self, keys: Ints) -> None:
        order = keys.argsort()
        is_new = _starts_a_run(keys[order])
        firsts = np.minimum.reduceat(order, np.flatnonzero(is_new))
        is_first = np.zeros(len(keys), dtype=bool)
        is_first[firsts] = True
        self.keys = keys[is_first]  # by number
        self._ascending, self._numbers = keys[firsts], (is_first.cumsum() - 1)[firsts]
        self.ids = np.empty(len(keys), dtype=np.intp)  # the number of each of the array's values
        self.ids[order] = self._numbers[is_new.cumsum() - 1]

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Ints) -> Ints:
        """Each key's number. An unknown key takes the one after the last."""
        if not len(self):
            return np.zeros(len(keys), dtype=np.intp)
        places = np.searchsorted(self._ascending, keys).clip(max=len(self) - 1)
        return np.where(self._ascending[places] == keys, self._numbers[places], len(self))


def incidence(rows: Iterable[Sequence[Name]], least: int = 1) -> tuple[Sparse, list[Name]]:
    """A row for each list of names, and a column for each name that is in `least` of them."""
    index: dict[Name, int] = defaultdict(count().__next__)
    matrix = _ones([index[name] for name in row] for row in rows)
    common = np.flatnonzero(np.bincount(matrix.indices) >= least)
    names = list(index)
    return canonical(matrix[:, common]), [names[column] for column in common.tolist()]


def numbering(names: Iterable[Name]) -> tuple[Ints, dict[Name, int]]:
    """Each name's number, in the order of first appearance, and the numbers by name."""
    index: dict[Name, int] = defaultdict(count().__next__)
    return np.fromiter(map(index.__getitem__, names), np.intp), index


def incidence_by_columns(
    columns: Sequence[Sequence[str]], least: int = 1
) -> tuple[Sparse, list[str]]:
    """As `incidence`, and faster. Each column has a name for every row, or the empty string."""
    (ids, index), height = numbering(chain([""], *columns)), len(columns[0])
    common = np.bincount(ids) >= least
    common[0] = False
    places = np.flatnonzero(common[ids[1:]])
    matrix = count_pairs(
        places % height, common.cumsum()[ids[1:][places]] - 1, (height, int(common.sum()))
    )
    return matrix, list(compress(index, common))


def distinct_rows(matrix: Sparse) -> tuple[Ints, Ints]:
    """The first of each set of equal rows, in order, and which of those each row equals."""
    keys = matrix @ np.random.default_rng(0).random(matrix.shape[1])
    groups = KeyIndex(keys.view(np.int64)).ids
    return np.flatnonzero(_starts_a_run(np.maximum.accumulate(groups))), groups


def numbered(names: Iterable[Name]) -> dict[Name, int]:
    """The place of each of some distinct names."""
    return dict(zip(names, count()))


def look_up(rows: Iterable[Sequence[Name]], index: dict[Name, int]) -> Sparse:
    """As `incidence`, with the columns given. Other names are left out."""
    return _ones(([index[name] for name in row if name in index] for row in rows), len(index))


def _ones(rows: Iterable[list[int]], width: int = 0) -> Sparse:
    columns, starts = list[int](), [0]
    for row in rows:
        columns += row
        starts.append(len(columns))
    shape = len(starts) - 1, width or max(columns, default=-1) + 1
    matrix = canonical(csr_array((np.ones(len(columns)), np.array(columns, int), starts), shape))
    matrix.data[:] = 1
    return matrix
