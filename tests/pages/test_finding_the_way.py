"""The groups of pages, the next steps, and the first visit."""

import posmi_core as posmi
from pages.widgets.navigation import GROUPS, PAGES
from pages.widgets.next_steps import AFTER, steps_after
from tests.pages.visits import visit


def leads_to(app):
    return [link.proto.page for link in app.main.get("page_link")]


def test_every_page_is_in_one_group_and_leads_on():
    grouped = [name for names in GROUPS.values() for name in names]
    assert sorted(grouped) == sorted(AFTER) and set(PAGES) <= set(grouped)


def test_a_next_step_never_opens_an_empty_page(workspace, corpus, run):
    assert leads_to(visit("train")) == ["confusion", "map", "bias"]
    workspace.add_corpus(raw := posmi.Corpus(corpus.text))
    assert leads_to(visit("word", corpus=raw.digest)) == ["train", "train"]
    assert [step.page for step in steps_after("train", False, run, 1)] == ["map", "bias", "lexicon"]
    assert steps_after("train", True, None, 0) == []
