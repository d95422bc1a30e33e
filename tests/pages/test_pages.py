"""Every page in every state of the workspace, without a browser."""

import re

import pytest

import posmi_core as posmi
from pages.widgets.navigation import PAGES
from posmi_core.corpus.files import Upload
from posmi_core.errors import PosmiError
from posmi_core.experiments.grids import stored_grids
from posmi_core.job_pool import JOBS
from posmi_core.jobs import projections
from tests.pages.visits import errors, labelled, visit
from tests.support import QUICK, SMALL, as_tsv, read, small, until


@pytest.mark.parametrize("page", [name for name in PAGES if name != "corpus"])
def test_an_empty_page_says_what_to_do_next(workspace, corpus, page):
    app = visit(page)
    assert errors(app) == [] and "no corpus yet" in app.info[0].value
    workspace.add_corpus(corpus)
    app = visit(page)
    assert errors(app) == [] and app.info
    assert app.get("page_link") or app.button[0].label.startswith(("Train", "Run"))


@pytest.mark.parametrize("kind", ["tagged", "untagged", "partly tagged", "two words"])
def test_every_page_draws_for_every_kind_of_corpus(corpus, kind):
    corpus = {
        "tagged": corpus,
        "untagged": posmi.Corpus(corpus.text),
        "partly tagged": read(as_tsv(corpus).replace("\tNOUN", "\t_")),
        "two words": read("a\tcluster\nb\tcluster\n\n"),
    }[kind]
    network = posmi.train(corpus, "variational", clusters=2, **SMALL)
    consensus = posmi.train(corpus, clusters=2, **QUICK)
    posmi.gradient_bias(network, progress=False)
    posmi.experiment(corpus, "variational", seeds=1, clusters=2, progress=False, **SMALL)
    queries = [{"run": network.id, "other": consensus.id, "word": "unseen"}, {"run": consensus.id}]
    for page in PAGES:
        for query in queries[: 1 if page in ("corpus", "bias", "experiments") else 2]:
            app, drawn = visit(page, **query), page not in ("lexicon", "tagger", "experiments")
            too_few = (kind, page) == ("two words", "experiments")  # for the form's first grid
            assert ["only 2 word types" in error for error in errors(app)] == [True] * too_few
            assert app.title[0].value == PAGES[page][0]
            assert app.get("plotly_chart") if drawn else len(app.get("html")) > 0, page


@pytest.mark.parametrize("page", PAGES)
def test_a_stale_link_falls_back_to_what_exists(run, page):
    app = visit(page, corpus="../gone", run="gone", other="gone")
    assert errors(app) == []
    assert labelled(app.sidebar.selectbox, "Run").value == run.id


def test_a_link_to_a_run_chooses_its_corpus(workspace, run):
    workspace.add_corpus(posmi.demo_corpus(5))
    app = visit("confusion", run=run.id)
    assert app.metric[0].value == f"{posmi.evaluate(run).many_to_one:.1f}%"


def test_a_wrong_reading_is_explained_and_corrected_in_place(workspace):
    app, row = visit("corpus"), "{}\t{}\t_\tNOUN\t{}\t_\t_\t_\t_\t_\n"
    content = (row.format(1, "a", "N1") + row.format(2, "é", "N2")).encode("latin-1")
    app.file_uploader[0].set_value([("old.conll", content, "text/plain")]).run()
    assert errors(app)[0].startswith("old.conll, line 2: this is not utf-8 text")
    labelled(app.selectbox, "Encoding").select("latin-1").run()
    assert errors(app) == [] and labelled(app.metric, "Gold tags").value == "1"
    labelled(app.selectbox, "Tag column").select("XPOS").run()
    assert [record.tags for record in workspace.corpora()] == [("N1", "N2")]


@pytest.mark.parametrize(
    ("label", "value", "message"),
    [("Clusters", 900, "word types"), ("Iterations", 0, "iterations cannot be “0”")],
)
def test_a_bad_setting_is_explained_and_starts_nothing(workspace, corpus, label, value, message):
    workspace.add_corpus(corpus)
    app = visit("train")
    labelled(app.number_input, label).set_value(value)
    labelled(app.button, "Train").click().run()
    assert [message in error for error in errors(app)] == [True]
    assert workspace.runs() == []


