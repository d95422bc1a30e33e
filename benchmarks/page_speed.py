"""From a click in the sidebar to each page's main chart, beside a bare Streamlit page."""

import shutil
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
import typer
from playwright.sync_api import Browser, WebSocket

import posmi_core as posmi
from tests.browser.driver import (
    STREAMLIT,
    Server,
    button,
    chromium,
    new_tab,
    open_page,
    serving,
    settle,
    type_into,
)

BARE = (*STREAMLIT[:-1], str(Path(__file__).with_name("bare_app.py")))
BARE_SETTINGS = {
    "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
    "STREAMLIT_SERVER_FILE_WATCHER_TYPE": "none",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    "STREAMLIT_RUNNER_POST_SCRIPT_GC": "false",
}
CHART = ".js-plotly-plot :is(.trace, .hm)"
MAIN = {  # what each page is opened for. The Map is last, since it starts a layout.
    "Corpus": CHART,
    "Train": ".posmi-curve .trace",
    "Confusion": CHART,
    "Word": CHART,
    "Compare": CHART,
    "Lexicon": ".posmi-card",
    "Teach": ".posmi-asked",
    "Tagger": ".posmi-tagged",
    "Gradient bias": "[data-testid=stMain] .stButton",
    "Experiments": "[data-testid=stMain] .stButton",
    "Map": ".posmi-map[data-drawn]",
}

# The clock runs in the browser: from the mouse going down, to the frame after the one that has it.
WATCH = """selector => {
  const old = new WeakSet(document.querySelectorAll(selector));
  const drawn = () => [...document.querySelectorAll(selector)].some(one => !old.has(one));
  window.waited = new Promise((resolve, fail) => addEventListener("mousedown", down => {
    setTimeout(() => fail(new Error(`${selector} was not drawn.`)), 60_000);
    const end = () => resolve((performance.now() - down.timeStamp) / 1000);
    const look = () => drawn() ? setTimeout(end) : requestAnimationFrame(look);
    look();
  }, {once: true, capture: true}));
}"""


class Visit(NamedTuple):
    wait: float  # seconds
    script: float  # processor seconds of the server, until the whole page is there
    browser: float  # and of the browser's main thread
    payload: int  # bytes


class Tab:
    def __init__(self, browser: Browser, server: Server, path: str = "") -> None:
        self.page, self.received = new_tab(browser), 0
        self.process = psutil.Process(server.process.pid)
        self.page.on("websocket", self._listen)
        self.tools = self.page.context.new_cdp_session(self.page)
        self.tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.page.goto(server.url + path)
        self.page.locator("h1").wait_for()

    def _listen(self, socket: WebSocket) -> None:
        def count(frame: bytes | str) -> None:
            self.received += len(frame)

        socket.on("framereceived", count)

    def _spent(self) -> tuple[float, float, int]:
        metrics = self.tools.send("Performance.getMetrics")["metrics"]
        browser = next(one["value"] for one in metrics if one["name"] == "TaskDuration")
        return sum(self.process.cpu_times()[:2]), browser, self.received

    def visit(self, title: str, selector: str) -> Visit:
        self.page.evaluate(WATCH, selector)
        link = self.page.get_by_test_id("stSidebarNavLink").filter(has_text=title)
        link.hover()
        before = self._spent()
        self.page.mouse.down()
        self.page.mouse.up()
        wait = self.page.evaluate("window.waited")
        settle(self.page)
        self.page.wait_for_timeout(400)
        after = self._spent()
        return Visit(wait, after[0] - before[0], after[1] - before[1], after[2] - before[2])

    def calm(self) -> None:
        """Wait for whatever the server does in the background."""
        while self.process.cpu_percent(0.5) > 15 or any(
            child.cpu_percent(0.2) > 15 for child in self.process.children()
        ):
            pass


def rounds(app: Tab, bare: Tab, titles: Iterable[str], repeats: int) -> dict[str, list[Visit]]:
    visits = defaultdict[str, list[Visit]](list)
    for _ in range(repeats):
        visits["Bare Streamlit"] += [bare.visit(title, CHART) for title in ("Other", "Bare")]
        for title in titles:
            visits[title].append(app.visit(title, MAIN[title]))
    return visits


def prepare(home: Path, file: Path, tag_map: Path | None, effort: str) -> None:
    """The corpus with its run, and the demo with one, which warms the server."""
    workspace = posmi.Workspace(home)
    corpus = posmi.read_corpus(file, tag_map=tag_map)
    for one, its_effort in ((corpus, effort), (posmi.demo_corpus(), "quick")):
        if not workspace.runs(one.digest):
            posmi.train(one, effort=its_effort, workspace=workspace, progress=False)


def choose_another(app: Tab, picker: str) -> None:
    app.page.get_by_test_id("stSidebar").get_by_role("combobox", name=picker).click()
    app.page.get_by_role("option", selected=False).first.click()
    app.page.wait_for_timeout(300)
    settle(app.page)


def start_training(app: Tab, workspace: posmi.Workspace) -> None:
    """A consensus on both cores, which lasts. The pages go on showing the finished run."""
    open_page(app.page, "Train")
    settle(app.page)
    app.page.get_by_text("More settings").click()
    type_into(app.page, "Iterations", "10000")
    button(app.page, "Train").click()
    while not ((run := workspace.runs()[0]).state == "running" and run.metrics()):
        time.sleep(0.1)
    open_page(app.page, "Experiments")
    settle(app.page)
    choose_another(app, "Run")


def report(columns: dict[str, dict[str, list[Visit]]]) -> None:
    print(f"| Page | {' | '.join(columns)} | Server (ms) | Browser (ms) | Payload (kB) |")
    print("|---" * (len(columns) + 4) + "|")
    for title, idle in columns["Idle"].items():
        cells = []
        for visits in columns.values():
            wait, floor = (
                median(x.wait for x in visits[name]) for name in (title, "Bare Streamlit")
            )
            cells.append(f"{wait:.2f} ({wait / floor:.1f}×)")
        _, script, browser, payload = map(median, zip(*idle, strict=True))
        cells += [f"{1000 * script:.0f}", f"{1000 * browser:.0f}", f"{payload / 1000:.0f}"]
        print(f"| {title} | {' | '.join(cells)} |")


def main(
    file: Path,
    tag_map: Path | None = None,
    effort: str = "normal",
    repeats: int = 3,
    training: bool = True,
    keep: Path | None = None,
    skip: list[str] | None = None,
) -> None:
    """Print a Markdown table of median seconds, each with its ratio to the bare page's.

    --keep names a folder in which the trained runs are kept for the next time.
    """
    titles = [title for title in MAIN if title not in (skip or ())]
    with TemporaryDirectory() as folder, chromium() as browser:
        prepare(keep or Path(folder, "kept"), file, tag_map, effort)
        home = shutil.copytree(keep or Path(folder, "kept"), Path(folder, "home"))
        with serving(home) as server, serving(Path(folder), BARE, **BARE_SETTINGS) as floor:
            demo = posmi.demo_corpus().digest
            app, bare = Tab(browser, server, f"/bias?corpus={demo}"), Tab(browser, floor)
            rounds(app, bare, titles, 1)
            open_page(app.page, "Gradient bias")
            choose_another(app, "Corpus")
            app.calm()
            columns = {"First visit": rounds(app, bare, titles, 1)}
            app.calm()
            columns["Idle"] = rounds(app, bare, titles, repeats)
            if training:
                start_training(app, posmi.Workspace(home))
                columns["While a run trains"] = rounds(app, bare, titles, repeats)
    report(columns)


if __name__ == "__main__":
    typer.run(main)
