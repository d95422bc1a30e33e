import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from posmi_core.analysis.confusion import Confusion
from posmi_core.corpus.sentences import corpus_from_sentences


def confusion(tokens):
    labels, tags = np.array(tokens).T
    text = corpus_from_sentences([[f"w{label}{tag}" for label, tag in tokens]]).text
    return Confusion(text, labels, "01234", tags, "ABCD")


tables = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=1).map(confusion)


@pytest.mark.slow
@given(tables)
def test_precision_and_recall_equal_scikit_learns(table):
    rows = table.per_tag()
    expected = precision_recall_fscore_support(
        table.reference,
        table.mapping[table.labels],
        labels=["ABCD".index(tag) for tag in rows["tag"]],
        zero_division=np.nan,
    )
    np.testing.assert_allclose(rows[["precision", "recall", "f1"]].T / 100, expected[:3])
    np.testing.assert_array_equal(rows["tokens"], expected[3])


@given(tables)
def test_the_ordered_matrix_holds_every_token_and_its_peaks_descend(table):
    matrix = table.matrix()
    assert matrix.to_numpy().sum() == len(table.labels)
    for (cluster, tag), count in matrix.stack().items():
        assert len(table.positions(cluster, "ABCD".index(tag))) == count
    peaks = [list(matrix).index("ABCD"[table.mapping[cluster]]) for cluster in matrix.index]
    assert peaks[0] == 0 and set(np.diff(peaks)) <= {0, 1}
    np.testing.assert_allclose(table.matrix("rows").sum(axis=1), 100)
    np.testing.assert_allclose(table.matrix("columns").sum(axis=0), 100)


@given(tables)
def test_confusions_account_for_all_the_accuracy_that_is_lost(table):
    costs = table.costliest(count=99)["cost"]
    assert costs.is_monotonic_decreasing
    assert costs.sum() == pytest.approx(100 - table.scores().many_to_one)


def test_a_confusion_names_its_tags_and_words():
    table = confusion([(2, 0)] * 3 + [(2, 1)])
    assert table.costliest().to_numpy().tolist() == [[2, "B", "A", 1, 25.0, "w21"]]