def test_a_failed_umap_is_explained_and_can_be_tried_again(run, monkeypatch):
    def fail(*arguments):
        raise PosmiError("UMAP failed: no luck.")

    words = len(run.corpus.text.words)
    with monkeypatch.context() as patch:
        patch.setattr(projections, "_compute", fail)
        projections.start_umap(run, words).wait()
    app = visit("map")
    assert errors(app) == ["UMAP failed: no luck. This is PCA."]
    labelled(app.button, "Try UMAP again").click().run()
    until(lambda: projections.stored_umap(run, words) is not None)
    assert any(caption.value.startswith("UMAP of") for caption in app.run().caption)


@pytest.mark.parametrize("scale", ["absolute", "relative", "cosine", "alignment"])
def test_the_bias_page_measures_what_its_link_asks_for(run, scale):
    app = visit("bias", sizes="10, all", average="0.9", weights="Early")
    labelled(app.button, "Measure").click().run()
    until(lambda: not JOBS.titled())
    app.session_state["scale"] = scale
    assert errors(app.run()) == []
    assert app.info[0].value.startswith("With minibatches of 10,")
    assert "moving average leaves" in app.info[0].value
    stored = {path.name for path in run.layout.derived(run.id).glob("bias/*")}
    assert len(stored) == 4 and all("early" in name for name in stored)


def test_the_word_and_map_pages_show_a_consensuss_confidence(corpus):
    run = posmi.train(corpus, **QUICK)
    confidence = run.confidence()[corpus.text.index["walk"]]
    assert any(
        f"Confidence** {confidence:.2f}" in x.value for x in visit("word", word="walk").markdown
    )
    assert visit("map").dataframe[0].value["confidence"].between(0, 1).all()


@pytest.mark.parametrize("page", ["train", "confusion", "map", "word"])
def test_a_pretrained_run_works_on_every_page_and_is_marked(corpus, page):
    run = posmi.train(corpus, "pretrained", **small("pretrained"))
    app = visit(page, run=run.id, word="unseen")
    assert errors(app) == [] and app.get("plotly_chart")
    if page == "train":
        assert app.dataframe[0].value["method"].tolist() == ["pretrained (outside text)"]


def test_a_run_without_gradients_gets_a_button_that_trains_one(workspace, corpus):
    rival = posmi.train(corpus, clusters=3, **QUICK)
    app = visit("bias", run=rival.id)
    assert "not trained by minibatch gradients" in app.info[0].value
    labelled(app.button, "Train a variational run").click().run()
    new = workspace.runs()[0]
    assert (new.record.method, new.settings.clusters) == ("variational", 3)
    assert errors(app) == [] and labelled(app.sidebar.selectbox, "Run").value == new.id


@pytest.mark.parametrize("method", [name for name, method in posmi.METHODS.items() if method.rival])
def test_every_page_works_for_a_rival(corpus, method):
    run = posmi.train(corpus, method, **small(method))
    for page in ("train", "confusion", "compare", "map", "lexicon", "tagger", "word"):
        app = visit(page, run=run.id, word="unseen")
        assert errors(app) == [] and not app.info
    assert any("SVD of context counts" in caption.value for caption in app.caption)


