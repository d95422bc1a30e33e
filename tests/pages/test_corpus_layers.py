"""Translations, glosses and word lists on the Corpus page."""

import posmi_core as posmi
from tests.corpus.test_field_layers import TOOLBOX
from tests.pages.visits import errors, html, labelled, visit


def give(app, label, name, content):
    uploader = next(u for u in app.file_uploader if u.label.startswith(label))
    return uploader.set_value([(name, content.encode(), "text/plain")]).run()


def only_corpus(workspace):
    (record,) = workspace.corpora()
    return workspace.corpus(record.digest)


def test_the_layers_are_shown_and_their_tiers_chosen(workspace):
    app = give(visit("corpus"), "Upload one", "a.sfm", TOOLBOX.replace("good", "<good>"))
    assert all(part in html(app) for part in ("ye=m", "3PL=REAL", "&lt;good&gt;", "Ils sont"))
    assert labelled(app.metric, "Glossed").value == "43%"
    labelled(app.selectbox, "Gloss tier").select("None").run()
    labelled(app.multiselect, "Translation tier").select("ftf").run()
    layers = only_corpus(workspace).layers
    assert layers.glosses is None and layers.translation_of(0) == "Ils sont partis."


def test_a_translation_and_a_word_list_belong_to_one_text(workspace):
    app = give(visit("corpus"), "Upload one", "a.txt", "Mira tolu.\nKesa lo.\n")
    assert "it has 1 line" in errors(give(app, "A translation", "en.txt", "One.\n"))[0]
    assert errors(give(app, "A translation", "en.txt", "One.\nTwo.\n")) == []
    give(app, "A word list", "words.csv", "word,gloss\nlo,here\n")
    layers = only_corpus(workspace).layers
    assert layers.translation_of(1) == "Two." and layers.meanings == {"lo": ("here",)}
    assert errors(give(app, "Upload one", "b.txt", "Nabu ke.\n")) == []
    assert not workspace.corpus(workspace.corpora()[0].digest).layers


def test_a_deleted_run_comes_back_after_its_corpus_was_read_another_way(workspace):
    app = give(visit("corpus"), "Upload one", "a.tsv", "a\tX\tP\nb\tY\tQ\nc\tX\tR\n\n" * 9)
    run = posmi.train(first := only_corpus(workspace), "brown", clusters=2)
    run.delete()
    labelled(app.selectbox, "Tag column").select("3").run()
    assert only_corpus(workspace).digest != first.digest
    workspace.restore(run.id)
    assert workspace.run(run.id).corpus.digest == first.digest
