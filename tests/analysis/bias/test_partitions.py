from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import posmi_core as posmi
from posmi_core.analysis.bias import partitions
from posmi_core.analysis.bias.settings import default_sizes, parse_sizes


@pytest.mark.slow
@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=20),
    st.integers(2, 100),
    st.sampled_from(["random", "sentence"]),
    st.integers(3, 300),
)
def test_windows_hold_every_token_once_in_its_own_minibatch(lengths, size, batching, room):
    text = posmi.corpus_from_sentences([["a"] * length for length in lengths]).text
    partition = partitions.draw_partition(text, size, batching, np.random.default_rng(0))
    batches = [partition.order[start:stop].tolist() for start, stop in pairwise(partition.bounds)]
    assert sorted(x for batch in batches for x in batch) == list(range(len(text)))
    if batching == "random":
        assert {len(batch) for batch in batches[:-1]} <= {size} and 0 < len(batches[-1]) <= size
    else:
        sentences = [set(text.sentence_of(np.array(batch))) for batch in batches]
        assert sum(map(len, sentences)) == len(lengths)
    with patch.object(partitions, "FLOATS_AT_ONCE", room):
        groups = list(partition.groups(3))
    assert all(3 * piece.size <= room for group in groups for piece in group.pieces)
    rows = [row for group in groups for row in np.hstack(group.pieces)]
    assert [row[row != partitions.PADDING].tolist() for row in rows] == batches


@given(st.integers(2, 50_000_000), st.integers(2, 10**6))
def test_default_sizes_span_the_corpus_and_hold_the_runs_own(tokens, own):
    sizes = default_sizes(tokens, own)
    assert sizes[0] == 2 and sizes[-1] == tokens and min(own, tokens) in sizes and len(sizes) <= 9


def test_sizes_as_they_are_typed():
    assert default_sizes(96_319, 80) == [2, 10, 80, 300, 1000, 6000, 20_000, 96_319]
    assert (
        parse_sizes(" 80, 10;10 ALL,9999", 500) == parse_sizes([10, 80, 500], 500) == [10, 80, 500]
    )
    assert parse_sizes("1,000", 5_000) == [1_000]
    for bad in ("1", "-5", "ten", "2.5", ""):
        with pytest.raises(posmi.PosmiError, match="batch size"):
            parse_sizes(bad, 500)
