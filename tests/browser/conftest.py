from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PATIENCE, chromium, find_chromium, new_tab, serving

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture
def server(browser, workspace):
    with serving(workspace.layout.root) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def page(browser):
    page, hosts = new_tab(browser), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    yield page
    page.close()
    assert hosts <= {"127.0.0.1", None}, "the app must ask nothing of the internet"
