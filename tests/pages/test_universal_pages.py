import pytest

import posmi_core as posmi
from pages.widgets.navigation import PAGES
from posmi_core.corpus.upos import UPOS
from posmi_core.support.job_pool import JOBS
from tests.helpers import QUICK, until
from tests.pages.visits import errors, keyed, labelled, press, request_of, shown, visit


def warns(app):
    return any("These tags are a first draft" in caption for caption in shown(app.caption))


@pytest.mark.slow
def test_an_untagged_corpus_is_offered_parts_of_speech(workspace, short_corpus):
    workspace.add_corpus(posmi.Corpus(short_corpus.text))
    app = visit("train")
    assert labelled(app.radio, "What to find").value == "consensus" and not warns(app)
    labelled(app.radio, "What to find").set_value("universal").run()
    assert warns(app) and labelled(app.number_input, "Clusters").disabled
    labelled(app.selectbox, "Effort").select("quick")
    press(app, "Train")
    (run,) = workspace.runs()
    until(lambda: run.state == "finished")
    assert errors(app) == [] and run.cluster_names == UPOS


@pytest.mark.slow
def test_every_page_works_for_universal_tags_and_says_that_they_are_a_draft(copy_of):
    run = copy_of("universal", **QUICK)
    for page in PAGES:
        app = visit(page, run=run.id, word="unseen")
        assert errors(app) == [] and app.title[0].value == PAGES[page][0]
        assert warns(app) or page not in ("confusion", "map", "word", "lexicon", "tagger")


@pytest.mark.slow
def test_suggestions_are_accepted_once_and_only_as_they_were_shown(copy_of):
    run = copy_of("consensus", clusters=4, **QUICK)
    posmi.edit(run, name={1: "Mine"})
    app = press(visit("lexicon"), "Suggest names")
    until(lambda: not JOBS.titled())
    keyed(app.run().button, "accept-").click()
    posmi.edit(run, name={2: "Theirs"})
    assert errors(app.run()) == [] and len(run.edits.entries) == 2

    keyed(app.button, "accept-").click()
    for send in [request_of(app)] * 2:
        send()
    names = posmi.suggest(run)["name"].tolist()
    assert list(run.cluster_names) == [names[0], "Mine", "Theirs", *names[3:]]
    assert len(run.edits.entries) == 3
