"""How long a user waits in a real browser, from pressing Train to the first point."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer
from playwright.sync_api import Page

import posmi_core as posmi
from tests.browser.driver import (
    button,
    chromium,
    new_tab,
    serving,
    settle,
    toggle_methods,
    type_into,
)

FIRST_POINT = ".posmi-curve .trace"
# What trains, the methods to toggle for that, and a setting that makes it last.
TRAINING = {
    "consensus": ([], "Iterations"),
    "two networks": (["Consensus", "Variational", "Generalized Brown"], "Epochs"),
}


class Stopwatch:
    def __init__(self) -> None:
        self.times: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.times[name].append(time.perf_counter() - started)


def wait_for(page: Page, selector: str) -> None:
    page.wait_for_function("s => !!document.querySelector(s)", arg=selector, polling=20)


def main(file: Path, repeats: int = 5) -> None:
    """Print a Markdown table. One untimed round warms the server and the browser."""
    watch = Stopwatch()
    with TemporaryDirectory() as home, serving(Path(home)) as server, chromium() as browser:
        workspace, page = posmi.Workspace(home), new_tab(browser)
        workspace.add_corpus(posmi.read_corpus(file))
        page.goto(f"{server.url}/train")
        for during, (toggled, setting) in TRAINING.items():
            settle(page)
            toggle_methods(page, *toggled)
            for number in range(repeats + 1):
                timer = watch if number else Stopwatch()
                if not page.locator("details[open]", has_text="More settings").count():
                    page.get_by_text("More settings").click()
                type_into(page, setting, "10000")
                with timer(f"From Train to the first point, {during}"):
                    button(page, "Train").click()
                    wait_for(page, FIRST_POINT)
                for run in workspace.runs():
                    run.delete()
                page.get_by_text("the curves will appear here").wait_for()
                settle(page)
    print("| Wait | Median (s) | Longest (s) |\n|---|---|---|")
    for name, times in watch.times.items():
        print(f"| {name} | {median(times):.2f} | {max(times):.2f} |")


if __name__ == "__main__":
    typer.run(main)
