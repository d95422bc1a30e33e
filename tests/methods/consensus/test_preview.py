"""Watching a consensus changes nothing, and its clusters keep their numbers."""

from itertools import pairwise, permutations

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.api.exploring import history
from posmi_core.methods.base import Resources
from posmi_core.methods.consensus.preview import matching_numbers
from posmi_core.store.frames import read_frames
from tests.helpers import last, snapshots


@pytest.mark.parametrize("seed", range(5))
def test_the_numbering_keeps_as_many_tokens_as_any(seed):
    rng = np.random.default_rng(seed)
    (labels, earlier), counts = rng.integers(4, size=(2, 30)), rng.integers(1, 9, 30)
    best = max(counts @ (np.array(order)[labels] == earlier) for order in permutations(range(4)))
    numbers = matching_numbers(labels, earlier, counts, 4)
    assert sorted(numbers) == [0, 1, 2, 3] and counts @ (numbers[labels] == earlier) == best


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
def test_clusters_keep_their_numbers_to_the_end_whether_or_not_anyone_looks(corpus, threads):
    values, seen = {"clusters": 9, "iterations": 60}, []
    for end in snapshots("consensus", corpus.text, None, Resources(threads=threads), **values):
        seen += filter(None, [end.preview()])
    series = [*(preview.labels for preview in seen), end.tagger().labels(corpus.text)]
    assert len(series) >= 30
    for before, after in pairwise(series[15:]):
        renumbered = matching_numbers(after.astype(int), before, np.ones(len(after)), 9)[after]
        assert np.mean(after == before) > 0.9 * np.mean(renumbered == before)
    unwatched = last(snapshots("consensus", corpus.text, **values))
    np.testing.assert_equal(end.state(False).arrays, unwatched.state(False).arrays)


@pytest.mark.slow
def test_a_run_records_its_learning_and_can_be_replayed(corpus):
    run = posmi.train(corpus, effort="quick", progress=False)
    curves, frames = history([run]), read_frames(run.folder)
    first = curves[curves["round"] == 0]
    assert first["member_objective"].iloc[-1] > first["member_objective"].iloc[0] + 0.3
    assert first["many_to_one"].iloc[-1] > first["many_to_one"].iloc[0] + 10
    agreement = curves["halves_agreement"].dropna()
    assert agreement.iloc[-1] > agreement.iloc[0]
    assert [frame.step for frame in frames] == curves.dropna(subset="many_to_one")["step"].tolist()
    assert frames[-1].cluster_tokens == tuple(np.bincount(run.labels()))
    assert [frame.preview for frame in frames[-2:]] == [True, False]
