"""What the Map page hands to its chart, and what it lists."""

import json

import pytest

import posmi_core as posmi
from posmi_core.jobs import projections
from posmi_core.support.errors import PosmiError
from tests.helpers import until
from tests.pages.visits import errors, keyed, labelled, press, shown, visit


def drawn(app):
    assert errors(app) == []
    return json.loads(app.get("bidi_component")[0].proto.json)


def beside(app):
    return next(one.proto.body for one in app.get("html") if "posmi-map-list" in one.proto.body)


def test_a_failed_umap_is_explained_and_can_be_tried_again(run, monkeypatch):
    def fail(*arguments):
        raise PosmiError("UMAP failed: no luck.")

    words = len(run.corpus.text.words)
    with monkeypatch.context() as patch:
        patch.setattr(projections, "_compute", fail)
        projections.start_umap(run, words).wait()
    app = visit("map")
    assert errors(app) == ["UMAP failed: no luck. This is PCA."]
    press(app, "Try UMAP again")
    until(lambda: not projections.umap_job(run, words).active)
    assert drawn(app.run())["layout"].startswith("UMAP")


@pytest.mark.slow
def test_words_found_on_the_map_can_be_moved_to_a_new_cluster(run):
    app = visit("map")
    labelled(app.text_input, "Search").set_value("-ly").run()
    keyed(app.selectbox, "target-map").select(-1).run()
    press(app, "Tag")
    assert run.corrections.moves == {w: 4 for w in run.corpus.text.words if w.endswith("ly")} != {}
    assert keyed(app.selectbox, "target-map").value is None


@pytest.mark.slow
def test_a_search_finds_and_draws_words_too_rare_to_have_been_laid_out():
    words = [f"w{n}{'xy'[n % 2]}" for n in range(600)]
    run = posmi.train(posmi.corpus_from_sentences([words]), "kmeans", clusters=2)
    app, words = visit("map"), run.corpus.text.words
    app.selectbox(key="map-size").select(500)
    data = drawn(labelled(app.text_input, "Search").set_value("-x").run())
    assert data["found"] == [id for id, word in enumerate(words) if word.endswith("x")]
    assert {*data["ids"]} == {*range(500), *data["found"]} and "300 words found" in beside(app)

    data = drawn(labelled(app.text_input, "Search").set_value(words[-1]).run())
    assert data["ids"][500:] == [data["chosen"]] == [599] and "too rare" in beside(app)
    assert len(data["neighbours"]) == 10 and max(data["neighbours"]) < 500

    labelled(app.text_input, "Search").set_value("zorble").run()
    assert "“zorble” is not in the corpus." in shown(app.markdown)


def test_the_chosen_word_comes_from_the_link_with_its_neighbours_and_sentences(run):
    data = drawn(app := visit("map", word="dog"))
    spelled = [data["words"][id] for id in (data["chosen"], *data["neighbours"])]
    assert spelled == ["dog", *posmi.neighbours(run, "dog")["word"]]
    assert beside(app).count("</mark>") == min(40, data["counts"][data["chosen"]])


def test_each_colouring_puts_each_word_in_its_own_group(run):
    data, lexicon = drawn(visit("map")), posmi.lexicon(run)
    names = {
        column: [own["groups"][place]["name"] for place in own["of"]]
        for column, own in data["colourings"].items()
    }
    assert data["words"] == lexicon["word"].tolist()
    assert names["cluster"] == lexicon["cluster"].astype(str).tolist()
    assert names["gold_tag"] == lexicon["gold_tag"].tolist()
    assert [name == "10 to 29" for name in names["count"]] == [*lexicon["count"].between(10, 29)]


@pytest.mark.parametrize("moved", [[], ["river"]])
def test_two_runs_dispute_just_the_words_that_one_has_moved(corpus, moved):
    ours, theirs = (posmi.train(corpus, "kmeans", name=name) for name in "ab")
    if moved:
        clusters = posmi.lexicon(theirs).set_index("word")["cluster"]
        posmi.edit(theirs, move=dict.fromkeys(moved, int(clusters["."])))
    app = visit("map", run=ours.id)
    data = drawn(labelled(app.selectbox, "Compare with").select(theirs.id).run())
    assert [data["words"][id] for id in data["disputed"]] == moved
    assert [box.label for box in app.selectbox if "this word" in box.label] or not moved
    assert "Other run" in labelled(app.selectbox, "Colour by").options
