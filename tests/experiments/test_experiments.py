import csv
import io
import os
import shutil
import signal
import subprocess

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy.stats import ttest_rel

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.errors import PosmiError
from posmi_core.experiments import estimates, tables, writers
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.experiments.executors import LocalProcesses
from posmi_core.experiments.grids import run_grid
from posmi_core.experiments.presets import PRESETS
from tests.support import ENDLESS, as_tsv, read, shared, until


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
    row = finished(workspace, [corpus], methods=["brown"], seeds=1, held_out=0.3).table().iloc[0]
    run = workspace.run(row["run"])
    rest = read(as_tsv(corpus).removeprefix(as_tsv(run.corpus)))
    assert len(rest.text) == pytest.approx(0.3 * len(corpus.text), abs=25)
    tokens = pd.DataFrame([pair for sentence in posmi.tag(run, rest) for pair in sentence])
    tags = pd.Series(rest.gold.tags)
    right = tags == tags.groupby(tokens[1]).transform(lambda own: own.mode().min())
    unseen = ~tokens[0].isin(run.corpus.text.words)
    names = [f"held_out_{part}many_to_one" for part in ("", "seen_", "unseen_")]
    expected = [100 * own.mean() for own in (right, right[~unseen], right[unseen])]
    assert row[names].tolist() == pytest.approx(expected)


def test_a_worker_that_is_killed_fails_its_cell_alone(workspace, corpus):
    settings = ENDLESS | {"iterations": [10**8, 5]}
    grid = draft([corpus], methods=["variational"], seeds=1, settings=settings).store(workspace)
    grid.start(LocalProcesses(1))
    until(lambda: any(run.progress.step for run in workspace.runs()))
    (worker,) = (
        p for p in psutil.Process().children() if "posmi_core.experiments.worker" in p.cmdline()
    )
    os.kill(worker.pid, signal.SIGKILL)
    grid.wait()
    assert grid.table()["state"].tolist() == ["failed", "finished"]
    assert "process ended" in grid.table()["error"][0]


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
        assert {label for own in figures.values() for label in own} <= labels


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
