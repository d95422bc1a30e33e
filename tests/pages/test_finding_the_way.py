"""The groups of pages, the next steps, and the first visit."""

import ast
import re
from urllib.parse import parse_qsl

import pytest

import posmi_core as posmi
from pages.widgets.messages import without_flags
from pages.widgets.navigation import GROUPS, PAGES
from pages.widgets.next_steps import AFTER, steps_after
from posmi_core.api import exploring
from tests.helpers import ROOT
from tests.pages.visits import errors, labelled, press, visit

# What only a command or a Python program shows, or what writes a command for the user to copy.
FOR_THE_TERMINAL = (
    *("cli/", "model/files.py", "jobs/progress_bar.py", "exports/__init__.py"),
    "experiments/writers.py",
)


def leads_to(app):
    return [link.proto.page for link in app.main.get("page_link")]


def test_every_page_is_in_one_group_and_leads_on():
    grouped = [name for names in GROUPS.values() for name in names]
    assert sorted(grouped) == sorted(AFTER) == sorted(PAGES)


def test_a_next_step_never_opens_an_empty_page(workspace, corpus, run):
    assert leads_to(visit("train")) == ["confusion", "map", "bias"]
    workspace.add_corpus(raw := posmi.Corpus(corpus.text))
    assert leads_to(visit("word", corpus=raw.digest)) == ["train", "train"]
    assert [step.page for step in steps_after("train", False, run, 1)] == ["map", "bias", "lexicon"]
    assert steps_after("train", True, None, 0) == []


@pytest.mark.slow
def test_the_first_way_in_trains_both_objectives_on_the_demo(workspace, monkeypatch):
    monkeypatch.setattr("posmi_core.jobs.training._train", lambda *arguments: "stopped")
    app = press(visit("corpus"), "Watch it learn")
    assert errors(app) == [] and app.title[0].value == "Train"
    methods = {run.record.method for run in workspace.runs(posmi.demo_corpus().digest)}
    assert methods == {"variational", "generalized-brown"}


@pytest.mark.parametrize(
    ("way", "onward", "page"),
    [
        ("Start with a tagged corpus", "Compare methods on it", "Experiments"),
        ("Start with raw text", "Train a tagger on it", "Train"),
    ],
)
def test_the_way_that_was_taken_decides_where_a_corpus_leads(workspace, way, onward, page):
    app = press(press(press(visit("corpus"), way), "Try the demo"), onward)
    assert errors(app) == [] and app.title[0].value == page


@pytest.mark.slow
def test_messages_name_controls_and_keep_flags_and_commands_in_brackets():
    assert without_flags("Set the tier (--tier), or name it (`posmi edit RUN`).") == (
        "Set the tier, or name it."
    )
    found, flag = [], re.compile(r"--[a-z]|`posmi")
    for file in [*(ROOT / "posmi_core").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]:
        source = file.read_text()
        if any(part in file.as_posix() for part in FOR_THE_TERMINAL) or not flag.search(source):
            continue
        nodes = list(ast.walk(ast.parse(source)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        said = [without_flags(text) for text in texts if isinstance(text, str)]
        found += [(file.name, text) for text in said if re.search(r" `?--[a-z]|`posmi ", text)]
    assert found == []


@pytest.mark.slow
def test_a_button_stands_in_for_a_click_on_a_cell_or_a_row(run):
    app = press(visit("confusion"), "Open a cell")
    table = exploring.confusion(run)
    (rows, columns), _ = table.order(), labelled(app.selectbox, "Column").select(1)
    count = table.counts[rows[0], columns[1]]
    assert any(f"{count:,} tokens have" in x.proto.body for x in press(app, "Open it").get("html"))
    app = press(visit("corpus"), "Open a row")
    labelled(app.selectbox, "Row").select(2)
    assert labelled(press(app, "Open it").text_input, "Word").value == run.corpus.text.words[2]


def test_the_step_after_the_tagger_opens_the_exports(run):
    link = visit("tagger").main.get("page_link")[0].proto
    app = visit(link.page, **dict(parse_qsl(link.query_string)))
    assert "The model alone" in [button.proto.label for button in app.get("download_button")]
