import csv
import io
import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.experiments import estimates, tables, writers
from posmi_core.experiments.designs import Design, describe, draft_experiment
from posmi_core.experiments.executors import LocalProcesses
from posmi_core.experiments.grids import run_grid, stored_grids
from posmi_core.experiments.presets import PRESETS
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, read, shared


def draft(corpora, **values):
    return draft_experiment(corpora, Design.parse(values))


def finished(workspace, corpora, **values):
    run_grid(grid := draft(corpora, **values).store(workspace), LocalProcesses(), progress=False)
    return grid


def test_a_setting_is_an_axis_for_the_methods_that_have_it(corpus):
    settings = {"order": "bigram, trigram", "iterations": 3, "epochs": 1}
    made = draft([corpus, corpus], methods=["hmm", "brown"], seeds=2, settings=settings)
    rows = [(cell.labels["variant"], cell.settings["seed"]) for cell in made.cells]
    assert rows == [
        (v, s) for s in (0, 1) for v in ("hmm order=bigram", "hmm order=trigram", "brown")
    ]
    assert len({cell.content for cell in made.cells}) == 6
    assert made.notices == (
        "None of these methods has the setting epochs, so they train without it.",
    )


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"methods": ["magic"]}, "no method “magic”"),
        ({"settings": {"efort": "quick"}}, "Did you mean effort"),
        ({"settings": {"effort": "quick,great"}}, "effort cannot be “great”"),
        ({"settings": {"seed": 1}}, "Give their number"),
        ({"seeds": 100, "settings": {"iterations": list(range(1, 30))}}, "2,900"),
        ({"preset": "table9"}, "no preset"),
        ({"preset": "table2", "methods": ["hmm"]}, "none of these methods"),
    ],
)
def test_a_bad_design_is_refused(corpus, values, message):
    with pytest.raises(PosmiError, match=message):
        draft([corpus], **values)


@pytest.mark.slow
def test_the_table_is_of_the_runs_and_an_extended_grid_repeats_none(workspace, corpus):
    given = {"methods": ["brown", "kmeans"], "seeds": 2}
    made = draft([corpus], **given)
    assert estimates.estimate(workspace, made.cells, made.plans, 2)[0] == 4
    first = finished(workspace, [corpus], **given).table()
    made = draft([corpus], **given | {"seeds": 3})
    assert estimates.estimate(workspace, made.cells, made.plans, 2)[0] == 2
    summary = posmi.experiment(corpus, given["methods"], seeds=3, progress=False)
    assert len(workspace.runs()) == 6 and set(first["run"]) < {run.id for run in workspace.runs()}
    scores = [
        posmi.evaluate(posmi.train(corpus, "kmeans", seed=seed)).many_to_one for seed in range(3)
    ]
    row = summary.set_index("method").loc["kmeans", ["seeds", "many_to_one", "many_to_one_sd"]]
    assert row.tolist() == pytest.approx([3, np.mean(scores), np.std(scores, ddof=1)])


@pytest.mark.parametrize(
    ("settings", "variants"),
    [
        ({"order": "bigram,bigram"}, ["hmm"]),
        ({"iterations": "1,000, 5, 05"}, ["hmm iterations=1000", "hmm iterations=5"]),
        ({"iterations": [3, 4, 3.0]}, ["hmm iterations=3", "hmm iterations=4"]),
    ],
)
def test_a_repeated_value_makes_one_row_and_a_notice(corpus, settings, variants):
    made = draft([corpus], methods=["hmm", "hmm"], seeds=1, settings=settings)
    assert [cell.labels["variant"] for cell in made.cells] == variants
    assert len(made.notices) == 1 and "more than once" in made.notices[0]


def test_a_stored_grid_with_repeated_cells_counts_each_once(workspace, corpus):
    grid = finished(workspace, [corpus], methods=["brown", "kmeans"], seeds=2)
    stored = json.loads((path := workspace.layout.grids / f"{grid.id}.json").read_text())
    path.write_text(json.dumps(stored | {"format": 1, "cells": stored["cells"] * 2}))
    cells = stored_grids(workspace)[0].table()
    assert tables.summarise(cells)["seeds"].tolist() == [2, 2]
    assert tables.difference(cells, "brown", "kmeans", "v_measure")["pairs"].tolist() == [2]
    assert "may lack the reading options" in writers.write_table(stored_grids(workspace)[0], "csv")


def test_experiments_that_differ_are_described_differently(workspace, corpus):
    changes = [{}, {"seeds": 1}, {"held_out": 0.25}, {"settings": {"order": "bigram,trigram"}}]
    grids = [draft([corpus], methods=["hmm"], **change).store(workspace) for change in changes]
    assert [describe(grid).removeprefix(f"hmm on {corpus.name} · ") for grid in grids] == [
        *("3 seeds", "1 seed", "3 seeds · 25% held out", "order=bigram,trigram · 3 seeds")
    ]


def test_dictionaries_count_by_their_content(corpus):
    lines = as_tsv(corpus)
    files = [
        Upload("a", lines.encode()),
        Upload("b", lines.encode()),
        Upload("a", f"{lines}z\tNOUN".encode()),
    ]
    one, same, other = (
        draft([corpus], methods=["hmm"], settings={"dictionary": f}).cells[0] for f in files
    )
    assert one.content == same.content != other.content


