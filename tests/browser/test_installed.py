"""The wheel, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys

import psutil

from pages.widgets.navigation import PAGES
from posmi_core.store.recorder import set_fields
from tests.browser.driver import open_page, serving, settle
from tests.browser.hands import expect
from tests.helpers import ROOT, as_tsv


def reuse_compiled_kernels(site):
    """numba takes a compiled kernel if its source has the size and the time that it had."""
    for compiled in ROOT.glob("posmi_core/**/__pycache__/*.nb?"):
        source = compiled.parents[1] / f"{compiled.name.partition('.')[0]}.py"
        if source.exists() and (installed := site / source.relative_to(ROOT)).exists():
            shutil.copystat(source, installed)
            (folder := installed.with_name("__pycache__")).mkdir(exist_ok=True)
            shutil.copy(compiled, folder)


def test_the_wheel_trains_and_serves_every_page_on_loopback_alone(
    page, corpus, tmp_path, workspace
):
    site, home = tmp_path / "site", workspace.layout.root
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--no-compile", "--target", site, ROOT], check=True)
    reuse_compiled_kernels(site)
    (file := tmp_path / "corpus.tsv").write_text(as_tsv(corpus))
    posmi, environment = site / "bin" / "posmi", os.environ | {"PYTHONPATH": str(site)}
    train = [posmi, "train", file, "--method=kmeans", "--json"]
    run = json.loads(subprocess.check_output(train, cwd=tmp_path, env=environment))["run"]
    set_fields(workspace.run(run), state="stopped")

    with_fakes = os.pathsep.join([str(site), str(ROOT / "tests" / "fakes")])
    with serving(home, (str(posmi), "app"), PYTHONPATH=with_fakes) as server:
        process = psutil.Process(server.process.pid)
        assert str(site / "posmi_core" / "app" / "app.py") in process.cmdline()
        listening = [one for one in process.net_connections() if one.status == "LISTEN"]
        assert {one.laddr.ip for one in listening} == {"127.0.0.1"}
        page.goto(f"{server.url}/word?run={run}&word=river")  # a new server's first page
        expect(page.locator(".posmi-headword")).to_have_text("river")
        expect(page.get_by_text("did not finish (stopped)")).to_be_visible()
        expect(page.get_by_test_id("stSidebarNavLink").first).to_contain_text("Corpus")
        page.goto(f"{server.url}?run={run}")
        expect(page.get_by_text("Word frequencies")).to_be_visible()
        for title, _, question in PAGES.values():
            open_page(page, title)
            expect(page.get_by_text(question)).to_be_visible()
            settle(page)
            expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    log = server.log.read_text()
    assert "Traceback" not in log and "usage statistics" not in log
