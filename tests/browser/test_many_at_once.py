"""Several browsers, a slow one and the command line, on one workspace."""

import json
import subprocess

import numpy as np
from typer.testing import CliRunner

import posmi_core as posmi
from posmi_core.cli import cli
from tests.browser.driver import button, new_tab, open_page, settle, type_into
from tests.browser.hands import expect
from tests.helpers import POSMI, ROOT, as_tsv, until


def test_five_sessions_and_a_command_train_and_project_at_once(
    server, page, workspace, short_corpus, tmp_path
):
    workspace.add_corpus(short_corpus)
    (file := tmp_path / "same.tsv").write_text(as_tsv(short_corpus))
    tabs = [page, *(page.context.new_page() for _ in range(4))]
    for tab in tabs:
        tab.goto(f"{server.url}/train")
    for seed, tab in enumerate(tabs, 1):
        type_into(tab, "Seed", str(seed))
    train = [*POSMI, "train", file, "--seed=1", "--name=typed", "--json"]
    staying = tabs[:2]

    def clicked():
        return {run.settings.seed: run for run in workspace.runs() if run.name != "typed"}

    with subprocess.Popen(train, cwd=ROOT, stdout=subprocess.PIPE) as command:
        for seed, tab in reversed(list(enumerate(tabs, 1))):
            button(tab, "Train").click()
            until(lambda seed=seed: seed in clicked())
            tab.wait_for_url(f"**run={clicked()[seed].id}*")
            if tab in staying:
                open_page(tab, "Map")
            else:
                tab.close()  # its run goes on, and five tabs of live charts would take both cores
        typed = workspace.run(json.loads(command.communicate()[0])["run"])
    for tab in staying:
        expect(tab.get_by_text("UMAP of the vectors")).to_be_visible()
    runs = [run for _, run in sorted(clicked().items())]
    until(lambda: all(run.state == "finished" for run in runs))
    assert [run.settings.seed for run in runs] == [1, 2, 3, 4, 5] and len(workspace.runs()) == 6
    np.testing.assert_array_equal(runs[0].labels(), typed.labels())

    for arguments in (["delete", runs[0].id], ["edit", runs[1].id, "--name=0=Typed"]):
        assert CliRunner().invoke(cli, arguments).exit_code == 0
    for tab in staying:
        open_page(tab, "Lexicon")
        expect(tab.get_by_label("Name of cluster 0")).to_be_visible()
    expect(tabs[1].get_by_label("Name of cluster 0")).to_have_value("Typed")
    for tab in staying:
        expect(tab.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_a_browser_that_lags_behind_a_change_of_page_does_not_go_blank(server, browser, corpus):
    posmi.train(corpus, "kmeans")
    page = new_tab(browser)  # in a window of its own, whose clock can be set
    held, sent, sockets = None, [], []

    def relay(socket):
        far = socket.connect_to_server()
        far.on_message(lambda data: socket.send(data) if held is None else held.append(data))
        socket.on_message(lambda data: (sent.append(data), far.send(data)))
        sockets.append(socket)

    page.clock.install()
    page.route_web_socket("**/stream", relay)
    page.goto(f"{server.url}/corpus")
    button(page, "Train on this corpus").wait_for()
    settle(page)
    held = []
    button(page, "Train on this corpus").click()
    while not any(b"All runs on this corpus" in data for data in held):
        page.wait_for_timeout(100)
    page.wait_for_timeout(500)
    sent.clear()
    new_page, held = held, []
    page.clock.fast_forward(10_000)  # the old page's timer fires
    until(lambda: page.evaluate("1") and sent)  # playwright relays only while it is being called
    page.wait_for_timeout(500)  # for any answer to arrive
    for messages, pause in ((new_page, 0), (held, 1_000)):  # in which the page would go blank
        while messages:
            sockets[0].send(messages.pop(0))
        page.wait_for_timeout(pause)
        expect(page.get_by_text("All runs on this corpus")).to_be_visible()
    page.close()