def test_held_out_text_is_not_trained_on_and_its_unseen_words_score_apart(workspace, corpus):
    grid = finished(workspace, [corpus], methods=["brown"], seeds=1, held_out=0.3)
    row = grid.table().iloc[0]
    run = workspace.run(row["run"])
    rest = read(as_tsv(corpus).removeprefix(as_tsv(run.corpus)))
    assert len(rest.text) == pytest.approx(0.3 * len(corpus.text), abs=25)
    tokens = pd.DataFrame([pair for sentence in posmi.tag(run, rest) for pair in sentence])
    tags = pd.Series(rest.gold.tags)
    right = tags == tags.groupby(tokens[1]).transform(lambda group: group.mode().min())
    unseen = ~tokens[0].isin(run.corpus.text.words)
    names = [f"held_out_{part}many_to_one" for part in ("", "seen_", "unseen_")]
    expected = [100 * part.mean() for part in (right, right[~unseen], right[unseen])]
    assert row[names].tolist() == pytest.approx(expected)
    for to, percent in (("markdown", "%"), ("latex", "\\%")):
        trained, held = (writers.write_table(grid, to, name) for name in (None, names[2]))
        assert f"(first 70{percent})" in trained and "is held out from training" in trained
        assert f"(held-out last 30{percent})" in held and f"--measure={names[2]}" in held
    assert next(csv.DictReader(io.StringIO(writers.write_table(grid, "csv"))))["held_out"] == "0.3"
    workspace.delete_corpus(run.record.corpus)
    assert grid.table().loc[0, names].tolist() == pytest.approx(expected)


def test_the_interval_is_that_of_a_paired_t_test():
    scores = np.random.default_rng(0).normal(60, 3, (2, 2, 5))
    index = pd.MultiIndex.from_product(
        [["a", "b"], ["y", "x"], range(5)], names=["variant", "corpus", "seed"]
    )
    cells = pd.DataFrame({"v_measure": scores.ravel()}, index).reset_index()
    table = tables.difference(cells, "a", "b", "v_measure")
    assert table["corpus"].tolist() == ["y", "x", "Mean"]
    for row, pair in zip(
        table.itertuples(), [scores[:, 0], scores[:, 1], scores.mean(1)], strict=True
    ):
        assert (row.low, row.high) == pytest.approx(ttest_rel(*pair).confidence_interval())


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_plans_and_its_published_figures_belong_to_its_rows(corpus, preset):
    labels = {cell.labels["variant"] for cell in draft([corpus], preset=preset, seeds=1).cells}
    assert len(labels) == len(PRESETS[preset].variants)
    for figures in PRESETS[preset].published.values():
        assert {label for row in figures.values() for label in row} <= labels


@pytest.mark.slow
def test_published_figures_are_comparable_only_on_the_same_corpus(workspace, corpus):
    swedish = posmi.read_corpus(shared("corpora/utb_sv.conll"))
    named = posmi.Corpus(corpus.text, corpus.gold, "sv_other")
    grid = finished(workspace, [swedish, named], preset="table3", methods=["brown"], seeds=1)
    header, _, row, *_ = writers.write_table(grid, "markdown").splitlines()
    assert header.startswith("| Method | utb_sv | Published | sv_other | Published (sv)† | Mean |")
    assert row.count("| 61.9 |") == 2


@pytest.fixture
def awkward(workspace, corpus):
    named = posmi.Corpus(corpus.text, corpus.gold, "=[a_b] $ PRP$ <i>|&%#^~\\{")
    return finished(workspace, [named], methods=["brown", "anchor-hmm"], seeds=2, preset="table1")


@pytest.mark.slow
def test_markdown_and_csv_keep_names_as_text_and_say_how_to_make_them_again(awkward):
    from markdown_it import MarkdownIt

    name = awkward.record.cells[0].labels["corpus"]
    page = MarkdownIt("commonmark").enable("table").render(writers.write_table(awkward, "markdown"))
    assert f">{name.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}</th>" in page
    rows = list(csv.DictReader(io.StringIO(writers.write_table(awkward, "csv"))))
    best = max(float(row["many_to_one"]) for row in rows)
    assert page.count("<strong>") == 1 and f"<strong>{best:.1f} ± " in page and "--seeds=2" in page
    assert (rows[0]["corpus"], rows[0]["command"]) == ("'" + name, awkward.record.command)
    assert f"posmi {posmi.__version__}" in rows[0]["versions"]


@pytest.mark.slow
def test_latex_compiles(awkward, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    head = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "a.tex").write_text(
        f"{head}\n{writers.write_table(awkward, 'latex')}\\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"],
        cwd=tmp_path,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout[-1_000:]


@pytest.mark.parametrize("method", posmi.METHODS)
def test_the_estimate_grows_with_the_corpus_for_every_method(method):
    settings = posmi.METHODS[method].settings().model_dump()
    estimate = posmi.METHODS[method].duration.estimate
    assert 0 < estimate(settings, 10_000) < estimate(settings, 20_000)
