import pytest

import posmi_core as posmi
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv


@pytest.fixture
def runs(corpus):
    runs = [posmi.train(corpus, "brown", name=name) for name in ("first", "second")]
    posmi.edit(runs[0], name={0: "Mine"})
    return runs


def test_a_corpus_comes_back_whole_with_its_runs(workspace, corpus, runs):
    before = [posmi.tag(run, corpus) for run in runs]
    workspace.delete_corpus(corpus.digest)
    (entry,) = workspace.trash()
    assert workspace.runs() == workspace.corpora() == [] and entry.bytes > 10_000
    assert (entry.kind, entry.name, entry.runs) == ("corpus", corpus.name, 2)
    workspace.restore(entry.id)
    assert [posmi.tag(run, corpus) for run in runs] == before and workspace.trash() == []
    assert as_tsv(workspace.corpus(corpus.digest)) == as_tsv(corpus)
    with pytest.raises(PosmiError, match="not in the trash"):
        workspace.restore(entry.id)


def test_a_run_brings_back_a_corpus_that_was_deleted_after_it(workspace, corpus, runs):
    runs[0].delete()
    workspace.delete_corpus(corpus.digest)
    workspace.restore(runs[0].id)
    assert workspace.runs() == runs[:1] and runs[0].corpus.digest == corpus.digest
    workspace.restore(corpus.name)
    assert workspace.runs() == runs[::-1] and workspace.problems() == []


def test_emptying_takes_what_was_named_or_everything(workspace, runs):
    for run in runs:
        run.delete()
    workspace.empty_trash([entry.id for entry in workspace.trash() if entry.name == "first"])
    assert [entry.name for entry in workspace.trash()] == ["second"]
    workspace.empty_trash()
    assert list(workspace.layout.trash.iterdir()) == []
