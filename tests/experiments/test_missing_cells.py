"""A table has every run that finished, and says why it lacks any other."""

import json
from dataclasses import replace
from enum import Enum

import pytest
from pydantic import field_validator

import posmi_core as posmi
from posmi_core.experiments import tables, writers
from posmi_core.experiments.designs import Design, describe, draft_experiment
from posmi_core.experiments.grids import stored_grids


def by_length(text, settings):
    if settings.seed == 2:
        raise posmi.PosmiError("No <b>luck</b>.")
    return [len(word) % settings.clusters for word in text.words]


def test_a_registered_objective_gets_every_seed_without_being_trained_first(corpus, own_methods):
    posmi.register_objective("agreeing", lambda log_q, log_p: (log_q.exp() * log_p).sum(1).mean())
    row = posmi.experiment(corpus, "agreeing", dimension=8, iterations=2, progress=False).iloc[0]
    assert (row.seeds, row.missing) == (3, "") and row.many_to_one > 0


def test_a_registered_methods_defaults_may_be_of_any_kind(workspace, corpus, own_methods):
    class Side(Enum):
        LEFT = "left"

    class Unusual(posmi.Settings):
        weight: float = 1
        weights: tuple[float, ...] = (1, 2.5)
        side: Side = Side.LEFT

    posmi.register_method("lengths", by_length, settings=Unusual)
    for _ in range(2):
        assert posmi.experiment(corpus, "lengths", seeds=2, progress=False)["seeds"][0] == 2
    assert len(workspace.runs()) == 2


def test_a_run_that_a_table_cannot_find_again_is_reported(corpus, own_methods):
    class Drifting(posmi.Settings):
        size: int = 1
        _double = field_validator("size")(lambda size: 2 * size)

    posmi.register_method("lengths", by_length, settings=Drifting)
    with pytest.warns(UserWarning, match="has other settings than were asked for"):
        posmi.experiment(corpus, "lengths", seeds=1, progress=False)


def test_every_form_of_a_table_says_why_a_figure_is_missing(workspace, corpus, own_methods):
    posmi.register_method("lengths", by_length)
    untagged = posmi.Corpus(corpus.text, name="plain")
    with pytest.warns(UserWarning, match="1 failed: No <b>luck"):
        summary = posmi.experiment([corpus, untagged], "lengths", progress=False)
    assert summary["missing"].tolist() == ["1 failed: No <b>luck</b>"] * 2
    (grid,) = stored_grids(workspace)
    for to in ("markdown", "latex", "csv"):
        assert "1 failed: No " in writers.write_table(grid, to)
    markdown = writers.write_table(grid, "markdown")
    assert "no figure for lengths on plain: it needs gold tags" in markdown
    assert "<b>" not in markdown
    waiting = draft_experiment([corpus], Design(methods=("hmm",))).store(workspace)
    assert "(3 not started)" in writers.write_table(waiting, "markdown")


def test_a_mark_that_differs_by_corpus_stands_by_each_figure(workspace, corpus, short_corpus):
    corpora = [corpus, replace(short_corpus, name="short")]
    summary = posmi.experiment(corpora, ["brown", "kmeans"], seeds=1, progress=False)
    summary["mark"] = [" (glosses)", " (outside text)", "", " (outside text)"]
    brown, kmeans = ([e.text for e in row] for row in tables.paper_table(summary, "v_measure").rows)
    assert brown[0] == "brown" and brown[1].endswith(" (glosses)") and "(" not in brown[2]
    assert kmeans[0] == "kmeans (outside text)" and "(" not in kmeans[1]


def test_the_held_out_share_is_stored_and_an_earlier_formats_is_recovered(workspace, corpus):
    grid = draft_experiment([corpus], Design(held_out=0.25)).store(workspace)
    stored = json.loads((path := workspace.layout.grids / f"{grid.id}.json").read_text())
    older = {key: stored[key] for key in stored.keys() - {"held_out", "details"}} | {"format": 3}
    for fields in (stored | {"command": "anything"}, older):
        path.write_text(json.dumps(fields))
        (opened,) = stored_grids(workspace)
        assert set(opened.table()["held_out"]) == {0.25}
        assert describe(opened).endswith("3 seeds · 25% held out")


@pytest.mark.slow
def test_a_row_that_learned_from_translations_is_marked_also_with_text_held_out(short_corpus):
    sentences = [words for words, _ in short_corpus.sentences()]
    translations = [" ".join(words) for words in sentences]
    corpus = posmi.corpus_from_sentences(
        [[word[::-1] for word in words] for words in sentences], translations=translations
    )
    given = {"seeds": 1, "held_out": 0.2, "text_only": [False, True], "progress": False}
    marks = posmi.experiment(corpus, "universal", **given)["mark"]
    assert ["translations" in mark for mark in marks] == [True, False]
