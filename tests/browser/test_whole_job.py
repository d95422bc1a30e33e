"""The product's main job, as a user does it."""

import re

from playwright.sync_api import expect

import posmi_core as posmi
from benchmarks.browser import (
    button,
    curve_points,
    open_page,
    serving,
    settle,
    toggle_methods,
    type_into,
)
from tests.support import POSMI, QUICK, as_tsv, read, until


def click_centre(page, locator):
    """plotly takes the mouse on a layer above its points, and selects what is hovered."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.locator(".hovertext").wait_for()
    page.mouse.down()
    page.mouse.up()


def click_first_cell(page):
    """At a hand's pace: a table misses a click that arrives in the same instant as the mouse."""
    table, cell = page.locator(".dvn-scroller"), {"x": 30, "y": 50}
    table.hover(position=cell)
    page.wait_for_timeout(500)
    table.click(position=cell, delay=100)


def lasso_left_half(page):
    box = page.locator(".nsewdrag").bounding_box()
    corners = [(0.01, 0.02), (0.5, 0.02), (0.5, 0.98), (0.01, 0.98)]
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=5)
    page.mouse.up()


def test_from_the_demo_to_a_words_neighbours(server, page, workspace):
    page.goto(server.url)
    button(page, "Try the demo").click()
    expect(page.get_by_text("Synthetic: generated")).to_be_visible()
    button(page, "Train on this corpus").click()

    toggle_methods(page, "Consensus", "Variational", "Generalized Brown")
    page.get_by_text("More settings").click()
    type_into(page, "Epochs", "9999")
    type_into(page, "Dimension", "32")
    button(page, "Train").click()
    until(lambda: len(curve_points(page)) == 2)
    before = curve_points(page)
    page.reload()
    expect(page.locator(".posmi-run", has_text="running")).to_have_count(2)
    until(lambda: min(curve_points(page), default=0) > max(before))
    button(page, "Stop").first.click()
    button(page, "Continue").click()
    expect(page.locator(".posmi-run", has_text="running")).to_have_count(2)
    rival, ours = sorted(workspace.runs(), key=lambda run: run.record.method)
    until(lambda: ours.progress.step > 600)
    for run in (ours, rival):
        run.stop(wait=True)
    expect(page.locator(".posmi-run", has_text="stopped")).to_have_count(2)
    expect(page.locator(".posmi-clusters tr")).to_have_count(2 * 13)

    open_page(page, "Confusion")
    accuracy = posmi.evaluate(ours).many_to_one
    assert accuracy > posmi.evaluate(rival).many_to_one
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{accuracy:.1f}%")
    settle(page)
    click_centre(page, page.locator(".scatterlayer .point").first)
    cell = page.get_by_role("dialog")
    expect(cell).to_contain_text("the gold tag NOUN")
    expect(cell.locator(".posmi-concordance tbody tr").first).to_contain_text("NOUN")
    page.keyboard.press("Escape")

    open_page(page, "Map")
    expect(page.get_by_text("This is PCA")).to_be_visible()
    expect(page.locator(".scatterlayer .point")).to_have_count(len(ours.corpus.text.words))
    expect(page.get_by_text("UMAP of the vectors")).to_be_visible()
    settle(page)
    lasso_left_half(page)
    expect(page.get_by_text(re.compile(r"\d+ words selected"))).to_be_visible()
    type_into(page, "Search", "walk")
    expect(page.get_by_text("1 word found")).to_be_visible()
    settle(page)
    click_first_cell(page)

    expect(page.locator(".posmi-headword")).to_have_text("walk")
    page.reload()
    nearest = posmi.neighbours(ours, "walk")["word"][0]
    expect(page.get_by_test_id("glide-cell-0-0")).to_have_text(nearest)
    expect(page.locator(".posmi-concordance")).to_contain_text("Context says")
    page.get_by_role("combobox", name="Side by side with").click()
    page.get_by_role("option", name=rival.name).click()
    expect(page.get_by_text("Nearest neighbours")).to_have_count(2)
    type_into(page, "Word", "zorbling")
    expect(page.get_by_text("is not in the corpus")).to_be_visible()

    open_page(page, "Train")
    button(page, "Rename").click()
    type_into(page, "Name", "Best")
    until(lambda: ours.name == "Best")
    expect(page.get_by_role("dialog")).to_have_count(0)
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(page.locator(".posmi-run")).to_have_count(1)
    until(lambda: workspace.runs() == [rival])


def test_ending_the_server_keeps_the_run_and_a_cold_deep_link_finds_it(page, workspace, corpus):
    home = workspace.layout.root
    with serving(home) as server:
        page.goto(server.url)
        upload = {"name": "mine.tsv", "mimeType": "text/plain", "buffer": as_tsv(corpus).encode()}
        page.locator("input[type=file]").set_input_files(upload)
        button(page, "Train on this corpus").click()
        page.get_by_text("More settings").click()
        type_into(page, "Iterations", "100000000")
        button(page, "Train").click()
        until(lambda: curve_points(page))
    (run,) = workspace.runs()
    assert run.state == "stopped" and run.record.step == run.metrics()[-1]["step"]
    with serving(home, (*POSMI, "app")) as server:
        page.goto(f"{server.url}/word?run={run.id}&word=river")
        expect(page.locator(".posmi-headword")).to_have_text("river")
        expect(page.get_by_text("did not finish (stopped)")).to_be_visible()
        expect(page.get_by_test_id("stSidebarNavLink").first).to_contain_text("Corpus")
    assert "Traceback" not in server.log.read_text()


def test_users_text_stays_text_on_every_page(server, page):
    words = ["<u>a</u>", "**b**", "$c$", ":smile:", "[d](e)", "www.f.invalid", "->", ":red[g]"]
    name = " ".join(words)
    corpus = read("".join(f"{word}\t{word}\n" for word in words), f"{words[1]}{words[3]}.tsv")
    run = posmi.train(corpus, clusters=2, name=name, **QUICK)
    other = posmi.train(corpus, clusters=2, **QUICK)
    for title in ("corpus", "train", "confusion", "map", "word"):
        page.goto(
            f"{server.url}/{title}?run={run.id}&word=$c$&other={other.id * (title == 'word')}"
        )
        page.locator(".js-plotly-plot").first.wait_for()
        settle(page)
        main = page.get_by_test_id("stMain")
        shown = main.text_content().replace("\N{WORD JOINER}", "")
        assert words[0] in shown and "😄" not in shown and "→" not in shown
        assert main.locator("u, .katex, a[href='e'], a[href*='//www']").count() == 0
    expect(main.get_by_role("heading").nth(1)).to_have_text(
        re.compile("\u2060?".join(map(re.escape, name)))
    )
