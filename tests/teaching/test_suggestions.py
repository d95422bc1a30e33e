import numpy as np
import pandas as pd
import pytest

import posmi_core as posmi
from posmi_core.corpus.upos import UPOS
from posmi_core.teaching import suggestions
from tests.helpers import QUICK


@pytest.mark.slow
def test_a_suggestion_is_the_likeliest_tag_of_a_clusters_tokens(run, monkeypatch):
    posmi.edit(run, add=["EMPTY"], merge=[[0, 1]])
    posteriors = posmi.fit(run.corpus, "universal").tagger().posteriors(run.corpus.text)
    means = pd.DataFrame(posteriors, columns=UPOS).groupby(run.labels()).mean()
    table = posmi.suggest(run)
    assert table["cluster"].tolist() == means.index.tolist() and 1 not in means.index
    assert table["name"].tolist() == means.idxmax(axis=1).tolist()
    np.testing.assert_allclose(table["probability"], means.max(axis=1), atol=1e-3)

    monkeypatch.delattr(suggestions, "fit_plan")  # it is kept
    assert posmi.suggest(run).equals(table)


@pytest.mark.slow
def test_a_universal_runs_own_tags_are_suggested_again(copy_of):
    run = copy_of("universal", **QUICK)
    posmi.edit(run, name={0: "thing"})
    table = posmi.suggest(run, apply=True)
    assert table["name"].tolist() == [UPOS[cluster] for cluster in table["cluster"]]
    assert run.cluster_names[0] == "thing" and len(run.edits.entries) == 1
