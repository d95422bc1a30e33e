"""The layout's graph and forces against their definitions, and what it keeps."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, brentq
from sklearn.manifold import trustworthiness

from benchmarks.projection import faithfulness
from posmi_core.analysis import umap
from posmi_core.analysis.disputes import disputed_words
from posmi_core.analysis.projection import neighbour_graph, pca, place_beside
from posmi_core.corpus.vectors import unit_rows

RNG = np.random.default_rng(0)
GROUPS = np.arange(300) % 6
UNITS = unit_rows(2 * RNG.normal(size=(6, 12))[GROUPS] + RNG.normal(size=(300, 12)))


def test_the_graph_is_the_fuzzy_union_of_each_words_neighbours():
    rows, distances = neighbour_graph(UNITS[:40], 8)
    directed = np.zeros((40, 40))
    for word in range(40):
        excess = distances[word, 1:].astype(float) - distances[word, 1]
        width = brentq(lambda s, excess=excess: np.exp(-excess / s).sum() - 3, 1e-6, 100)
        directed[word, rows[word, 1:]] = np.exp(-excess / width)
    expected = 1 - (1 - directed) * (1 - directed.T)
    np.testing.assert_allclose(umap.fuzzy_graph(rows, distances).toarray(), expected, atol=1e-5)


@pytest.mark.parametrize("room", [0.1, 0.6, 50])
def test_a_step_follows_the_gradient(room):
    size, rate, repulsion = 2 + umap.SAMPLES, 0.25, 0.7
    points = np.random.default_rng(1).normal(size=(size, 2)).astype(np.float32)
    rooms, start = np.linspace(room, 2 * room, size), points.astype(float)

    def objective(ends):
        head, tail = ends.reshape(2, 2)
        excess = max(np.linalg.norm(head - tail) - rooms[:2].mean(), 0)
        squares = ((head - start[2:]) ** 2).sum(1)
        apart = np.log((umap.SOFTNESS + squares) / (1 + squares)).sum() / (1 - umap.SOFTNESS)
        return repulsion * apart - np.log(1 + excess**2)

    head, tail, *strangers = np.arange(size, dtype=np.int32)[:, None]
    edges, strangers = (head, tail, np.array([0.5])), np.concatenate(strangers)
    umap.descend(points, rooms, edges, strangers, 0, repulsion, rate)
    np.testing.assert_array_equal(points, start)  # at that weight, every other epoch
    umap.descend(points, rooms, edges, strangers, 1, repulsion, rate)
    gradient = approx_fprime(start[:2].ravel(), objective).reshape(2, 2)
    np.testing.assert_allclose((points - start)[:2] / rate, gradient, atol=1e-4)
    np.testing.assert_array_equal(points[2:], start[2:])


def test_the_layout_keeps_more_neighbours_than_pca_and_is_the_same_each_time():
    points = umap.umap(UNITS)
    trust, kept = faithfulness(UNITS, points)
    assert trust == pytest.approx(trustworthiness(UNITS, points, n_neighbors=10, metric="cosine"))
    assert trust > 0.95 and kept > 1.3 * faithfulness(UNITS, pca(UNITS))[1]
    np.testing.assert_array_equal(umap.umap(UNITS), points)


@pytest.mark.parametrize("vector", [[0, 0, 0], [1, 0, 0], [1]])
def test_words_that_are_all_alike_get_places_of_their_own(vector):
    points = umap.umap(np.tile(np.float32(vector), (umap.FEWEST_WORDS, 1)))
    assert np.isfinite(points).all() and len(np.unique(points, axis=0)) == len(points)


def test_a_guest_lies_by_its_nearest_word():
    grid = np.float32([(x, y) for x in range(20) for y in range(15)])
    hosts = RNG.permutation(300)[:50]
    places = place_beside(grid, UNITS, unit_rows(UNITS[hosts] + 0.01))
    assert 0 < np.abs(places - grid[hosts]).min() <= np.abs(places - grid[hosts]).max() < 1


def test_numbers_and_splits_are_no_dispute_but_a_stray_word_is():
    ours, counts = np.array([0, 0, 0, 0, 1, 1, 1]), np.array([9, 9, 9, 1, 9, 9, 2])
    assert disputed_words(ours, 1 - ours, counts).tolist() == []
    theirs = np.array([5, 5, 3, 2, 2, 2, 5])
    assert disputed_words(ours, theirs, counts).tolist() == [3, 6]
    assert disputed_words(theirs, ours, counts).tolist() == [3, 6]
