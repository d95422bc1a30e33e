"""Starts the app on loopback and drives it in headless Chromium. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).parents[2]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))
PATIENCE = 120  # seconds
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # or one is emulated, slowly
# Compiling Streamlit's scripts is most of what a page costs to load. With these, tabs share the
# compiled code, and little is optimised for a tab that will be gone in seconds.
QUICK_LOADING = [
    "--process-per-site",
    "--fake-vsync-rate=20",  # frames a second
    "--js-flags=--no-flush-bytecode --no-turbofan --min-semi-space-size=64",
]


def find_chromium() -> str | None:
    """The browser that POSMI_CHROMIUM names, or else one on the PATH."""
    usual = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    names = [os.environ.get("POSMI_CHROMIUM"), *usual]
    return next((path for name in names if name and (path := shutil.which(name))), None)


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    log: Path


@contextmanager
def serving(home: Path, command: Sequence[str] = STREAMLIT, **variables: str) -> Iterator[Server]:
    """The app, with `home` as its workspace."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    home.mkdir(parents=True, exist_ok=True)
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    with (log := home / "server.log").open("ab") as output:
        environment = os.environ | settings | {"POSMI_HOME": str(home)} | variables
        process = subprocess.Popen(command, cwd=home, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The app did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield Server(f"http://127.0.0.1:{port}", process, log)
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(PATIENCE)
        process.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium(arguments: Sequence[str] = ()) -> Iterator[Browser]:
    if not (path := find_chromium()):
        raise RuntimeError("Install Chromium, or name a browser in POSMI_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*OFFLINE, *NO_GPU, *arguments])


def new_tab(browser: Browser, width: int = 1440, height: int = 1000, dark: bool = False) -> Page:
    page = browser.new_page(
        viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
    )
    page.set_default_timeout(1000 * PATIENCE)
    return page


def open_page(page: Page, title: str) -> None:
    """Go to a page by the sidebar, as a user does."""
    page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
    page.get_by_role("heading", name=title, exact=True).wait_for()


def settle(page: Page) -> None:
    """Wait until the page's script has ended and nothing on it is out of date."""
    page.wait_for_function(
        """() => document.querySelector('[data-test-script-state="notRunning"]')
            && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""
    )


def curve_points(page: Page) -> list[int]:
    """How many points each line of the Train page's first chart has."""
    points: list[int] = page.evaluate(
        "[...document.querySelectorAll('.posmi-curve:first-child .trace')]"
        ".map(line => line.points.length)"
    )
    return points


def button(page: Page, label: str) -> Locator:
    """An icon's name comes before a button's label."""
    named = page.get_by_role("button", name=re.compile(rf"^(\w+ icon )?{label}$"))
    return named.and_(page.locator(":not([kind=header])"))  # Streamlit has a Stop of its own


def type_into(page: Page, label: str, text: str) -> None:
    field = page.get_by_label(label, exact=True).and_(page.locator("input"))
    field.fill(text)
    field.press("Enter")
    settle(page)


def toggle_methods(page: Page, *titles: str) -> None:
    for title in titles:
        page.locator(".st-key-methods").get_by_text(title, exact=True).click()
        settle(page)