def test_a_dictionary_run_is_started_from_the_form_and_marked_on_every_page(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("train")
    app.pills(key="methods").set_value(["hmm"]).run()
    app.segmented_control(key="HmmSettings-dictionary").set_value("From a file").run()
    labelled(app.button, "Train").click().run()
    assert "not uploaded yet" in errors(app)[0]
    app.file_uploader[0].set_value(("d.tsv", b"the\tDET\nthe\t<b>\n", "text/plain")).run()
    labelled(app.button, "Train").click().run()
    (run,) = workspace.runs()
    until(lambda: run.state == "finished")
    assert run.cluster_names == ("<b>", "DET")
    for page in PAGES:
        app = visit(page)
        assert errors(app) == []
        assert labelled(app.selectbox, "Run").options[0].endswith("(weakly supervised)")
    assert "100 tagged sentences" in str(visit("train").get("plotly_chart")[1].proto)
    assert labelled(visit("confusion").metric, "Plain accuracy")


def test_every_page_shows_an_edited_run_by_its_names(corpus):
    run, other = (posmi.train(corpus, method) for method in ("brown", "anchor-hmm"))
    for one in (run, other):
        posmi.edit(
            one,
            name={0: "Mine", 1: "Mine"},
            add=["Empty"],
            split=[3],
            merge=[[0, 2]],
            pin={"the": 0},
        )
    for page in ("train", "confusion", "compare", "map", "word", "lexicon", "tagger"):
        app = visit(page, run=run.id, other=other.id, word="the")
        if page == "tagger":
            app.text_area[0].set_value("the").run()
        shown = [*app.get("html"), *app.get("plotly_chart"), *app.text_input]
        assert errors(app) == [] and any("Mine" in str(element.proto) for element in shown), page


def test_the_lexicon_page_merges_splits_sorts_and_undoes(run):
    app = visit("lexicon")
    app.selectbox(key="merge-2").select(1).run()
    app.button(key="split-1").click().run()
    assert (run.corrections.merged, len(run.cluster_names)) == ({2: 1}, 14)
    labelled(app.text_input, "Name of cluster 1").set_value("5").run()
    assert "pass for a number" in app.toast[0].value and len(run.edits.entries) == 2
    labelled(app.button, "Undo").click().run()
    app.segmented_control(key="lexicon-part").set_value("Words").run()
    labelled(app.segmented_control, "Sort by").set_value("Ending").run()
    endings = [word.lower()[::-1] for word in app.dataframe[-1].value["word"]]
    assert endings == sorted(endings) and len(endings) == len(run.corpus.text.words)
    assert errors(app) == [] and len(run.edits.entries) == 1


def test_words_found_on_the_map_can_be_pinned_to_a_new_cluster(run):
    app = visit("map")
    labelled(app.text_input, "Search").set_value("-ly").run()
    app.selectbox(key="target-map").select(-1).run()
    labelled(app.button, "Pin").click().run()
    assert run.corrections.moves == {w: 13 for w in run.corpus.text.words if w.endswith("ly")} != {}


def test_pasted_text_can_be_added_to_a_corpus(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("corpus")
    app.text_area[0].set_value("Ma' went.").run()
    labelled(app.text_input, "Extra word characters").set_value("'").run()
    app.checkbox[0].check().run()
    joined, first = workspace.corpora()
    assert (first.digest, joined.tokens) == (corpus.digest, len(corpus.text) + 3)


def test_an_experiment_is_run_from_the_form_and_leads_to_its_runs(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("experiments")
    app.pills[0].set_value(["brown", "hmm"])
    labelled(app.text_input, "Settings").set_value("iterations = 2, 4").run()
    assert any(text.value.startswith("9 runs have yet to train") for text in app.markdown)
    labelled(app.button, "Run the experiment").click().run()
    stored_grids(workspace)[0].wait()
    assert errors(app.run()) == [] and len(app.get("plotly_chart")) == 2
    link = re.search(
        r"train\?run=(\w+)&amp;overlay=([\w%]+)", " ".join(h.proto.body for h in app.get("html"))
    )
    overlaid = visit("train", run=link[1], overlay=link[2].replace("%2C", ",")).multiselect[0].value
    assert [workspace.run(id).record.method for id in overlaid] == ["brown"] * 3


def test_another_tools_labels_show_on_every_page(corpus):
    run = posmi.import_run(Upload("labels", as_tsv(corpus).encode()), corpus)
    for page in ("train", "confusion", "compare", "map", "word", "lexicon"):
        assert errors(visit(page, run=run.id)) == []
    assert "cannot tag new text" in errors(visit("tagger"))[0]


def test_two_readings_of_one_file_are_told_apart(workspace, corpus):
    for column in (None, "none"):
        workspace.add_corpus(read(as_tsv(corpus), "mine.tsv", tag_column=column))
    shown = visit("corpus").sidebar.selectbox[0].options
    assert shown == ["mine, no tags", f"mine, {len(corpus.gold.names)} tags"]


def test_one_huge_sentence_with_a_huge_word_makes_small_pages_and_whole_exports(corpus):
    words = [huge := "x" * 10_000] * 50 + corpus.text.spell(0, 500) * 200
    corpus = posmi.corpus_from_sentences([words], [[word[0] for word in words]])
    run = posmi.train(corpus, "kmeans", clusters=4)
    for page in PAGES:
        app = visit(page, run=run.id, word=huge)
        parts = [*app.get("html"), *app.get("plotly_chart")]
        assert errors(app) == [] and sum(part.proto.ByteSize() for part in parts) < 300_000, page
    for kind in ("lexicon", "tsv", "conllu", "paths", "vectors"):
        assert huge.encode() in posmi.export(run, kind)
