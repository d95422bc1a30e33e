from tests.browser.driver import button, settle
from tests.browser.hands import expect
from tests.helpers import until


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"Tab never reached {selector}")


def test_the_keyboard_passes_a_table_corrects_a_token_and_opens_a_row(server, page, run):
    page.goto(f"{server.url}/word?run={run.id}&word=river")
    page.locator(".st-key-next-steps").wait_for()
    page.locator("canvas").first.wait_for()
    settle(page)
    tab_to(page, ".keyword [data-token]")
    expect(page.locator(".posmi-headword")).to_have_text("river")

    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowLeft")
    second = int(page.locator(".keyword [data-token]").nth(1).get_attribute("data-token"))
    page.keyboard.press("Enter")
    expect(page.locator(".posmi-menu button").first).to_be_focused()
    page.keyboard.press("Enter")
    until(lambda: run.corrections.answers)
    assert list(run.corrections.answers) == [second - 1]

    page.reload()
    page.locator(".st-key-next-steps").wait_for()
    tab_to(page, "[class*=st-key-keyboard-button-] button")
    page.keyboard.press("Enter")
    button(page, "Open it").press("Enter")
    expect(page.locator(".posmi-headword")).not_to_have_text("river")
    settle(page)
    page.go_back()
    expect(page.locator(".posmi-headword")).to_have_text("river")
