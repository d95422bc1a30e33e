"""Times the Map page in headless Chromium: a run's first UMAP, a click on a word, and zooming."""

import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer
from playwright.sync_api import Page

import posmi_core as posmi
from tests.browser.driver import chromium, new_tab, open_page, serving, settle

# Zooms in by small steps, and gives the milliseconds from each frame to the next.
ZOOM = """async ({map}) => {
    const times = [];
    for (let step = 0; step < 60; step++) {
        map.zoom(1.04);
        times.push(await new Promise(requestAnimationFrame));
    }
    map.zoom(0);
    return times.slice(1).map((time, step) => time - times[step]);
}"""


def seconds_until(page: Page, selector: str, started: float) -> float:
    page.wait_for_function("s => !!document.querySelector(s)", arg=selector, polling=10)
    return time.perf_counter() - started


def visit(page: Page, selector: str) -> float:
    open_page(page, "Corpus")
    settle(page)
    time.sleep(0.5)
    link = page.get_by_test_id("stSidebarNavLink").filter(has_text="Map")
    started = time.perf_counter()
    link.dispatch_event("click")
    return seconds_until(page, selector, started)


def choose_word(page: Page, rank: int) -> float:
    settle(page)
    started = time.perf_counter()
    word = page.locator(".posmi-map").evaluate(
        "({map}, row) => (map.choose(row), map.scene.words[row])", rank
    )
    shown = "word => document.querySelector('.posmi-headword')?.textContent === word"
    page.wait_for_function(shown, arg=word, polling=10)
    return time.perf_counter() - started


def main(run: str, repeats: int = 5, warming: float = 25) -> None:
    """Print a Markdown table, for a copy of a run without its layouts.

    warming: the seconds that a new server gets to load its libraries and compile UMAP.
    """
    workspace, ready = posmi.Workspace(), ".posmi-map[data-layout^=UMAP]"
    with TemporaryDirectory() as home:
        layouts = shutil.ignore_patterns("umap-*")
        shutil.copytree(workspace.layout.root, home, ignore=layouts, dirs_exist_ok=True)
        with serving(Path(home)) as server, chromium() as browser:
            (page := new_tab(browser)).goto(f"{server.url}/corpus?run={workspace.run(run).id}")
            settle(page)
            time.sleep(warming)
            times = {"To the first UMAP": [visit(page, ready)]}
            times["To the map, later"] = [visit(page, ready) for _ in range(repeats)]
            times["To a word's sentences"] = [choose_word(page, 9 * n) for n in range(repeats)]
            page.get_by_role("combobox", name="Words").click()
            started = time.perf_counter()
            page.get_by_role("option", name="20,000").click()
            size = min(20_000, len(workspace.run(run).corpus.text.words))
            largest = seconds_until(page, f'{ready}[data-drawn="{size}"]', started)
            times[f"To the UMAP of {size:,} words"] = [largest]
            settle(page)
            frames = page.locator(".posmi-map").evaluate(ZOOM)
            times["A frame of those, while zooming"] = [frame / 1000 for frame in frames]
    print("| Wait | Median (s) | Longest (s) |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {median(seconds):.3f} | {max(seconds):.3f} |")


if __name__ == "__main__":
    typer.run(main)
