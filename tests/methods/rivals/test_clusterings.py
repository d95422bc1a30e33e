"""Brown, k-means and the anchor HMM."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans as LibraryKMeans
from sklearn.metrics import mutual_info_score

import posmi_core as posmi
from posmi_core.corpus.vectors import WordVectors
from posmi_core.methods.base import Resources
from posmi_core.methods.context_vectors import context_matrix, context_vectors
from posmi_core.methods.rivals.anchor_hmm import (
    AnchorHmm,
    AnchorHmmSettings,
    convex_weights,
    find_anchors,
)
from posmi_core.methods.rivals.brown import Brown, BrownSettings, bit_strings, brown_classes
from posmi_core.methods.rivals.kmeans import KMeans, KMeansSettings
from tests.helpers import last, snapshots


def random_text(seed, types=12):
    tokens = np.random.default_rng(seed).zipf(1.3, 300) % types
    return posmi.corpus_from_sentences([list(map(str, tokens))]).text


def quality(tokens, classes):
    """Σ q over the bigrams between the words of some classes, written out."""
    total = 0.0
    for c in classes:
        for d in classes:
            if joint := np.mean(np.isin(tokens[:-1], c) & np.isin(tokens[1:], d)):
                total += joint * np.log2(
                    joint / np.isin(tokens, c).mean() / np.isin(tokens, d).mean()
                )
    return total


def best_merge(tokens, classes):
    def merged(pair):
        return [c for c in classes if c not in pair] + [pair[0] + pair[1]]

    return max(map(merged, combinations(classes, 2)), key=lambda after: quality(tokens, after))


@pytest.mark.parametrize("seed", range(6))
def test_brown_makes_the_merges_that_recomputing_everything_would(seed):
    text = random_text(seed)
    turns = np.argsort(Brown(text, BrownSettings(), Resources()).ranks).tolist()
    assert np.all(np.diff(text.counts[turns]) <= 0)
    classes = [[word] for word in turns[:4]]
    for word in turns[4:]:
        classes = best_merge(text.tokens, [*classes, [word]])
    labels = brown_classes(text, 4)
    assert sorted(np.flatnonzero(labels == c).tolist() for c in range(4)) == sorted(
        map(sorted, classes)
    )
    paths = np.array(bit_strings(labels[text.tokens], 4))[labels]
    while len(classes) > 1:  # each merge makes a subtree
        classes = best_merge(text.tokens, classes)
        below = [
            np.flatnonzero(np.char.startswith(paths, paths[classes[-1][0]][:n])) for n in range(4)
        ]
        assert sorted(classes[-1]) in [words.tolist() for words in below]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_after_exchange_no_single_move_helps(seed):
    text = random_text(seed, 25)

    def information(labels):
        return mutual_info_score(labels[text.tokens[:-1]], labels[text.tokens[1:]]) / np.log(2)

    plain, end = (last(snapshots("brown", text, clusters=3, exchange=on)) for on in (False, True))
    labels, reached = end.tagger().word_posteriors(text).argmax(1), end.values["class_information"]
    assert (
        reached == pytest.approx(information(labels))
        and reached > plain.values["class_information"]
    )
    for word, cluster in np.ndindex(len(labels), 3):
        assert (
            information(np.where(np.arange(len(labels)) == word, cluster, labels)) < reached + 1e-8
        )


@pytest.mark.parametrize("weighting", ["types", "tokens"])
@pytest.mark.parametrize("from_file", [False, True])
def test_kmeans_agrees_with_scikit_learn_from_the_same_centres(corpus, weighting, from_file):
    words = corpus.text.words
    vectors = WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 4)))
    settings = KMeansSettings.parse({"clusters": 6, "weighting": weighting, "normalise": False})
    learner = KMeans(corpus.text, settings, Resources(vectors=vectors if from_file else None))
    learner.begin()
    theirs = LibraryKMeans(6, init=learner.learned.centres, n_init=1, tol=0)
    theirs.fit(learner.vectors, sample_weight=learner.weights)
    errors = [learner.measures()["squared_error"]]
    while len(errors) <= learner.learned.steps:
        learner.advance(len(errors))
        errors.append(learner.measures()["squared_error"])
    assert errors == sorted(errors, reverse=True) and len(errors) > 2
    np.testing.assert_array_equal(learner.model().labels, theirs.labels_)
    assert errors[-1] == pytest.approx(theirs.inertia_ / learner.weights.sum())


def test_kmeans_refills_an_empty_cluster(corpus):
    learner = KMeans(corpus.text, KMeansSettings.parse({"clusters": 3}), Resources())
    learner.begin()
    learner._assign(learner.learned.centres[[0, 1, 1]])
    learner.advance(1)
    assert set(learner.learned.labels) == {0, 1, 2}


@given(st.integers(0, 999))
@pytest.mark.slow
def test_anchors_and_mixtures_that_were_planted_are_found(seed):
    rng = np.random.default_rng(seed)
    weights = rng.permutation(np.vstack([np.eye(4), 0.05 + 0.8 * rng.dirichlet(np.ones(4), 30)]))
    rows = weights @ (np.eye(4, 6) + rng.normal(0, 0.15, (4, 6)))
    anchors = find_anchors(rows, 4)
    assert sorted(anchors) == np.flatnonzero(weights.max(1) == 1).tolist()
    np.testing.assert_allclose(
        convex_weights(rows, rows[anchors]), weights @ weights[anchors].T, atol=1e-3
    )


def test_the_anchor_hmms_transitions_take_an_em_step_on_word_bigrams(corpus):
    text = corpus.text
    learner = AnchorHmm(text, AnchorHmmSettings.parse({"clusters": 4}), Resources())
    learner.begin()
    learner.advance(1)
    model, expected = learner.model(), np.zeros((4, 5))
    emit, shares = np.exp(model.emissions), model.counts.sum(0)
    for word, following in zip(text.tokens, text.shifted(1), strict=True):
        second = np.eye(5)[4] if following < 0 else [*emit[following], 0]
        joint = (shares * emit[word])[:, None] * np.exp(model.transitions[:4]) * second
        expected += joint / joint.sum()
    learner.advance(2)
    expected /= expected.sum(1, keepdims=True)
    np.testing.assert_allclose(np.exp(learner.model().transitions[:4]), expected, atol=1e-5)
    np.testing.assert_array_equal(emit[text.ids_of(model.notes["anchor"])] > 0, np.eye(4))


def test_context_vectors_are_the_singular_vectors_of_the_scaled_counts(corpus):
    text = corpus.text
    counts = np.zeros((len(text.words), 2, len(text.words) + 1))
    for word, around in zip(text.tokens, text.contexts(np.arange(len(text)), 1), strict=True):
        counts[word, [0, 1], around] += 1
    counts = counts.reshape(len(counts), -1)
    omega = np.sqrt(counts) / np.outer(counts.sum(1) + 10, counts.sum(0) + 10) ** 0.25
    np.testing.assert_allclose(context_matrix(text, False).toarray(), omega, rtol=1e-5)
    left = np.linalg.svd(omega, full_matrices=False).U[:, :5]
    left /= np.linalg.norm(left, axis=1, keepdims=True)
    ours = context_vectors(text, 5, False)
    np.testing.assert_allclose(ours @ ours.T, left @ left.T, atol=5e-3)
