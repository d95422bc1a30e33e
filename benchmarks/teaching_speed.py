"""How long Teach and a list of taught runs keep a user waiting, and what many answers cost."""

import os
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer
from playwright.sync_api import Browser, Page

import posmi_core as posmi
from benchmarks.crf import Sentence, crf_accuracy, shuffled, split
from benchmarks.process import measure
from benchmarks.teaching import positions
from posmi_core.api.editing import editing, take_back
from posmi_core.corpus.upos import universal_tag
from posmi_core.store.editing import save_scores
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.recording import record
from tests.browser.driver import chromium, new_tab, serving, settle

TOKENS, NEW_TOKENS, MANY_ANSWERS, PRESSES = 100_000, 20_000, 10_000, 15
ENTRIES = 2_000  # of a dictionary, which has the commonest words
RUNS, SINGLE_ANSWERS = 200, 200  # that are listed, and that each of them was given
OLDER_TAGS = {".": "PUNCT", "PRT": "PART", "CONJ": "CCONJ"}  # which have no button
WARMING = 6  # seconds in which a new server loads its libraries, as a user reads a first page

# Both times are taken in the browser, from the click.
PRESS = """async (tag) => {
  const asked = () => document.querySelector('.posmi-asking')?.dataset.for;
  const said = () => document.querySelector('.posmi-teaching-status')?.textContent ?? 'Learning';
  const until = async (done) => {
    while (!done()) await new Promise((go) => setTimeout(go, 5));
    return (performance.now() - started) / 1000;
  };
  const [first, before, started] = [asked(), said(), performance.now()];
  document.querySelector(`.posmi-asking [aria-label="${tag}"]`).click();
  return [
    await until(() => asked() && asked() != first),
    await until(() => said() != before && !said().includes('Learning')),
  ];
}"""


def seconds_to_question(page: Page, link: str | None = None) -> float:
    """Open Teach by a link, or else by the sidebar, and wait until it takes an answer."""
    in_sidebar = page.get_by_test_id("stSidebarNavLink").filter(has_text="Teach")
    started = time.perf_counter()
    page.goto(link) if link else in_sidebar.click()
    page.wait_for_function("document.querySelector('.posmi-listening')", polling=10)
    return time.perf_counter() - started


def first_visits(browser: Browser, run: posmi.Run) -> None:
    """Each has a server of its own, which finds nothing that teaching has computed before."""
    for way in ("the sidebar", "a link", "a link to a new server"):
        for path in run.layout.derived(run.id).glob("teaching-*"):
            path.unlink()
        with serving(run.layout.root) as server, new_tab(browser) as page:
            link = f"{server.url}/teach?run={run.id}"
            if "new server" not in way:
                page.goto(f"{server.url}/corpus?run={run.id}")
                settle(page)
                time.sleep(WARMING)
            seconds = seconds_to_question(page, link if "link" in way else None)
            print(f"A first visit by {way}: {seconds:.2f} s", flush=True)
            if way == "a link":
                time.sleep(WARMING)
                print(f"A later visit by {way}: {seconds_to_question(page, link):.2f} s")


def answer_times(page: Page, link: str, title: str, gold: np.ndarray) -> None:
    seconds_to_question(page, link)
    times = []
    for _ in range(PRESSES):
        position = int(page.locator(".posmi-asking").get_attribute("data-for") or "")
        settle(page)
        times.append(page.evaluate(PRESS, str(gold[position])))
    for name, seconds in zip(("next question", "model"), zip(*times, strict=True), strict=True):
        print(f"{title}, {name}: median {median(seconds):.2f} s, {max(seconds):.2f} at most")


def answered(run: posmi.Run, count: int, gold: np.ndarray) -> pd.DataFrame:
    questions = posmi.ask(run, count)
    return questions.assign(tag=gold[positions(run.corpus, questions)])


