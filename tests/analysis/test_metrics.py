from collections import Counter
from itertools import permutations, product
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score, v_measure_score

from posmi_core.analysis.metrics import accuracy_ceiling, accuracy_floor, score
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.text import UNTAGGED, Gold

pairs = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=25)


def best_of(mappings, labels, tags):
    return max(100 * (np.array(mapping)[labels] == tags).mean() for mapping in mappings)


@pytest.mark.slow
@given(pairs)
def test_scores_equal_enumeration_and_scikit_learn(tokens):
    labels, tags = np.array(tokens).T
    apart = entropy(np.bincount(labels)) + entropy(np.bincount(tags))
    assert score(labels, Gold(tuple("ABC"), tags))[:4] == pytest.approx(
        (
            best_of(product(range(3), repeat=4), labels, tags),
            best_of(permutations(range(4)), labels, tags),
            100 * v_measure_score(tags, labels),
            (apart - 2 * mutual_info_score(tags, labels)) / log(2),
        ),
        abs=1e-9,
    )


@given(pairs, st.lists(st.integers(0, 5)))
def test_untagged_tokens_do_not_score(tokens, extra):
    labels, tags = np.array(tokens).T
    more_labels, more_tags = np.array([*tokens, *((label, UNTAGGED) for label in extra)]).T
    expected = score(labels, Gold(tuple("ABC"), tags))
    assert score(more_labels, Gold(tuple("ABC"), more_tags)) == pytest.approx(expected, abs=1e-9)


@given(pairs)
def test_floor_and_ceiling_equal_enumeration(tokens):
    words, tags = np.array(tokens).T
    corpus = corpus_from_sentences([words.astype(str).tolist()], [tags.astype(str).tolist()])
    ceiling = best_of(product(range(3), repeat=4), words, tags)
    assert accuracy_ceiling(corpus.text, corpus.gold) == pytest.approx(ceiling)
    floor = 100 * max(Counter(tags).values()) / len(tags)
    assert accuracy_floor(corpus.gold) == pytest.approx(floor)


def test_plain_accuracy_needs_a_cluster_that_is_named_as_a_tag_is():
    labels, gold = np.array([0, 0, 1, 2, 2]), Gold(("N", "1"), np.array([0, 1, 1, 0, -1]))
    assert score(labels, gold, ["N", "x", "y"]).accuracy == 25
    assert score(labels, gold, ["y", "x", "N"]).accuracy == 25
    assert score(labels, gold, ["0", "1", "2"]).accuracy is None
    assert score(labels, gold, ["x", "y", "z"]).accuracy is None
