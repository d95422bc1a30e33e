from functools import cache

import numpy as np
import pytest
import torch
from scipy.stats import entropy

from posmi_core import objectives
from posmi_core.analysis.metrics import accuracy_floor, score
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.vectors import WordVectors
from posmi_core.methods.base import Resources
from posmi_core.methods.network.batches import Batches
from posmi_core.methods.network.model import initial_weights
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.network.training import classify
from tests.helpers import last, snapshots


@cache
def labels_with(text, **values):
    return last(snapshots("variational", text, **values)).tagger().labels(text)


def test_the_defaults_are_the_papers():
    s = NetworkSettings()
    assert (s.dimension, s.width, s.learning_rate, s.batch_size) == (200, 2, 0.001, 80)


@pytest.mark.parametrize("objective", objectives.OBJECTIVES.values())
def test_gradients_of_the_whole_network_equal_finite_differences(objective):
    text = corpus_from_sentences([["ab", "b", "bab", "ab"], ["b", "c"]]).text
    settings = NetworkSettings(clusters=3, dimension=4, width=1)
    batch = Batches(text, settings).draw(0)
    start = initial_weights(text, settings, None, np.random.default_rng(0))

    def value(*tensors):
        weights = dict(zip(start, tensors, strict=True))
        weights["words"] = weights["words"][batch.rows]
        weights["characters"] = weights["characters"][batch.spellings.characters]
        return objective(objectives.moments(*classify(weights, batch)))

    rng = np.random.default_rng(1)
    point = [torch.tensor(rng.normal(size=w.shape), requires_grad=True) for w in start.values()]
    assert torch.autograd.gradcheck(value, point, atol=1e-8, fast_mode=True)


@pytest.mark.slow
@pytest.mark.parametrize("method", objectives.OBJECTIVES)
def test_one_batch_of_everything_gives_the_whole_corpus_objective(corpus, method, monkeypatch):
    monkeypatch.setattr("posmi_core.methods.network.tagger.TOKENS_AT_ONCE", 300)
    monkeypatch.setattr("posmi_core.methods.network.spelling.WORDS_AT_ONCE", 50)
    whole, batch = [], []
    for snapshot in snapshots(method, corpus.text, batch_size=9_999, word_dropout=0):
        whole.append(snapshot.tagger().measure()["objective"])
        batch.append(snapshot.values.get("batch_objective"))
    assert batch[1:] == pytest.approx(whole[:-1], abs=1e-5)
    assert whole[-1] > whole[0] + 0.01


@pytest.mark.slow
def test_variational_finds_the_demos_classes_and_generalized_brown_does_not(corpus):
    accuracy = {}
    for method in ("variational", "generalized-brown"):
        tagger = last(snapshots(method, corpus.text, clusters=13, iterations=300)).tagger()
        accuracy[method] = score(tagger.labels(corpus.text), corpus.gold).many_to_one
    assert accuracy["variational"] > max(
        accuracy["generalized-brown"] + 10, 2 * accuracy_floor(corpus.gold)
    )


@pytest.mark.parametrize(
    "change",
    [
        *({"width": 1}, {"width": 3}, {"batching": "sentence"}, {"characters": False}),
        *({"decoding": "word-and-context"}, {"word_dropout": 0}, {"batch_size": 9}, {"seed": 1}),
        {"moving_average": 0.9},
    ],
    ids=str,
)
def test_each_ablation_changes_the_labels(corpus, change):
    usual, changed = labels_with(corpus.text), labels_with(corpus.text, **change)
    assert (usual != changed).any()


def test_the_other_decoding_rule_is_the_product_of_both_classifiers(corpus):
    text = corpus.text
    tagger = last(snapshots("variational", text, decoding="word-and-context")).tagger()
    q = tagger.word_posteriors(text)[text.tokens]
    product = q * tagger.context_posteriors(text, np.arange(len(text)))
    np.testing.assert_allclose(
        tagger.posteriors(text), product / product.sum(1)[:, None], atol=1e-5
    )


@pytest.mark.parametrize("characters", [True, False])
def test_unseen_words_differ_only_if_characters_are_read(corpus, characters):
    tagger = last(snapshots("variational", corpus.text, characters=characters)).tagger()
    first, second = tagger.posteriors(corpus_from_sentences([["glorbing", "Ж"]]).text)
    assert np.allclose(first, second, atol=0) != characters


def test_embeddings_start_from_outside_vectors_of_any_dimension():
    text = corpus_from_sentences([["Dog", "cat", "eel", "fox", "gnu"]]).text
    vectors = WordVectors(("cat", "dog"), np.array([[1, 2, 3], [4, 5, 6]], dtype=np.float32))
    steps = snapshots("variational", text, resources=Resources(vectors=vectors))
    start = next(steps).tagger().weights["words"]
    assert start[:2].tolist() == [[4, 5, 6], [1, 2, 3]]
    assert start[2:].abs().max() < 0.2
    assert len(last(steps).tagger().labels(text)) == 5


def test_epochs_give_way_to_iterations(corpus):
    assert last(snapshots("variational", corpus.text, iterations=7)).step == 7
    end = last(snapshots("variational", corpus.text, iterations=None, epochs=2))
    assert end.tokens == 2 * len(corpus.text)


def test_a_warm_start_is_variational_training_and_then_the_runs_own(corpus):
    def weights(method, **values):
        return last(snapshots(method, corpus.text, **values)).state(False).arrays

    warm = {"warm_start": 20, "moving_average": 0.9}
    first = weights("variational", iterations=20)
    np.testing.assert_equal(weights("joint-brown", iterations=20, **warm), first)
    ours = weights("joint-brown", iterations=21, **warm)
    plain = weights("variational", iterations=21)
    assert not np.array_equal(ours["weights/p_output"], plain["weights/p_output"])


@pytest.mark.slow
def test_the_moving_average_is_the_faded_count_of_both_labels_and_survives_a_stop(corpus):
    values = {"moving_average": 0.5, "batch_size": 9_999, "word_dropout": 0, "iterations": 30}
    values["warm_start"] = 30  # from a cold start, the information stays near zero
    text, counts, states = corpus.text, 0, []
    for snapshot in snapshots("joint-brown", text, **values):
        if snapshot.step:
            expected = entropy(counts.ravel(), np.outer(counts.sum(1), counts.sum(0)).ravel())
            assert snapshot.values["batch_objective"] == pytest.approx(expected, abs=2e-6)
        tagger = snapshot.tagger()
        p = tagger.context_posteriors(text, np.arange(len(text))).astype(float)
        counts = 0.5 * counts + p.T @ tagger.posteriors(text)
        states.append(snapshot.state(True))
    assert expected > 1e-3
    end = last(snapshots("joint-brown", text, states[3], **values)).state(True)
    np.testing.assert_equal(end.arrays, states[-1].arrays)


@pytest.mark.slow
def test_a_second_thread_changes_nothing(corpus):
    one, two = (
        last(snapshots("variational", corpus.text, None, Resources(threads=n), dimension=40))
        for n in (1, 2)
    )
    np.testing.assert_equal(one.state(False).arrays, two.state(False).arrays)
