"""A researcher's way to a paper's table."""

import posmi_core as posmi
from tests.browser.driver import button, settle, type_into
from tests.browser.hands import expect


def test_a_table_fills_downloads_and_opens_its_runs(server, page, workspace, corpus):
    workspace.add_corpus(corpus)
    page.goto(f"{server.url}/experiments")
    page.get_by_text("Consensus", exact=True).click()
    settle(page)
    type_into(page, "Settings", "iterations=5")
    expect(page.get_by_text("6 runs have yet to train")).to_be_visible()
    button(page, "Run the experiment").click()
    expect(page.get_by_text("Every run is stored already")).to_be_visible()
    row = posmi.experiment(corpus, "hmm", iterations=5, progress=False).iloc[0]
    figure = page.locator(".posmi-results a", has_text=f"{row['many_to_one']:.1f}")
    expect(figure).to_be_visible()
    assert len(workspace.runs()) == 6
    settle(page)
    with page.expect_download() as download:
        button(page, "LaTeX").click()
    assert f"{row['many_to_one']:.1f} " in download.value.path().read_text()
    figure.click()
    expect(page.locator(".posmi-run", has_text="hmm")).to_have_count(3)
