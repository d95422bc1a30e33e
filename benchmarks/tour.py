"""Follows the guides on the demo corpus: times each step, and saves the manual's pictures."""

import time
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from playwright.sync_api import Locator, Page

import posmi_core as posmi
from tests.browser.driver import (
    ROOT,
    button,
    chromium,
    new_tab,
    open_page,
    serving,
    settle,
    type_into,
)

Steps = Iterator[tuple[str, Locator | None]]  # each picture's name, and what to scroll to its top

NAMES = {"quiet": "ADJ", "follow": "VERB"}
ANSWERS, CHECKS = 30, 30
NEW_TEXT = "A quiet farmer painted the zorble near a river. Two zorbles walked slowly."


def follow(page: Page, step: str) -> None:
    page.locator(".st-key-next-steps").get_by_text(step).click()


def answer(page: Page, count: int) -> None:
    """As a speaker would, but by the demo's own tags."""
    gold, token = posmi.demo_corpus().gold, "-1"
    assert gold
    for number in range(count + 1):
        question = page.locator(f".posmi-asking:not([data-for='{token}'])").first
        token = question.get_attribute("data-for") or ""
        if number < count:
            question.get_by_label("A new tag").fill(gold.names[gold.tags[int(token)]])
            page.keyboard.press("Enter")
    page.get_by_text("Learning…").wait_for(state="detached")


def steps(page: Page, workspace: posmi.Workspace) -> Steps:
    text: Callable[[str], Locator] = page.get_by_text
    button(page, "Try the demo").wait_for()
    yield "start", None

    button(page, "Watch it learn").click()
    page.locator(".posmi-run", has_text="finished").nth(1).wait_for()
    yield "objectives", text("Runs to overlay")

    follow(page, "a minibatch's gradient")
    button(page, "Measure").click()
    text("the first two are equal").wait_for()
    button(page, "Stop").wait_for(state="detached")
    yield "bias", text("Weights").first

    open_page(page, "Train")
    settle(page)
    page.locator(".st-key-overlay-row").get_by_label("Clear all").click()
    page.locator(".posmi-run").first.wait_for(state="detached")
    settle(page)
    button(page, "Train").click()
    page.locator(".posmi-run", has_text="consensus").filter(has_text="finished").wait_for()
    settle(page)
    page.get_by_role("slider").last.fill("21")
    yield "train", text("Runs to overlay")

    follow(page, "line up with the gold tags")
    text("Costliest confusions").wait_for()
    yield "confusion", None

    follow(page, "on a map")
    text("UMAP of the vectors").wait_for()
    settle(page)
    page.locator(".posmi-map-list").get_by_role("button", name="dog", exact=True).click()
    text("Nearest on the map").wait_for()
    yield "map", None

    follow(page, "Name and correct")
    button(page, "Suggest names").click()
    button(page, r"Accept \d+ names").click()
    page.get_by_role("dialog").wait_for(state="detached")
    settle(page)
    clusters = posmi.lexicon(workspace.run("consensus")).set_index("word")["cluster"]
    for word, name in NAMES.items():
        type_into(page, f"Name of cluster {clusters[word]}", name)
    page.wait_for_timeout(5_000)  # for the notices to go
    yield "lexicon", page.locator("h1")

    follow(page, "Teach the model")
    answer(page, ANSWERS)
    text("Spot check").first.click()
    text("drawn at random").wait_for()
    answer(page, CHECKS)
    text("Questions").first.click()
    text("Elsewhere").wait_for()
    yield "teach", None

    follow(page, "Tag new text")
    page.get_by_label("Type or paste text").fill(NEW_TEXT)
    button(page, "Tag").click()
    page.locator(".posmi-tagged", has_text="zorbles").wait_for()
    yield "tagger", None

    follow(page, "Take the tagger away")
    button(page, "The model alone").wait_for()
    open_page(page, "Experiments")
    button(page, "Run the experiment").click()
    text("Every run is stored already").wait_for()
    yield "experiments", text("Measure").first


def treebank_steps(page: Page, treebank: Path, workspace: posmi.Workspace) -> Steps:
    """The README's picture: the map of a `universal` run on real text."""
    corpus = posmi.read_corpus(treebank)
    run = posmi.train(
        corpus, "universal", workspace=workspace, progress=False, leave_out="Germanic"
    )
    page.goto(f"{page.url.rpartition('/')[0]}/map?corpus={corpus.digest}&run={run.id}")
    page.get_by_text("UMAP of the vectors").wait_for()
    settle(page)
    yield "treebank", None


def main(treebank: Path | None = None, folder: Path = ROOT / "docs" / "pictures") -> None:
    """With an English treebank, also take the README's picture."""
    started = time.perf_counter()
    with TemporaryDirectory() as home, serving(Path(home)) as server, chromium() as browser:
        (page := new_tab(browser, 1366, 850)).goto(server.url)
        workspace = posmi.Workspace(home)
        on_treebank = treebank_steps(page, treebank, workspace) if treebank else iter(())
        for name, top in chain(steps(page, workspace), on_treebank):
            settle(page)
            print(f"{name:12} {time.perf_counter() - started:5.1f} s after starting the app")
            if top:
                top.evaluate("one => { one.style.scrollMargin = '70px'; one.scrollIntoView() }")
            page.mouse.move(1360, 840)
            page.wait_for_timeout(1_000)
            page.screenshot(path=folder / f"{name}.png")


if __name__ == "__main__":
    typer.run(main)
