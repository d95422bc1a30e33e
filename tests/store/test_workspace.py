import shutil
from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

import posmi_core as posmi
from posmi_core.cli import cli
from posmi_core.corpus.layers import Layers
from posmi_core.corpus.metadata import Strings
from posmi_core.support.errors import PosmiError
from posmi_core.teaching import learner
from tests.helpers import ROOT, SMALL, as_tsv, read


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


@pytest.mark.parametrize("format", [1, 3])
def test_listing_an_older_workspace_neither_learns_nor_writes(workspace, monkeypatch, format):
    def files():
        paths = workspace.layout.root.rglob("*.*")
        return {path: path.stat().st_mtime_ns for path in paths}

    shutil.unpack_archive(ROOT / f"tests/stored/format-{format}.zip", workspace.layout.root)
    before = files()
    with monkeypatch.context() as patch:
        patch.delattr(learner, "learn")
        runs = workspace.runs()
        listed = {run: (run.title, repr(run), run.listed_scores) for run in runs}
        assert CliRunner().invoke(cli, ["runs"]).exit_code == 0
        assert workspace.problems() == [] and files() == before
    taught = [run for run in runs if run.corrections.taught]
    assert bool(taught) == (format == 3)
    for run in taught:
        assert listed[run][2] == {} and posmi.load_run(run.id).listed_scores
        assert run.listed_scores == posmi.evaluate(run).known()


def test_a_bare_corpus_does_not_get_the_translations_of_one_of_format_3(workspace, short_corpus):
    bare = replace(short_corpus, layers=Layers())
    translations = Strings.of(f"Sentence {at}" for at in range(bare.text.sentence_count))
    workspace.add_corpus(replace(bare, metadata={"translation": translations}, name="old"))
    run = posmi.train(workspace.corpus(bare.digest), "brown")
    assert workspace.add_corpus(bare) and not workspace.corpus(bare.digest).layers
    assert (run.corpus.name, run.corpus.layers.translation_of(1)) == ("old", "Sentence 1")
    assert len(workspace.corpora()) == 2 and posmi.evaluate(run).known() == run.scores


def test_deleting_a_corpus_takes_its_runs_and_no_others(workspace, run):
    other = posmi.train(posmi.demo_corpus(20), "variational", **SMALL)
    workspace.delete_corpus(run.corpus.digest)
    assert workspace.runs() == [other]
    assert [record.digest for record in workspace.corpora()] == [other.corpus.digest]
