"""What a user does with the mouse and the keyboard, and expects to see."""

import time

from playwright import sync_api

from benchmarks.browser import button, settle


class expect:
    """playwright's, but it also waits while Streamlit shows a widget beside its successor."""

    def __init__(self, subject):
        self._assertions = sync_api.expect(subject)

    def __getattr__(self, name):
        def check(*args, **options):
            deadline = time.monotonic() + 10
            while True:
                try:
                    return getattr(self._assertions, name)(*args, **options)
                except (AssertionError, sync_api.Error) as error:
                    if "strict mode violation" not in str(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)

        return check


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def download(page, label):
    with page.expect_download() as started:
        button(page, label).click()
    return started.value.path().read_bytes()


def move_to(page, locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def click_point(page, locator):
    """plotly takes the mouse on a layer above its points, and selects what is hovered."""
    move_to(page, locator)
    page.locator(".hovertext").wait_for()
    page.mouse.down()
    page.mouse.up()


def click_first_cell(page):
    """At a hand's pace: a table misses a click that arrives in the same instant as the mouse."""
    table, cell = page.locator(".dvn-scroller"), {"x": 30, "y": 50}
    table.hover(position=cell)
    page.wait_for_timeout(500)
    table.click(position=cell, delay=100)


def lasso(page, right):
    """From the chart's left edge to this share of its width."""
    box = page.locator(".nsewdrag").bounding_box()
    corners = [(0.01, 0.02), (right, 0.02), (right, 0.98), (0.01, 0.98)]
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=5)
    page.mouse.up()
