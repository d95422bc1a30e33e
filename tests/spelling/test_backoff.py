import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.methods import METHODS
from posmi_core.spelling.backoff import Backoff
from tests.helpers import last, snapshots


def test_an_unseen_word_takes_after_those_with_its_shape_and_ending():
    known = ["walked", "talked", "hat", "cat", "dog", "Rome", "Oslo", "12"]
    table = np.eye(4)[[0, 0, 1, 1, 1, 2, 2, 3]]
    rows = Backoff(known).rows(table, ["stalked", "bat", "Lima", "Hat", "cat", "字"])
    assert rows.argmax(1).tolist() == [0, 1, 2, 1, 1, 1]
    np.testing.assert_allclose(rows.sum(1), 1)
    np.testing.assert_allclose(rows[-2:], [table[3], table.mean(0)])


@pytest.mark.slow
@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.rival])
def test_a_rival_tags_an_unseen_word_as_it_does_the_word_that_it_stands_for(method):
    corpus = posmi.demo_corpus(sentences=600)
    text = corpus.text
    values = {"start_iterations": 40} if "autoencoder" in method else {}
    values |= {} if method in ("brown", "anchor-hmm") else {"iterations": 40}
    tagger = last(snapshots(method, text, clusters=10, **values)).tagger()
    words = [word[0] + "q" + word[1:] if len(word) > 6 else word for word in text.words]
    changed = (text.ids_of(words) < 0)[text.tokens]
    original = tagger.labels(text)
    again = tagger.labels(posmi.Text(tuple(words), text.tokens, text.offsets))
    commonest = np.bincount(original[changed]).max() / changed.sum()
    assert changed.sum() > 300 and np.mean((again == original)[changed]) > min(0.9, commonest)
