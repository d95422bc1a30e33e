"""Takes the guided tour on the demo corpus: times each step, and saves the manual's pictures."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from playwright.sync_api import Locator, Page

import posmi_core as posmi
from benchmarks.browser import (
    ROOT,
    button,
    chromium,
    new_tab,
    open_page,
    serving,
    settle,
    type_into,
)

NAMES = {"dog": "NOUN", "the": "DET", "quiet": "ADJ"}


def steps(page: Page, home: Path) -> Iterator[tuple[str, Locator | None]]:
    """Each picture's name, and what to scroll to the top of it."""
    text: Callable[[str], Locator] = page.get_by_text
    button(page, "Try the demo").click()
    text("Word frequencies").wait_for()
    yield "corpus", None

    button(page, "Train on this corpus").click()
    button(page, "Train").click()
    button(page, "Explore").wait_for()
    settle(page)
    page.get_by_role("slider").fill("21")
    yield "train", text("Runs to overlay")

    button(page, "Compare the paper's two objectives").click()
    page.locator(".posmi-run", has_text="finished").nth(1).wait_for()
    yield "objectives", text("Runs to overlay")

    page.get_by_test_id("stSidebar").get_by_role("combobox", name="Run").click()
    page.keyboard.type("consensus")
    page.get_by_role("option", name="consensus").click()
    settle(page)
    open_page(page, "Confusion")
    yield "confusion", None

    open_page(page, "Map")
    text("UMAP of the vectors").wait_for()
    settle(page)
    page.locator(".posmi-map-list").get_by_role("button", name="dog", exact=True).click()
    text("Nearest on the map").wait_for()
    yield "map", None

    open_page(page, "Lexicon")
    workspace = posmi.Workspace(home)
    clusters = posmi.lexicon(workspace.run("consensus")).set_index("word")["cluster"]
    for word, name in NAMES.items():
        type_into(page, f"Name of cluster {clusters[word]}", name)
    yield "lexicon", page.locator("h1")

    open_page(page, "Experiments")
    button(page, "Run the experiment").click()
    text("Every run is stored already").wait_for()
    yield "experiments", text("Measure").first

    page.goto(f"{page.url.rpartition('/')[0]}/bias?run={workspace.run('variational').id}")
    button(page, "Measure").click()
    text("the first two are equal").wait_for()
    button(page, "Stop").wait_for(state="detached")
    yield "bias", text("Weights").first


def main(folder: Path = ROOT / "docs" / "pictures") -> None:
    started = time.perf_counter()
    with TemporaryDirectory() as home, serving(Path(home)) as server, chromium() as browser:
        (page := new_tab(browser, 1366, 850)).goto(server.url)
        for name, top in steps(page, Path(home)):
            settle(page)
            print(f"{name:12} {time.perf_counter() - started:5.1f} s after starting the app")
            if top:
                top.evaluate("one => { one.style.scrollMargin = '70px'; one.scrollIntoView() }")
            page.mouse.move(1360, 840)
            page.wait_for_timeout(1_000)
            page.screenshot(path=folder / f"{name}.png")


if __name__ == "__main__":
    typer.run(main)
