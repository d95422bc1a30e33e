import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import block_diag, coo_array

from posmi_core.numerics import device_sparse
from posmi_core.numerics.sparse import (
    KeyIndex,
    canonical,
    count_pairs,
    distinct_rows,
    repeat_diagonally,
)

PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), max_size=30)
KEYS = st.lists(st.sampled_from([0, 1, 7, 2**63, 2**64 - 1]), max_size=12)


@given(PAIRS)
def test_counted_pairs_and_their_copies_are_scipys(pairs):
    rows, columns = np.array(pairs, int).reshape(-1, 2).T
    expected = coo_array((np.ones(len(rows)), (rows, columns)), (4, 6))
    counts = count_pairs(rows, columns, (4, 6))
    assert counts.has_canonical_format and counts.indices.dtype == np.int32
    np.testing.assert_array_equal(counts.toarray(), expected.toarray())
    copies = repeat_diagonally(counts, 3)
    np.testing.assert_array_equal(copies.toarray(), block_diag([expected] * 3).toarray())


@pytest.mark.parametrize("pair", [(-1, 0), (0, 2), (2, 0)])
def test_a_pair_outside_the_shape_is_refused(pair):
    with pytest.raises(ValueError):
        count_pairs(*np.array([pair]).T, (2, 2))


@given(KEYS, KEYS)
def test_keys_are_numbered_as_a_dictionary_would(keys, others):
    index, distinct = KeyIndex(np.array(keys, np.uint64)), list(dict.fromkeys(keys))
    assert (index.keys.tolist(), index.ids.tolist()) == (distinct, list(map(distinct.index, keys)))
    expected = [[*distinct, key].index(key) for key in others]
    assert index.find(np.array(others, np.uint64)).tolist() == expected


def test_equal_rows_are_grouped():
    firsts, groups = distinct_rows(canonical([[1, 0], [0, 1], [1, 0], [0, 0], [0, 1]]))
    assert (firsts.tolist(), groups.tolist()) == ([0, 1, 3], [0, 1, 0, 2, 1])


def test_a_product_in_pieces_is_the_dense_one(monkeypatch):
    monkeypatch.setattr(device_sparse, "LONGEST_SUM", 3)
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(8, 40)) * (np.arange(40) < np.c_[[0, 1, 3, 4, 9, 10, 40, 0]])
    table = rng.normal(size=(40, 2, 5)).astype(np.float32)
    found = device_sparse.DeviceMatrix(canonical(dense), "cpu") @ torch.from_numpy(table)
    np.testing.assert_allclose(found, np.tensordot(dense, table, 1), atol=1e-5)
