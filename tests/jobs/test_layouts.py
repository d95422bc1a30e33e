"""UMAP layouts, from their worker process."""

import numpy as np
import pytest
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

from posmi_core.analysis.projection import UMAP_FEWEST_WORDS, pca
from posmi_core.corpus.vectors import unit_rows
from posmi_core.jobs import projections
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from posmi_core.support import disk
from tests.helpers import ROOT, until


@pytest.fixture
def real_umap(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))  # without the fakes
    monkeypatch.setattr(projections, "_worker", worker := projections._UmapWorker())
    yield
    worker._process.close()


def neighbours_kept(units, points):
    before, after = (
        NearestNeighbors(n_neighbors=10).fit(rows).kneighbors()[1] for rows in (units, points)
    )
    return sum(len({*one} & {*other}) for one, other in zip(before, after, strict=True))


@pytest.mark.slow
def test_umap_learn_keeps_neighbours_repeats_itself_and_parts_equal_vectors(real_umap):
    """One test, since each worker compiles umap-learn anew."""
    rng = np.random.default_rng(0)
    units = unit_rows(2 * rng.normal(size=(6, 12))[np.arange(300) % 6] + rng.normal(size=(300, 12)))
    points = projections.umap_points(units)
    assert trustworthiness(units, points, n_neighbors=10, metric="cosine") > 0.95
    assert neighbours_kept(units, points) > 1.3 * neighbours_kept(units, pca(units))
    np.testing.assert_array_equal(projections.umap_points(units), points)
    for vector in ([0, 0, 0], [1, 0, 0], [1]):
        points = projections.umap_points(np.tile(np.float32(vector), (UMAP_FEWEST_WORDS, 1)))
        assert np.isfinite(points).all() and len(np.unique(points, axis=0)) == len(points)


@pytest.mark.slow
def test_a_run_is_laid_out_when_it_finishes_even_if_the_worker_has_died(workspace, corpus):
    assert projections.warm_up().wait(120)
    projections._worker._process.close()
    run, training = start_run(workspace, plan_run(corpus, "kmeans"))
    projections.start_umap_after(run, training)
    training.wait()
    until(lambda: projections.stored_umap(run, len(corpus.text.words)) is not None)


def test_a_layout_that_the_disk_does_not_take_is_still_shown(run, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("read-only")

    monkeypatch.setattr(disk, "save_arrays", refuse)
    assert projections.wait_for_umap(run, 40).shape == (40, 2)
