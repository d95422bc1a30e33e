"""Every page in every state of the workspace, without a browser."""

import re

import pytest

import posmi_core as posmi
from pages.widgets.navigation import PAGES
from posmi_core.corpus.files import Upload
from posmi_core.experiments.grids import stored_grids
from posmi_core.store.recorder import set_fields
from posmi_core.support.job_pool import JOBS
from tests.helpers import QUICK, SMALL, as_tsv, read, small, until
from tests.pages.visits import errors, keyed, labelled, press, shown, visit

CHARTLESS = "train", "lexicon", "teach", "tagger", "experiments"


def charts(app, page):
    return app.get("bidi_component" if page == "map" else "plotly_chart")


@pytest.mark.parametrize("page", [name for name in PAGES if name != "corpus"])
def test_an_empty_page_says_what_to_do_next(workspace, corpus, page):
    app = visit(page)
    assert errors(app) == [] and "no corpus yet" in app.info[0].value
    workspace.add_corpus(corpus)
    app = visit(page)
    assert errors(app) == [] and app.info
    assert app.get("page_link") or any(x.label.startswith(("Train", "Run")) for x in app.button)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tagged", "untagged", "partly tagged", "two words"])
def test_every_page_draws_for_every_kind_of_corpus(short_corpus, kind):
    corpus = {
        "tagged": short_corpus,
        "untagged": posmi.Corpus(short_corpus.text),
        "partly tagged": read(as_tsv(short_corpus).replace("\tNOUN", "\t_")),
        "two words": read("a\tcluster\nb\tcluster\n\n"),
    }[kind]
    brief = {"clusters": 2, "iterations": 5, "progress": False}
    network = posmi.train(corpus, "variational", **SMALL | brief)
    consensus = posmi.train(corpus, **QUICK | brief)
    posmi.gradient_bias(network, "10, all", partitions=3, progress=False)
    posmi.experiment(corpus, "variational", seeds=1, **SMALL | brief)
    queries = [{"run": network.id, "other": consensus.id, "word": "unseen"}, {"run": consensus.id}]
    queries[0] |= {"sizes": "10, all", "partitions": "3"}
    for page in PAGES:
        for query in queries[: 1 if page in ("corpus", "bias", "experiments") else 2]:
            app, drawn = visit(page, **query), page not in CHARTLESS
            too_few = (kind, page) == ("two words", "experiments")  # for the form's first grid
            assert ["only 2 word types" in error for error in errors(app)] == [True] * too_few
            assert app.title[0].value == PAGES[page][0]
            assert charts(app, page) if drawn else len(app.main.get("html")) > 1, page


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
    [("Clusters", 900, "word types"), ("Iterations", 0, "Iterations cannot be “0”")],
)
def test_a_bad_setting_is_explained_and_starts_nothing(workspace, corpus, label, value, message):
    workspace.add_corpus(corpus)
    app = visit("train")
    labelled(app.number_input, label).set_value(value)
    press(app, "Train")
    assert [message in error for error in errors(app)] == [True]
    assert workspace.runs() == []


@pytest.mark.slow
def test_the_bias_page_measures_what_its_link_asks_for(run):
    app = visit("bias", sizes="10, all", average="0.9", weights="Early")
    press(app, "Measure")
    until(lambda: not JOBS.titled())
    for scale in ("absolute", "relative", "cosine", "alignment"):
        app.session_state["scale"] = scale
        assert errors(app.run()) == []
        assert app.info[0].value.startswith("With minibatches of 10,")
        assert "moving average leaves" in app.info[0].value
    stored = {path.name for path in run.layout.derived(run.id).glob("bias/*")}
    assert len(stored) == 4 and all("early" in name for name in stored)


@pytest.mark.slow
def test_the_word_and_map_pages_show_a_consensuss_confidence(corpus, copy_of):
    run = copy_of("consensus", **QUICK)
    confidence = run.confidence()[corpus.text.index["walk"]]
    assert any(
        f"Agreement** {confidence:.2f}" in x.value for x in visit("word", word="walk").markdown
    )
    beside = visit("map", word="walk").get("html")
    assert any(f"agreement {confidence:.2f}" in html.proto.body for html in beside)


