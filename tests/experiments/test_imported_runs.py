"""Imported runs in an experiment's table."""

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.experiments.grids import stored_grids
from posmi_core.experiments.writers import write_table
from posmi_core.support.errors import PosmiError
from tests.pages.conftest import no_components  # noqa: F401 (a fixture)
from tests.pages.visits import errors, labelled, visit


def imported(corpus, labels):
    return posmi.import_run(Upload("theirs.txt", "\n".join(map(str, labels)).encode()), corpus)


def test_imported_runs_share_a_row_as_its_seeds_and_outlive_the_experiment(workspace, corpus):
    runs = [imported(corpus, corpus.gold.tags % size) for size in (3, 100)]
    scores = [run.scores["many_to_one"] for run in runs]
    table = posmi.experiment(corpus, "kmeans", seeds=1, imported=runs, progress=False)
    assert table["variant"].tolist() == ["kmeans", "imported theirs.txt"]
    row = table.iloc[1]
    assert (row.seeds, row.many_to_one) == (2, pytest.approx(np.mean(scores)))
    assert row.many_to_one_sd == pytest.approx(np.std(scores, ddof=1)) and np.isnan(row.seconds)
    (grid,) = stored_grids(workspace)
    runs[0].delete()
    written = write_table(grid, "markdown")
    assert "| imported theirs.txt | **100.0** | 1 | – |" in written
    assert f"--imported={runs[1].id}" in written and runs[0].id not in written
    grid.delete()
    assert workspace.runs() == [runs[1]]


def test_only_an_imported_run_on_the_same_text_can_join(workspace, corpus, run):
    theirs = imported(corpus, corpus.gold.tags)
    with pytest.raises(PosmiError, match="was not imported"):
        posmi.experiment(corpus, "kmeans", imported=[run])
    with pytest.raises(PosmiError, match="another text"):
        posmi.experiment(corpus, "kmeans", held_out=0.2, imported=[theirs])
    assert stored_grids(workspace) == []


@pytest.mark.slow
def test_the_page_adds_an_imported_run_for_every_tab(corpus):
    posmi.experiment(corpus, "kmeans", seeds=1, progress=False)
    theirs, app = imported(corpus, corpus.gold.tags), visit("experiments")
    labelled(app.multiselect, "Imported runs in this table").set_value([theirs.id]).run()
    for tab in (app, visit("experiments")):
        assert errors(tab) == []
        assert any("imported theirs.txt" in part.proto.body for part in tab.get("html"))
