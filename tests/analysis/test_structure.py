import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.analysis.structure import Structure

TEXT = posmi.corpus_from_sentences([["a", "b", "a"], ["b", "c"]]).text
STRUCTURE = Structure(TEXT, np.array([2, 0, 2, 2, 2]), ["N", "1", "V"])


def test_transitions_stay_within_sentences_and_lead_to_their_tokens():
    table = STRUCTURE.transitions()
    assert list(table) == ["V", "N", "sentence edge"]
    np.testing.assert_allclose(table, [[25, 25, 50], [100, 0, 0], [100, 0, 0]])
    places = [
        STRUCTURE.positions(*STRUCTURE.clusters_at(*cell)).tolist() for cell in np.ndindex(3, 3)
    ]
    assert places == [[3], [0], [2, 4], [1], [], [], [0, 3], [], []]


def test_sizes_and_the_summary():
    assert STRUCTURE.sizes().to_numpy().tolist() == [
        [0, "N", 1, 1, "b"],
        [1, "1", 0, 0, ""],
        [2, "V", 4, 3, "a b c"],
    ]
    assert STRUCTURE.clusters_per_word()["words"].tolist() == [1, 1, 0, 0, 0, 0]
    assert list(STRUCTURE.summary().values()) == pytest.approx([400 / 9, 6 / 7, 0.25, 0.3, 1.5])
