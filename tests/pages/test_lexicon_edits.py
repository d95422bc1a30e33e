"""An edit on the Lexicon page goes to what the user saw."""

import pytest

import posmi_core as posmi
from posmi_core.jobs.training import continue_run, start_run
from posmi_core.model.planning import plan_run
from tests.helpers import ENDLESS, QUICK, until
from tests.pages.visits import errors, labelled, shown, visit


@pytest.mark.slow
def test_a_name_never_goes_to_a_cluster_that_has_trained_on_since(workspace, short_corpus):
    run, _ = start_run(workspace, plan_run(short_corpus, "variational", ENDLESS | {"clusters": 2}))
    until(lambda: run.has_model)
    app = visit("lexicon", run=run.id)
    assert labelled(app.text_input, "Name of cluster 0").disabled
    run.stop(wait=True)
    field, seen = labelled(app.run().text_input, "Name of cluster 0"), run.revision.step
    continue_run(run)
    until(lambda: run.progress.step > seen)
    run.stop(wait=True)
    field.set_value("A").run()
    assert "clusters have changed" in " ".join(errors(app) + shown(app.toast))
    assert run.cluster_names[0] == "0"
    labelled(app.text_input, "Name of cluster 0").set_value("A").run()
    assert run.cluster_names[0] == "A"


@pytest.mark.slow
def test_a_dictionary_stays_with_its_corpus(copy_of, short_corpus):
    def draw(run):
        return labelled(app.selectbox, "Corpus").select(run.record.corpus).run()

    run, other = copy_of("consensus", **QUICK), posmi.train(short_corpus, "kmeans")
    app = visit("lexicon", run=run.id, part="Your dictionary")
    app.file_uploader[0].set_value([("mine.csv", b"Headword,POS\nthe,art\n", "text/plain")]).run()
    assert app.metric and not draw(other).metric and draw(run).metric
