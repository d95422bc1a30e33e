"""What a user does with the mouse and the keyboard, and expects to see."""

import time

from playwright import sync_api

from tests.browser.driver import button, settle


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
