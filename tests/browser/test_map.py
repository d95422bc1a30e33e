"""The map's chart, by mouse and by keyboard."""

from itertools import combinations

import posmi_core as posmi
from posmi_core.jobs import projections
from posmi_core.support.errors import counted
from tests.browser.driver import button, settle, type_into
from tests.browser.hands import choose, expect
from tests.helpers import until


def chart(page, expression):
    """What the chart holds, once it is drawn as it stands."""
    return page.locator(".posmi-map").evaluate(f"({{map}}) => (map.draw(), {expression})")


def labels(page):
    found = chart(page, "map.labels")
    for a, b in combinations(found, 2):
        assert any(
            one[start] + one[length] <= other[start]
            for one, other in ((a, b), (b, a))
            for start, length in (("left", "width"), ("top", "height"))
        ), (a, b)
    return found


def test_words_are_found_chosen_and_moved_without_losing_the_view(server, page, run):
    words = posmi.lexicon(run)
    projections.wait_for_umap(run, len(words))
    page.goto(f"{server.url}/map")
    canvas, headword = page.get_by_role("application"), page.locator(".posmi-headword")
    expect(page.locator(".posmi-map")).to_have_attribute("data-drawn", str(len(words)))
    settle(page)
    names = {label["text"] for label in labels(page) if label["style"] == "name"}
    assert names == {str(cluster) for cluster in words["cluster"]}

    def spelled():
        return [label for label in labels(page) if label["style"] == "word"]

    share = len(spelled()) / len(words)
    for key in ("ArrowUp", "+", "+", "+"):
        canvas.press(key)
    assert len(spelled()) / chart(page, "map.scene.visible.length") > share
    view, label = chart(page, "({...map.camera})"), spelled()[0]
    canvas.click(position={"x": label["left"] + 3, "y": label["top"] + 7})
    expect(headword).to_have_text(label["text"])
    expect(page.locator(".posmi-map-line mark").first).to_contain_text(label["text"])
    nearest = posmi.neighbours(run, label["text"])["word"].tolist()
    until(lambda: chart(page, "map.scene.neighbours.map(row => map.scene.words[row])") == nearest)
    assert chart(page, "({...map.camera})") == view

    page.locator(".posmi-map-near button").first.click()
    expect(headword).to_have_text(nearest[0])
    canvas.press("0")
    page.mouse.move(0, 0)
    for key in ("ArrowLeft", "ArrowDown", "Enter"):
        canvas.press(key)
    expect(headword).to_have_text(
        page.locator(".posmi-map-said").text_content().split(". Count")[0]
    )
    type_into(page, "Search", "river")
    expect(headword).to_have_text("river")
    until(lambda: chart(page, "map.camera.zoom") > 1)

    button(page, "Show the whole map").click()
    box = canvas.bounding_box()
    page.keyboard.down("Shift")
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    for x, y in ((0.5, 0), (0.5, 1), (0, 1)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
    page.mouse.up()
    page.keyboard.up("Shift")
    left = words[chart(page, "map.scene.data.x.map(x => 2 * x < map.scene.data.side)")]
    expect(page.get_by_text(f"{len(left)} words selected")).to_be_visible()
    hidden = left["cluster"].iloc[0]
    entry = page.get_by_role("toolbar", name="Legend").get_by_text(str(hidden), exact=True)
    entry.dblclick()
    alone = counted((left["cluster"] == hidden).sum(), "word")
    expect(page.get_by_text(f"{alone} selected")).to_be_visible()
    entry.dblclick()
    expect(page.get_by_text(f"{len(left)} words selected")).to_be_visible()
    entry.click()
    kept = left["word"][left["cluster"] != hidden]
    expect(page.get_by_text(f"{len(kept)} words selected")).to_be_visible()
    settle(page)
    choose(page, f"Tag these {len(kept)} words as", "A new cluster")
    page.get_by_label("Search", exact=True).and_(page.locator("input")).fill("-s")  # never shown
    button(page, "Tag").click()
    until(lambda: run.edits.entries)
    assert {*run.corrections.moves} == {*kept}

    words = posmi.lexicon(run)
    found = words[words["word"].str.endswith("s")]
    expect(page.get_by_text(f"{len(found)} words found")).to_be_visible()
    settle(page)
    hidden = found["cluster"] == words["cluster"].max()
    page.get_by_role("toolbar", name="Legend").get_by_role("button").last.click()
    expect(page.get_by_text(f"The legend hides {hidden.sum()} more")).to_be_visible()
    expect(page.get_by_text(f"{counted((~hidden).sum(), 'word')} found")).to_be_visible()
