"""Profiles, inconsistencies, the search by pattern and the glossed concordance, in the app."""

import numpy as np

import posmi_core as posmi
from posmi_core.support.job_pool import JOBS
from tests.glossed import TALES, glossed_corpus
from tests.pages.visits import errors, html, keyed, labelled, shown, visit


def test_a_card_opens_its_profile_and_says_that_two_clusters_prove_nothing(run):
    app = visit("lexicon")
    assert "Frames" in html(app) and "<bdi>sentence " in html(app)
    cluster = run.clusters_in_use()[1]
    keyed(app.button, f"profile-of-{cluster}").click().run()
    assert errors(app) == [] and labelled(app.selectbox, "Profile of").value == str(cluster)
    expected = posmi.profile(run, cluster)
    assert app.dataframe[0].value.equals(expected)
    assert f": {expected['count'][0]:,} tokens" in " ".join(shown(app.markdown))
    labelled(app.selectbox, "Against").select(str(run.clusters_in_use()[0])).run()
    assert errors(app) == [] and "same features" in shown(app.info)[0]


def test_gold_tags_and_a_dictionary_are_profiled_without_a_run(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("lexicon", part="Profiles")
    labelled(app.selectbox, "Profile of").select("NOUN").run()
    labelled(app.selectbox, "Against").select("VERB").run()
    assert errors(app) == [] and "better than chance" in shown(app.info)[0]
    labelled(app.selectbox, "Labels").select("Your dictionary's classes").run()
    app.file_uploader[0].set_value(("a.tsv", b"word\tpos\nthe\tart\ndog\tn\n", "text/plain")).run()
    assert errors(app) == [] and labelled(app.selectbox, "Profile of").value == "art"


def test_inconsistencies_show_their_evidence_without_a_run(workspace):
    workspace.add_corpus(glossed_corpus(*TALES))
    app = visit("lexicon", part="Inconsistencies")
    labelled(app.segmented_control, "Check the").set_value("morphemes").run()
    assert errors(app) == []
    assert app.dataframe[0].value[["reference", "found"]].to_numpy().tolist() == [
        ["tale.3", "korina"]
    ]
    assert all(f"tale.{number}" in html(app) for number in (1, 3, 4, 5))


def test_a_word_shows_its_glosses_and_its_equivalent(workspace):
    corpus = glossed_corpus(*TALES * 10)
    workspace.add_corpus(corpus)
    app = visit("word", word="talomu")
    if job := JOBS.get(f"{workspace.layout.root}/analyses/equivalents-{corpus.digest}"):
        job.wait()
    page = html(app.run())
    assert "Mostly translated by" in page and "slept</bdi></b></i>: a verb" in page
    assert "<b><bdi>PST-sleep</bdi></b> 20" in page and ">slept</mark>" in page


def on_pattern_tab(app):
    app.session_state["word-or-pattern"] = "A pattern"
    return app.run()


def search(app, pattern):
    labelled(on_pattern_tab(app).text_input, "Pattern").set_value(pattern)
    return on_pattern_tab(app)


def test_a_search_counts_sorts_all_its_matches_and_points_at_a_mistake(workspace, corpus):
    workspace.add_corpus(corpus)
    app = search(visit("word"), '[tag="DET"] []')
    total = np.count_nonzero(corpus.gold.tags == corpus.gold.names.index("DET"))
    assert errors(app) == [] and f"**{total}** matches" in " ".join(shown(app.markdown))
    assert total > 100 and app.dataframe[0].value["count"].sum() == total
    assert "closing ]" in errors(search(app, '[tag="DET"'))[0]
    assert app.code[0].value.endswith("\n          ^")


def test_a_pattern_can_name_the_classes_of_a_dictionary(run):
    app = search(visit("word"), '[tag="art"] [tag="n"]')
    assert shown(app.info) == ["Nothing in the corpus matches."]
    labelled(app.selectbox, "Labels").select("Your dictionary's classes")
    on_pattern_tab(app).file_uploader[0].set_value(("a.tsv", b"the\tart\ndog\tn\n", "text/plain"))
    total = f" {' '.join(run.corpus.text.spell(0, len(run.corpus.text)))} ".lower().count(
        " the dog "
    )
    assert total > 1 and f"**{total}** matches" in " ".join(shown(on_pattern_tab(app).markdown))


def test_the_report_has_each_labels_profile_with_its_sentences(run):
    report = posmi.export(run, "report").decode()
    first = posmi.profile(run, run.clusters_in_use()[0]).iloc[0]
    assert f"<summary><span>{first['kind']}: <b><bdi>{first['feature']}</bdi></b>" in report
    assert "<mark>" in report and "Marginal" in report
