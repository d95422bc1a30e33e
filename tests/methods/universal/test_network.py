"""The features, the graph and the network, against other ways to the same numbers."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array, random_array
from sklearn.linear_model import LogisticRegression

import posmi_core as posmi
from posmi_core.methods.universal import graph as graphs
from posmi_core.methods.universal import network
from posmi_core.methods.universal.clustering import CLUSTERS, WordClusters
from posmi_core.methods.universal.graph import KINDS, build_graph
from posmi_core.methods.universal.letters import shared_letters
from posmi_core.methods.universal.rebuilding.torch_network import TorchNetwork, product
from posmi_core.methods.universal.regression import regress
from posmi_core.methods.universal.word_features import WordFeatures


def any_clusters(size):
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((size, 8), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return WordClusters(vectors, rng.integers(CLUSTERS, size=size), rng.random(size))


@pytest.fixture
def graph(corpus, monkeypatch):
    """Most of its words have a proxy."""
    monkeypatch.setattr(graphs, "COMMON", 20)
    monkeypatch.setattr(graphs, "COMMONEST", 10)
    monkeypatch.setattr(graphs, "SAMPLED", 10)
    return build_graph(WordFeatures(corpus.text), any_clusters(len(corpus.text.words)))


def test_numpy_in_blocks_gives_the_mean_of_what_torch_gives_at_once(graph, monkeypatch):
    torch.manual_seed(0)
    pair = [TorchNetwork(graph.features.shape[1], 16, 4).half().float() for _ in range(2)]
    features, links = graph.part(np.append(graph.senders, np.arange(len(graph.features))))
    expected = sum(one(torch.from_numpy(features), graph.sources, links) for one in pair) / 2
    monkeypatch.setattr(network, "ROWS_AT_ONCE", 50)
    found = network.network_scores([one.arrays() for one in pair], graph, threads=2)
    assert len(found) > 3 * len(graph.senders)
    np.testing.assert_allclose(found, expected.detach()[len(graph.senders) :], atol=1e-5)


def test_the_sparse_products_gradient_matches_finite_differences():
    matrix = csr_array(random_array((5, 4), density=0.5, rng=0))
    dense = torch.rand(4, 3, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(lambda values: product(matrix, values), dense)


def test_the_message_from_the_left_is_the_mean_over_a_words_tokens(corpus, graph):
    text, kinds, size = corpus.text, len(KINDS), len(graph.senders)
    expected = np.zeros((len(text.words), size))
    for start, stop in text.spans():
        words = text.tokens[start:stop].tolist()
        for before, word in zip([len(text.words), *words], words, strict=False):
            expected[word, graph.proxies[before]] += 1 / text.counts[word]
    left = graph.links.toarray()[KINDS.index("left") :: kinds, KINDS.index("left") :: kinds]
    np.testing.assert_allclose(left[:-1, :size], expected, atol=1e-6)


def test_another_alphabet_gives_the_same_features(corpus):
    latin, cyrillic = "abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщ"
    table = str.maketrans(latin + latin.upper(), cyrillic + cyrillic.upper())
    text, clusters = corpus.text, any_clusters(len(corpus.text.words))
    other = replace(text, words=tuple(word.translate(table) for word in text.words))
    first, second = (WordFeatures(one).table(clusters) for one in (text, other))
    assert (first[:-1].std(0) > 0).mean() > 0.7
    np.testing.assert_allclose(first, second, atol=0.01)


def test_words_are_linked_by_the_square_of_the_letters_that_they_share():
    found = shared_letters(["walked", "dog", "walk", "wall"])
    expected = [[0, 0, 16, 9], [0, 0, 0, 0], [16, 0, 0, 9], [9, 0, 9, 0]]
    np.testing.assert_array_equal(found.links.toarray(), expected)
    assert found.measures["stem of another"].tolist() == [0, 0, 1, 0]
    assert found.measures["another and more"].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("words", ["a", ". .", "字 字 字", "1 2 a A \N{ZERO WIDTH JOINER}"])
def test_the_strangest_texts_have_finite_features(words):
    text = posmi.corpus_from_sentences([words.split()]).text
    graph = build_graph(WordFeatures(text), any_clusters(len(text.words)))
    assert np.isfinite(graph.features).all() and np.isfinite(graph.links.data).all()


def test_the_adaptations_regression_finds_scikit_learns_weights():
    rng = np.random.default_rng(0)
    features = csr_array((rng.random((200, 12)) < 0.3).astype(np.float32))
    tags = (features @ rng.standard_normal((12, 3)) + rng.gumbel(size=(200, 3))).argmax(1)
    oracle = LogisticRegression(C=1 / 2, fit_intercept=False, tol=1e-8).fit(features, tags)
    found = regress(features, np.eye(3, dtype=np.float32)[tags], 2, 40)
    np.testing.assert_allclose(found, oracle.coef_.T, atol=0.02)