@pytest.mark.slow
def test_a_pretrained_run_works_on_every_page_and_is_marked(corpus, run):
    ours = posmi.train(corpus, "pretrained", clusters=3, **small("pretrained"))
    apps = {page: visit(page, run=ours.id, word="unseen") for page in PAGES}
    for page, app in apps.items():
        assert errors(app) == [] and app.title[0].value == PAGES[page][0]
        assert labelled(app.selectbox, "Run").options[0].endswith("(outside text)")
        assert charts(app, page) or page in ("bias", *CHARTLESS)
    assert apps["train"].dataframe[0].value["method"][0] == "pretrained (outside text)"
    assert "not trained by minibatch gradients" in apps["bias"].info[0].value
    labelled(apps["lexicon"].text_input, "Name of cluster 0").set_value("Mine").run()
    keyed(apps["word"].selectbox, "target-word").select(0).run()
    press(apps["word"], "Tag")
    tagged = apps["tagger"].text_area[0].set_value("the unseen dog").run().main.get("html")[-1]
    assert tagged.proto.body.count("posmi-tagged") == 3 and "Mine" in tagged.proto.body
    assert ours.corrections.taught and errors(apps["lexicon"].run()) == []


@pytest.mark.slow
def test_a_run_without_gradients_gets_a_button_that_trains_one(workspace, copy_of):
    rival = copy_of("kmeans", clusters=3)
    app = visit("bias", run=rival.id)
    assert "not trained by minibatch gradients" in app.info[0].value
    press(app, "Train a variational run")
    new = workspace.runs()[0]
    assert (new.record.method, new.settings.clusters) == ("variational", 3)
    assert errors(app) == [] and labelled(app.sidebar.selectbox, "Run").value == new.id


@pytest.mark.slow
@pytest.mark.parametrize(
    "method", [name for name, one in posmi.METHODS.items() if not one.own_vectors]
)
def test_every_page_works_for_a_rival(short_corpus, method):
    run = posmi.train(short_corpus, method, clusters=3, **small(method))
    for page in ("train", "confusion", "compare", "map", "lexicon", "teach", "tagger", "word"):
        app = visit(page, run=run.id, word="unseen")
        assert errors(app) == [] and not app.info
    assert any("SVD of context counts" in caption.value for caption in app.caption)


