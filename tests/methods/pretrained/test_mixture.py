import numpy as np
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from posmi_core.methods.pretrained.mixture import Projection, rounds


def blobs(spread):
    rng = np.random.default_rng(0)
    truth = rng.choice(4, 9_000, p=[0.5, 0.3, 0.15, 0.05])
    points = rng.normal(0, spread, (4, 6))[truth] + rng.normal(size=(9_000, 6))
    return (points @ rng.normal(size=(6, 6)) + 3).astype("f2"), truth


def test_the_projection_is_scikit_learns_whitening():
    points, _ = blobs(1)
    expected = PCA(whiten=True).fit_transform(scale(points.astype(float)))
    np.testing.assert_allclose(abs(Projection.of(points)(points)), abs(expected), atol=0.02)


def test_each_round_is_a_linear_discriminant_analysis_of_the_last_labels():
    points, labels = blobs(0.7)
    points = Projection.of(points)(points).astype("f4")
    for mixture in rounds(points, labels, 4, 3):
        expected = LinearDiscriminantAnalysis("lsqr").fit(points, labels).predict_proba(points)
        np.testing.assert_allclose(softmax(mixture.logits(points), 1), expected, atol=5e-3)
        labels = mixture.logits(points).argmax(1)


def test_rounds_mend_noisy_labels_and_leave_an_empty_cluster_empty():
    points, truth = blobs(4)
    points, noisy = Projection.of(points)(points), truth.copy()
    noisy[::4] = np.roll(truth, 1)[::4]
    *_, mixture = rounds(points, noisy, 5, 14)
    assert (mixture.logits(points).argmax(1) == truth).mean() > 0.99 > (noisy == truth).mean()
