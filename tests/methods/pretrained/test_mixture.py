import numpy as np
import pytest
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from posmi_core.methods.pretrained.mixture import Whitening, rounds


def blobs(spread):
    rng = np.random.default_rng(0)
    truth = rng.choice(4, 9_000, p=[0.5, 0.3, 0.15, 0.05])
    points = rng.normal(0, spread, (4, 6))[truth] + rng.normal(size=(9_000, 6))
    return (points @ rng.normal(size=(6, 6)) + 3).astype("f2"), truth


def test_the_projection_is_scikit_learns_whitening():
    points, _ = blobs(1)
    expected = PCA(whiten=True).fit_transform(scale(points.astype(float)))
    np.testing.assert_allclose(abs(Whitening.of(points)(points)), abs(expected), atol=0.02)


@pytest.mark.slow
def test_each_round_is_a_discriminant_analysis_times_the_words_other_tokens():
    points, labels = blobs(0.7)
    points = Whitening.of(points)(points).astype("f4")
    words = np.random.default_rng(0).integers(2_000, size=len(points))
    for mixture in rounds(points, words, labels, 4, 3):
        odds = LinearDiscriminantAnalysis("lsqr").fit(points, labels).predict_proba(points)
        smoothing = 0.4 * np.bincount(labels) / len(labels)
        for i, word in enumerate(words):
            others = (words == word) & (np.arange(len(words)) != i)
            odds[i] *= np.bincount(labels[others], minlength=4) + smoothing
        logits = mixture.logits(points, words, labels)
        np.testing.assert_allclose(softmax(logits, 1), odds / odds.sum(1)[:, None], atol=5e-3)
        labels = logits.argmax(1)


def test_rounds_mend_noisy_labels_and_leave_an_empty_cluster_empty():
    points, truth = blobs(4)
    points, noisy, words = Whitening.of(points)(points), truth.copy(), np.arange(len(truth))
    noisy[::4] = np.roll(truth, 1)[::4]
    *_, mixture = rounds(points, words, noisy, 5, 14)
    labels = mixture.logits(points, words).argmax(1)
    assert (labels == truth).mean() > 0.99 > (noisy == truth).mean()