@pytest.mark.slow
def test_a_dictionary_run_is_started_from_the_form_and_marked_on_every_page(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("train")
    app.pills(key="methods").set_value(["hmm"]).run()
    app.segmented_control(key="HmmSettings-dictionary").set_value("From a file").run()
    press(app, "Train")
    assert "not uploaded yet" in errors(app)[0]
    app.file_uploader[0].set_value(("d.tsv", b"the\tDET\nthe\t<b>\n", "text/plain")).run()
    press(app, "Train")
    (run,) = workspace.runs()
    until(lambda: run.state == "finished")
    assert run.cluster_names == ("<b>", "DET")
    for page in PAGES:
        app = visit(page)
        assert errors(app) == []
        assert labelled(app.selectbox, "Run").options[0].endswith("(weakly supervised)")
    assert "100 tagged sentences" in visit("train").get("bidi_component")[0].proto.json
    assert labelled(visit("confusion").metric, "Plain accuracy")


@pytest.mark.slow
def test_every_page_shows_an_edited_run_by_its_names(corpus):
    run, other = (posmi.train(corpus, method, clusters=4) for method in ("brown", "anchor-hmm"))
    for one in (run, other):
        posmi.edit(
            one,
            name={0: "Mine", 1: "Mine"},
            add=["Empty"],
            split=[3],
            merge=[[0, 2]],
            pin={"the": 0},
        )
    for page in ("train", "confusion", "compare", "map", "word", "lexicon", "teach", "tagger"):
        app = visit(page, run=run.id, other=other.id, word="the")
        if page == "tagger":
            app.text_area[0].set_value("the").run()
        parts = [*app.get("html"), *app.get("plotly_chart"), *app.text_input]
        assert errors(app) == [] and any("Mine" in str(element.proto) for element in parts), page


@pytest.mark.slow
def test_the_lexicon_page_merges_splits_sorts_and_undoes(run):
    app = visit("lexicon")
    keyed(app.selectbox, "merge-2-").select(1).run()
    keyed(app.button, "split-1-").click().run()
    assert (run.corrections.merged, len(run.cluster_names)) == ({2: 1}, 5)
    labelled(app.text_input, "Name of cluster 1").set_value("3").run()
    assert "pass for a number" in app.toast[0].value and len(run.edits.entries) == 2
    press(app, "Undo")
    app.segmented_control(key="lexicon-part").set_value("Words").run()
    labelled(app.segmented_control, "Sort by").set_value("Ending").run()
    endings = [word.lower()[::-1] for word in app.dataframe[-1].value["word"]]
    assert endings == sorted(endings) and len(endings) == len(run.corpus.text.words)
    assert errors(app) == [] and len(run.edits.entries) == 1


def test_an_interrupted_runs_scores_are_marked_with_their_step(run):
    set_fields(run, state="running")  # and no job holds its lock
    app = visit("train")
    assert app.dataframe[0].value["state"].tolist() == ["interrupted, as of step 60"]
    assert any("scored at step 60 · many-to-one" in html.proto.body for html in app.get("html"))


def test_a_failed_runs_message_names_no_flag(run):
    set_fields(run, state="failed", error="Ask for fewer clusters (--clusters).")
    assert errors(visit("train")) == ["Ask for fewer clusters."]


def test_a_table_that_is_cut_short_downloads_whole(workspace, corpus, monkeypatch):
    offered = {}
    monkeypatch.setattr("pages.widgets.display.MOST_LISTED", 5)
    monkeypatch.setattr(
        "pages.widgets.display.download_button",
        lambda label, data, file, **look: offered.update({file: data}),
    )
    workspace.add_corpus(corpus)
    assert len(visit("corpus").dataframe[0].value) == 5
    assert offered["posmi-words.csv"]().count(b"\n") == len(corpus.text.words) + 1


def test_a_certain_transition_reads_as_100_percent():
    posmi.train(read("a\tA\nb\tB\n\n" * 3), "kmeans", clusters=2)
    spec = visit("compare").get("plotly_chart")[0].proto.spec
    assert ", 100% are" in spec and "e+0" not in spec


def test_the_tagger_reads_what_shows_and_reads_typed_text_as_it_reads_a_file(run):
    def tagged(tab):
        app.session_state["tagger-source"] = tab
        return re.findall(r"posmi-tagged.*?<bdi>(.*?)<", app.run().main.get("html")[-1].proto.body)

    app, text = visit("tagger"), "e-mail and/or a/c ,\nthe dog did n't bark ."
    app.file_uploader[0].set_value(("a.txt", text.encode(), "text/plain"))
    app.text_area[0].set_value(text)
    assert tagged("Upload") == tagged("Type") and len(tagged("Type")) == len(text.split())
    assert not app.warning
    app.text_area[0].set_value("今天天气很好，我们一起去公园散步吧。")
    assert tagged("Type")[0].startswith("今") and "without spaces" in app.warning[0].value


def test_an_import_says_how_little_of_the_corpus_it_covers(workspace, corpus):
    workspace.add_corpus(corpus)
    paths = "".join(f"{n % 2}\t{word}\t1\n" for n, word in enumerate(corpus.text.words[:60]))
    app = visit("corpus")
    keyed(app.file_uploader, "import").set_value(("paths", paths.encode(), "text/plain")).run()
    with pytest.warns(UserWarning) as warned:
        posmi.import_run(Upload("paths", paths.encode()), corpus)
    assert shown(app.toast) == [str(warned[0].message)] and app.title[0].value == "Lexicon"


def test_pasted_text_can_be_added_to_a_corpus(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("corpus")
    app.text_area[0].set_value("Ma' went.").run()
    labelled(app.text_input, "Extra word characters").set_value("'").run()
    app.checkbox[0].check().run()
    joined, first = workspace.corpora()
    assert (first.digest, joined.tokens) == (corpus.digest, len(corpus.text) + 3)


@pytest.mark.slow
def test_an_experiment_is_run_from_the_form_and_leads_to_its_runs(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("experiments")
    app.pills[0].set_value(["brown", "hmm"])
    labelled(app.text_input, "Settings").set_value("iterations = 2, 4").run()
    assert any(text.value.startswith("9 runs have yet to train") for text in app.markdown)
    press(app, "Run the experiment")
    stored_grids(workspace)[0].wait()
    assert errors(app.run()) == [] and len(app.get("plotly_chart")) == 2
    link = re.search(
        r"train\?run=(\w+)&amp;overlay=([\w%]+)", " ".join(h.proto.body for h in app.get("html"))
    )
    overlaid = visit("train", run=link[1], overlay=link[2].replace("%2C", ",")).multiselect[0].value
    assert [workspace.run(id).record.method for id in overlaid] == ["brown"] * 3


@pytest.mark.slow
def test_another_tools_labels_show_on_every_page(corpus):
    run = posmi.import_run(Upload("labels", as_tsv(corpus).encode()), corpus)
    for page in ("train", "confusion", "compare", "map", "word", "lexicon"):
        assert errors(visit(page, run=run.id)) == []
    assert "cannot tag new text" in errors(visit("tagger"))[0]


def test_two_readings_of_one_file_are_told_apart(workspace, corpus):
    for column in (None, "none"):
        workspace.add_corpus(read(as_tsv(corpus), "mine.tsv", tag_column=column))
    options = visit("corpus").sidebar.selectbox[0].options
    assert options == ["mine, no tags", f"mine, {len(corpus.gold.names)} tags"]


@pytest.mark.slow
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
