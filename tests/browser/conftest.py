import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, QUICK_LOADING, chromium, find_chromium, serving

expect.set_options(timeout=1000 * PATIENCE)
SERVER = (sys.executable, str(Path(__file__).with_name("server.py")))


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with chromium(QUICK_LOADING) as browser:
        yield browser


@pytest.fixture(scope="package")
def window(browser, shared_server):
    """Its tabs share the scripts that it has fetched and compiled, which its first tab keeps."""
    window = browser.new_context(viewport={"width": 1440, "height": 1000}, reduced_motion="reduce")
    window.set_default_timeout(1000 * PATIENCE)
    window.new_page().goto(f"{shared_server.url}/_stcore/health")
    return window


@pytest.fixture(scope="package")
def shared_server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serving(folder, SERVER, POSMI_HOME=str(folder / "home")) as server:
        yield server


@pytest.fixture
def server(shared_server, workspace):
    """The app follows the link that is its POSMI_HOME anew for each drawing."""
    workspace.layout.root.mkdir(exist_ok=True)
    (link := shared_server.log.with_name("home")).unlink(missing_ok=True)
    link.symlink_to(workspace.layout.root)
    before = len(shared_server.log.read_text())
    yield shared_server
    assert "Traceback" not in shared_server.log.read_text()[before:]


@pytest.fixture
def page(window):
    """A new tab. It is closed at the end, with any that `page.context.new_page()` has added."""
    hosts = set()

    def note(request):
        hosts.add(urlsplit(request.url).hostname)

    window.on("request", note)
    yield window.new_page()
    for tab in window.pages[1:]:
        tab.close()
    window.remove_listener("request", note)
    assert hosts <= {"127.0.0.1", None}, "the app must ask nothing of the internet"
