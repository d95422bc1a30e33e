"""A linguist's own files on the Corpus, Word and Tagger pages."""

import re

import pytest

import posmi_core as posmi
from tests.field_files import TOOLBOX
from tests.helpers import read
from tests.pages.visits import errors, html, labelled, press, shown, visit

UNKNOWN = b"\\ref 1\n\\kr mi go\n\\bs I go <b>\n\\ref 2\n\\kr yu kam\n\\bs you come\n"


def upload(app, name, data):
    return app.file_uploader[0].set_value([(name, data, "text/plain")]).run()


@pytest.mark.slow
def test_a_tier_is_chosen_and_can_be_changed_after_a_visit_elsewhere(workspace):
    app = upload(visit("corpus"), "a.sfm", UNKNOWN)
    assert errors(app)[0].endswith("Set the tier to one or more of these:")
    assert "I go &lt;b&gt;" in html(app) and app.multiselect[0].options == ["ref", "kr", "bs"]
    app.multiselect[0].select("bs").run()
    workspace.rename_corpus(workspace.corpora()[0].digest, "Mine")
    app.switch_page("pages/word.py").run().switch_page("pages/corpus.py").run()
    assert app.multiselect[0].value == ["bs"]
    app.multiselect[0].set_value(["kr"]).run()
    assert [(record.name, record.tokens) for record in workspace.corpora()] == [("Mine", 4)]
    assert not press(app, "Close").multiselect and len(workspace.corpora()) == 1


@pytest.mark.slow
def test_columns_and_a_header_are_set_for_one_file_alone(workspace):
    app = upload(visit("corpus"), "a.tsv", b"KLASS\tORD\nNN\thund\nVB\tsover\n")
    labelled(app.selectbox, "Tag column").select("1").run()
    labelled(app.selectbox, "The first row is a header").select("Yes").run()
    labelled(app.selectbox, "Word column").select("2").run()
    (record,) = workspace.corpora()
    assert list(workspace.corpus(record.digest).sentences()) == [(["hund", "sover"], ["NN", "VB"])]
    assert errors(upload(app, "b.txt", b"Some words.")) == [] and len(workspace.corpora()) == 2


def test_a_corpus_is_renamed_and_keeps_its_runs(workspace, run):
    app = press(visit("corpus"), "Rename")
    labelled(app.text_input, "Name").set_value(" ")
    assert errors(press(app, "Save"))[0].startswith("A corpus's name needs")
    labelled(app.text_input, "Name").set_value("*Stories*")
    assert shown(press(app, "Save").subheader)[0] == "*Stories*" == run.corpus.name
    with pytest.raises(posmi.PosmiError, match="no corpus"):
        workspace.rename_corpus("absent", "A")


def test_a_concordance_has_references_and_translations(workspace):
    workspace.add_corpus(read(TOOLBOX.replace("Un gato", "Un <gato>")))
    page = re.sub("</?mark[^>]*>", "", html(visit("word", word="cat")))
    assert "walk.2" in page and "Un &lt;gato&gt;." in page and "El perro" not in page


@pytest.mark.parametrize("tab", ["Upload", "Fill your own file"])
def test_a_file_is_tagged_or_filled_once_its_tier_is_chosen(run, tab):
    def draw(app):
        app.session_state["tagger-source"] = tab
        return app.run()

    app = draw(visit("tagger"))
    app.file_uploader[-1].set_value(("a.sfm", UNKNOWN, "text/plain"))
    assert "which marker" in errors(draw(app))[0]
    app.multiselect[0].select("kr")
    assert errors(draw(app)) == []
    said = html(app) if tab == "Upload" else app.dataframe[0].value.to_csv()
    assert "kam" in said and "come" not in said
