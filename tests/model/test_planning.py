import pytest

import posmi_core as posmi
from posmi_core.corpus.text import Corpus
from posmi_core.model.planning import plan_run
from posmi_core.support.errors import PosmiError
from tests.helpers import SMALL


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"clusters": 999}, r"cannot be 999 clusters: the corpus has only \d+ word types"),
        ({"clusters": 1}, "clusters cannot be “1”: it must be greater than or equal to 2"),
        ({"clusters": 1001}, "less than or equal to 1000"),
        ({"learning_rate": "nan"}, "learning_rate cannot be “nan”"),
        ({"epochs": "many"}, "epochs cannot be “many”"),
        ({"dimension": 7}, "multiple of 2"),
        ({"seed": -1}, "seed cannot be “-1”"),
        ({"batching": "odd"}, "'random' or 'sentence'"),
        ({"epoch": 2}, "Did you mean epochs"),
        ({"effort": "great"}, "'quick', 'normal' or 'thorough'"),
        ({"method": "consensus", "width": 1}, "no setting width. It belongs to variational, "),
        ({"method": "magic"}, "no method “magic”"),
        ({"device": "tpu"}, "no device “tpu”"),
        ({"threads": 0}, "threads must be from 1"),
        ({"embeddings": "absent.txt"}, "absent.txt: No such file"),
        ({"name": " "}, "name needs 1 to"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_stored(workspace, corpus, request_, message):
    with pytest.raises(PosmiError, match=message):
        posmi.train(corpus, **{"method": "variational"} | request_)
    assert workspace.runs() == workspace.corpora() == []


@pytest.mark.slow
def test_a_common_setting_that_a_method_lacks_gets_a_notice(corpus):
    with pytest.warns(UserWarning, match="consensus has no setting epochs"):
        run = posmi.train(corpus, epochs=1, effort="quick", iterations=2)
    assert run.state == "finished" and "epochs" not in run.record.settings


def test_a_run_that_would_not_fit_in_memory_is_refused(corpus, monkeypatch):
    import psutil

    little = psutil.virtual_memory()._replace(available=2**20)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: little)
    with pytest.raises(PosmiError, match="GB of memory"):
        plan_run(corpus)


def test_clusters_default_to_the_number_of_tags_or_17(corpus):
    assert plan_run(corpus).settings.clusters == 13
    assert plan_run(Corpus(corpus.text)).settings.clusters == 17


def test_default_names_tell_runs_apart(corpus, run):
    assert run.name == "variational iterations=60 learning_rate=0.02 dimension=16"
    assert posmi.train(corpus, "variational", **SMALL).name == f"{run.name} (2)"