def page_times(browser: Browser, run: posmi.Run, gold: np.ndarray) -> None:
    text = run.corpus.text
    gold = np.array([universal_tag(tag) or OLDER_TAGS[tag] for tag in gold])
    tags = pd.Series(gold).groupby(text.tokens).unique()
    with serving(run.layout.root) as server, new_tab(browser) as page:
        link = f"{server.url}/teach?run={run.id}"
        seconds_to_question(page, link)
        time.sleep(WARMING)
        answer_times(page, link, "The first answers", gold)
        posmi.answer(run, answered(run, 1_000, gold))
        answer_times(page, link, "After 1,000 answers", gold)
        posmi.answer(run, dict(zip(text.words[:ENTRIES], tags, strict=False)))
        answer_times(page, link, f"With {ENTRIES:,} entries too", gold)


def listing(run: posmi.Run, gold: np.ndarray) -> None:
    """List copies of a run that was taught an answer at a time."""
    for position in positions(run.corpus, posmi.ask(run, SINGLE_ANSWERS)).tolist():
        with editing(run, learn=False) as editor:
            record(editor, AnswerBatch({position: gold[position]}))
    save_scores(run)
    with TemporaryDirectory(dir=run.layout.root) as home:
        layout = (workspace := posmi.Workspace(home)).layout
        shutil.copytree(run.layout.corpora, layout.corpora)
        for number in range(RUNS):
            shutil.copytree(run.folder, layout.runs / f"r{number:07}", copy_function=os.link)
        before = {path: path.stat().st_mtime_ns for path in layout.root.rglob("*")}
        seconds = measure("-m", "posmi_core", "runs", POSMI_HOME=home).seconds
        print(f"`posmi runs` with {RUNS} taught runs: {seconds:.1f} s")
        for turn in ("first", "second"):  # as the app's sidebar does for every page
            started = time.perf_counter()
            _ = [one.title for one in workspace.runs()], workspace.problems()
            print(f"The {turn} list in a process: {time.perf_counter() - started:.2f} s")
        written = sum(before.get(p) != p.stat().st_mtime_ns for p in layout.root.rglob("*"))
        print(f"Files written: {written}")


def undo_all(run: posmi.Run) -> None:
    while run.edits.entries:
        take_back(run, learn=False)


def bulk(run: posmi.Run, title: str, source: object, new: list[Sentence]) -> None:
    """source: an argument of `posmi answer`."""
    cost = measure("-m", "posmi_core", "answer", run.id, source, POSMI_HOME=str(run.layout.root))
    tagged = posmi.tag(run, [words for words, _ in new])
    guesses = np.array([label for sentence in tagged for _, label in sentence])
    accuracy = 100 * np.mean(guesses == [tag for _, tags in new for tag in tags])
    print(f"{title}: {cost.seconds:.0f} s, {cost.megabytes:,.0f} MB, {accuracy:.1f}% on new text")
    posmi.undo(run)


def main(
    file: Path,
    parts: str = "visit,page,listing,bulk,crf",
    home: Path | None = None,
    leave_out: str = "",
) -> None:
    """For bulk and crf the file needs 120,000 tagged tokens. A home keeps the trained run."""
    taught, others = split(shuffled(posmi.read_corpus(file)), TOKENS)
    corpus = posmi.corpus_from_sentences(
        [words for words, _ in taught], [tags for _, tags in taught]
    )
    new = split(others, NEW_TOKENS)[0]
    gold = np.array([tag for _, tags in taught for tag in tags])
    with TemporaryDirectory() as folder:
        workspace = posmi.Workspace(home or folder)
        if not workspace.runs():
            posmi.train(
                corpus, "universal", workspace=workspace, progress=False, leave_out=leave_out
            )
        undo_all(run := workspace.runs()[0])
        with chromium() as browser:
            if "visit" in parts:
                first_visits(browser, run)
            if "page" in parts:
                page_times(browser, run, gold)
        undo_all(run)
        if "listing" in parts:
            listing(run, gold)
            undo_all(run)
        if "bulk" in parts:
            sheet = Path(folder, "answers.csv")
            answered(run, MANY_ANSWERS, gold).to_csv(sheet, index=False)
            bulk(run, f"{MANY_ANSWERS:,} answers", sheet, new)
            bulk(run, f"{TOKENS:,} tagged tokens", "--own-tags", new)
    for count in (MANY_ANSWERS, TOKENS) if "crf" in parts else ():
        print(f"A CRF on {count:,} tokens: {crf_accuracy(split(taught, count)[0], new):.1f}%")


if __name__ == "__main__":
    typer.run(main)
