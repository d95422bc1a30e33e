import shutil

import pandas as pd
import pytest

import posmi_core as posmi
from posmi_core.support.errors import PosmiError
from tests.helpers import SMALL, as_tsv, read


def test_a_corpus_is_stored_once_and_whole(workspace):
    corpus = read("été\tN\n字\t_\n\nnull\tV\n\n")
    assert workspace.add_corpus(corpus) and not workspace.add_corpus(corpus)
    stored = workspace.corpus(corpus.digest)
    assert (as_tsv(stored), stored.sources) == (as_tsv(corpus), corpus.sources)


def test_a_run_is_found_by_id_prefix_or_name(workspace, run):
    run.rename("../my\n$run$")
    for reference in (run.id, run.id[:4], "../my $run$"):
        assert workspace.run(reference) == run
    for reference in ("", "..", "absent"):
        with pytest.raises(PosmiError, match="There is no run"):
            workspace.run(reference)
    posmi.train(run.corpus, "variational", name=run.name, **SMALL)
    with pytest.raises(PosmiError, match="could be any of"):
        workspace.run(run.name)


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ('{"format": 99}', "newer posmi")]
)
def test_an_unreadable_run_is_reported_and_hides_no_other(workspace, run, content, cause):
    bad = shutil.copytree(run.folder, run.folder.with_name("rbad"))
    (bad / "run.json").write_text(content)
    assert workspace.runs() == [run]
    assert [cause in problem for problem in workspace.problems()] == [True]
    workspace.run("rbad").delete()
    assert workspace.problems() == []


def test_what_is_derived_can_be_deleted(workspace, run, tmp_path):
    copy = shutil.copytree(workspace.layout.root, tmp_path / "copy")
    shutil.rmtree(copy / "derived")
    moved = posmi.Workspace(copy).run(run.id)
    pd.testing.assert_frame_equal(posmi.neighbours(moved, "dog"), posmi.neighbours(run, "dog"))


def test_deleting_a_corpus_takes_its_runs_and_no_others(workspace, run):
    other = posmi.train(posmi.demo_corpus(20), "variational", **SMALL)
    workspace.delete_corpus(run.corpus.digest)
    assert workspace.runs() == [other]
    assert [record.digest for record in workspace.corpora()] == [other.corpus.digest]
