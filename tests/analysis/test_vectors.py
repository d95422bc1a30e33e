"""Neighbours and projections, against scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from posmi_core.analysis.neighbours import nearest
from posmi_core.analysis.projection import neighbour_graph, pca
from posmi_core.corpus.vectors import unit_rows

VECTORS = np.random.default_rng(0).normal(size=(600, 6)) * [5, 3, 1, 1, 1, 1]


def test_nearest_words_equal_scikit_learns():
    search = NearestNeighbors(metric="cosine").fit(VECTORS[100:])
    distances, expected = search.kneighbors(VECTORS[:1], 7)
    rows, cosines = nearest(unit_rows(VECTORS), VECTORS[0], 7, np.arange(600) >= 100)
    np.testing.assert_array_equal(rows, 100 + expected[0])
    np.testing.assert_allclose(cosines, 1 - distances[0], atol=1e-6)


def test_the_neighbour_graph_equals_scikit_learns():
    distances, expected = NearestNeighbors(metric="cosine").fit(VECTORS).kneighbors(VECTORS, 5)
    rows, actual = neighbour_graph(VECTORS / np.linalg.norm(VECTORS, axis=1)[:, None], 5)
    np.testing.assert_array_equal(rows, expected)
    np.testing.assert_allclose(actual, distances, atol=1e-9)


def test_pca_equals_scikit_learns():
    np.testing.assert_allclose(pca(VECTORS), PCA(2).fit_transform(VECTORS), atol=1e-9)


@pytest.mark.parametrize("shape", [(1, 4), (2, 1), (5, 3)])
def test_vectors_with_no_spread_lie_at_the_origin(shape):
    assert pca(unit_rows(np.zeros(shape))).tolist() == [[0, 0]] * shape[0]
