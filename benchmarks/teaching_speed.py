"""How long the Teach page keeps a user waiting, and what very many answers cost and give."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from benchmarks.crf import Sentence, crf_accuracy, shuffled, split
from benchmarks.process import measure
from benchmarks.teaching import positions
from tests.browser.driver import chromium, new_tab, serving, settle

TOKENS, NEW_TOKENS, MANY_ANSWERS, PRESSES = 100_000, 20_000, 10_000, 15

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


def page_times(run: posmi.Run, gold: np.ndarray) -> None:
    with serving(run.layout.root) as server, chromium() as browser:
        (page := new_tab(browser)).goto(f"{server.url}/teach?run={run.id}")
        page.locator(".posmi-listening").wait_for(state="attached")
        times = []
        for _ in range(PRESSES):
            position = int(page.locator(".posmi-asking").get_attribute("data-for") or "")
            settle(page)
            times.append(page.evaluate(PRESS, str(gold[position])))
    count = run.corrections.answer_count
    for name, seconds in zip(("next question", "model"), zip(*times, strict=True), strict=True):
        print(
            f"Up to {count:,} answers, {name}: median {median(seconds):.2f} s, "
            f"{max(seconds):.2f} at most"
        )


def bulk(run: posmi.Run, title: str, source: object, new: list[Sentence]) -> None:
    """source: an argument of `posmi answer`."""
    cost = measure("-m", "posmi_core", "answer", run.id, source, POSMI_HOME=str(run.layout.root))
    tagged = posmi.tag(run, [words for words, _ in new])
    guesses = np.array([label for sentence in tagged for _, label in sentence])
    accuracy = 100 * np.mean(guesses == [tag for _, tags in new for tag in tags])
    print(f"{title}: {cost.seconds:.0f} s, {cost.megabytes:,.0f} MB, {accuracy:.1f}% on new text")
    posmi.undo(run)


def main(
    file: Path, parts: str = "page,bulk,crf", home: Path | None = None, leave_out: str = ""
) -> None:
    """The file needs 120,000 tagged tokens. With a home, the run is trained only once."""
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
        run = workspace.runs()[0]

        def answered(count: int) -> pd.DataFrame:
            questions = posmi.ask(run, count)
            return questions.assign(tag=gold[positions(corpus, questions)])

        if "page" in parts:
            page_times(run, gold)
            posmi.answer(run, answered(1_000))
            page_times(run, gold)
        while run.edits.entries:
            posmi.undo(run)
        if "bulk" in parts:
            answered(MANY_ANSWERS).to_csv(sheet := Path(folder, "answers.csv"), index=False)
            bulk(run, f"{MANY_ANSWERS:,} answers", sheet, new)
            bulk(run, f"{TOKENS:,} tagged tokens", "--taught-tags", new)
    for count in (MANY_ANSWERS, TOKENS) if "crf" in parts else ():
        print(f"A CRF on {count:,} tokens: {crf_accuracy(split(taught, count)[0], new):.1f}%")


if __name__ == "__main__":
    typer.run(main)
