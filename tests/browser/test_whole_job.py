"""The product's main job, as a user does it."""

import re

import posmi_core as posmi
from tests.browser.driver import (
    button,
    curve_points,
    open_page,
    settle,
    toggle_methods,
    type_into,
)
from tests.browser.hands import choose, click_point, expect
from tests.helpers import QUICK, read, until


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
    open_page(page, "Corpus")  # live charts would slow the training
    until(lambda: ours.progress.step > 600)
    for run in (ours, rival):
        run.stop(wait=True)
    open_page(page, "Train")
    expect(page.locator(".posmi-run", has_text="stopped")).to_have_count(2)
    expect(page.locator(".posmi-clusters tr")).to_have_count(2 * 13)

    open_page(page, "Confusion")
    accuracy = posmi.evaluate(ours).many_to_one
    assert accuracy > posmi.evaluate(rival).many_to_one
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{accuracy:.1f}%")
    settle(page)
    click_point(page, page.locator(".scatterlayer .point").first)
    cell = page.get_by_role("dialog")
    expect(cell).to_contain_text("the gold tag NOUN")
    expect(cell.locator(".posmi-concordance tbody tr").first).to_contain_text("NOUN")
    page.keyboard.press("Escape")

    open_page(page, "Map")
    expect(page.get_by_text("UMAP of the vectors")).to_be_visible()
    type_into(page, "Search", "walk")
    button(page, "Open it on the Word page").click()

    page.get_by_role("heading", name="Word", exact=True).wait_for()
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
    button(page, "Move to the trash").click()
    expect(page.locator(".posmi-run")).to_have_count(1)
    until(lambda: workspace.runs() == [rival])


def test_users_text_stays_text_on_every_page(server, page):
    words = ["<u>a</u>", "**b**", "$c$", ":smile:", "[d](e)", "www.f.invalid", "->", ":red[g]"]
    name = " ".join(words)
    corpus = read("".join(f"{word}\t{word}\n" for word in words), f"{words[1]}{words[3]}.tsv")
    run = posmi.train(corpus, clusters=2, name=name, **QUICK)
    posmi.train(corpus, clusters=2, **QUICK)
    page.goto(f"{server.url}/corpus?run={run.id}&word=$c$")
    for title in ("Corpus", "Train", "Confusion", "Map", "Compare", "Word"):
        open_page(page, title)
        if title == "Word":
            choose(page, "Side by side with", "consensus")
        page.locator(".js-plotly-plot, .posmi-map[data-drawn], .posmi-curve").first.wait_for()
        settle(page)
        main = page.get_by_test_id("stMain")
        shown = main.text_content().replace("\N{WORD JOINER}", "")
        assert words[0] in shown and "😄" not in shown and "→" not in shown
        assert main.locator("u, .katex, a[href='e'], a[href*='//www']").count() == 0
    expect(main.get_by_role("heading").nth(1)).to_have_text(
        re.compile("\u2060?".join(map(re.escape, name)))
    )


def test_on_a_phone_cells_can_be_tapped_and_each_chart_is_under_its_runs_name(
    server, page, corpus, run
):
    other = posmi.train(corpus, "kmeans")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{server.url}/confusion?run={run.id}")
    cells = page.locator(".heatmaplayer image").bounding_box()["width"] / len(corpus.gold.names)
    assert cells > 18 and page.evaluate("document.body.scrollWidth") == 390
    page.goto(f"{server.url}/compare?run={run.id}")
    expect(page.locator(".js-plotly-plot")).to_have_count(8)
    settle(page)
    names = [
        (one.bounding_box()["y"], one.inner_text()) for one in page.locator(".posmi-side").all()
    ]
    for shown in (run, other):
        charts = page.locator(f"[class*='{shown.id}'] .js-plotly-plot").all()
        tops = [chart.bounding_box()["y"] for chart in charts]
        assert [max(name for name in names if name[0] < top)[1] for top in tops] == [
            shown.title
        ] * 4
