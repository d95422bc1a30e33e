from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, chromium, find_chromium, serving

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def window(browser):
    """Its tabs share the scripts that it has fetched and compiled."""
    window = browser.new_context(viewport={"width": 1440, "height": 1000}, reduced_motion="reduce")
    window.set_default_timeout(1000 * PATIENCE)
    return window


@pytest.fixture(scope="package")
def shared_server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serving(folder, POSMI_HOME=str(folder / "home")) as server:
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
    """A first tab. It is closed at the end, with any that `page.context.new_page()` has added."""
    hosts = set()

    def note(request):
        hosts.add(urlsplit(request.url).hostname)

    window.on("request", note)
    yield window.new_page()
    for tab in window.pages:
        tab.close()
    window.remove_listener("request", note)
    assert hosts <= {"127.0.0.1", None}, "the app must ask nothing of the internet"
