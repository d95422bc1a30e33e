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
    return canonical(csr_array((np.ones(len(rows), dtype=np.int32), (rows, columns)), shape))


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
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.sort(firsts), np.argsort(np.argsort(firsts))[inverse]


def numbered(names: Iterable[Name]) -> dict[Name, int]:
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
