import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import confusion_matrix

import posmi_core as posmi
from posmi_core.experiments.cluster_counts import parse_counts, suggestion


@pytest.mark.slow
def test_a_sweep_reports_its_runs_and_ignores_gold_tags(workspace, corpus):
    table = posmi.sweep_clusters(corpus, [8, 3], seeds=2)
    assert table["clusters"].tolist() == [3, 8] and table["suggested"].sum() == 1
    runs = [run for run in workspace.runs() if run.settings.clusters == 8]
    counts = confusion_matrix(*(run.labels() for run in runs))
    agreed = counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum()
    nats = np.mean([run.tagger().measure()["objective"] for run in runs])
    assert table.loc[1, ["stability", "information"]].tolist() == pytest.approx(
        [100 * agreed, nats / np.log(2)]
    )
    assert posmi.sweep_clusters(posmi.Corpus(corpus.text), [3, 8], seeds=2).equals(table)


@pytest.mark.parametrize(("stability", "expected"), [([99, 70, 80, 99], 16), ([99, 81, 80, 99], 8)])
def test_the_suggestion_is_small_and_stable_and_captures_enough(stability, expected):
    columns = {
        "clusters": [4, 8, 16, 32],
        "information": [0.8, 0.9, 1, 0.95],
        "stability": stability,
    }
    assert suggestion(pd.DataFrame(columns)) == expected


def test_counts_may_be_typed_as_they_are_printed():
    assert parse_counts("8,100,1,000") == parse_counts("8 100; 1,000") == [8, 100, 1_000]
