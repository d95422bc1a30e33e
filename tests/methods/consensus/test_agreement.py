from itertools import product

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from posmi_core.methods.consensus.agreement import SIZE_REWARD, agree, cluster_once, embed, pooled


def test_the_vectors_are_the_pca_of_the_tokens():
    rng = np.random.default_rng(0)
    joined = (rng.normal(size=(40, 6)) * [9, 6, 4, 1, 1, 1] @ rng.normal(size=(6, 30))).astype("f2")
    counts = rng.multinomial(960, np.full(40, 1 / 40)) + 1
    ours = embed(np.split(joined, 5, axis=1), counts.astype("f4"), 3, rng)
    pca = PCA(3, svd_solver="full").fit(np.repeat(joined.astype(float), counts, axis=0))
    expected = normalize(pca.transform(joined.astype(float)))
    np.testing.assert_allclose(ours @ ours.T, expected @ expected.T, atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_clustering_finds_the_least_cost_that_enumeration_does(seed):
    rng = np.random.default_rng(seed)
    vectors = (np.eye(3).repeat(3, 0) + rng.normal(0, 0.3, (9, 3))).astype("f4")
    counts = rng.integers(1, 20, 9).astype("f4")

    def cost(labels):
        total = 0
        for own in (labels == 0, labels == 1):
            centre = np.average(vectors[own], 0, counts[own])
            share = counts[own].sum() / counts.sum()
            total += counts[own] @ (
                ((vectors[own] - centre) ** 2).sum(1) - SIZE_REWARD * np.log(share)
            )
        return total

    least = min(cost(np.array(labels)) for labels in list(product((0, 1), repeat=9))[1:-1])
    found = min(cluster_once(vectors, counts, 2, rng)[0] for _ in range(40))
    assert found + counts @ (vectors**2).sum(1) == pytest.approx(least, rel=1e-4)


def test_the_consensus_undoes_each_members_numbering_and_noise():
    rng, truth = np.random.default_rng(0), np.repeat(np.arange(4), [200, 150, 100, 50])
    said = np.tile(truth, (20, 1))
    said[:, ::2] = np.where(
        rng.random((20, 250)) < 0.25, rng.integers(4, size=(20, 250)), truth[::2]
    )
    descriptions = [np.eye(4, dtype="f2")[rng.permutation(4)[own]] for own in said]
    counts = np.ones(500, "f4")
    posteriors, _, confidence = agree(
        pooled(descriptions, counts, rng), descriptions, counts, 4, 3, rng, 2
    )
    assert adjusted_rand_score(truth, said[0]) < 0.9
    np.testing.assert_array_equal(posteriors.argmax(1), truth)
    np.testing.assert_allclose(confidence, (said == truth).mean(0), atol=1e-6)
