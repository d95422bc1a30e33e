"""An hour with a speaker, in a few seconds."""

import posmi_core as posmi
from tests.browser.driver import button, open_page, settle
from tests.browser.hands import expect, move_to
from tests.helpers import QUICK, until

LOSE_ONE = """() => {
  const { senders } = window.posmiRelays, send = senders.get("question");
  senders.set("question", () => senders.set("question", (value) => [send(value), send(value)]));
}"""  # and send the next one twice


def asked(page, other_than=-1):
    palette = page.locator(f".posmi-asking:not([data-for='{other_than}'])").first
    return int(palette.get_attribute("data-for"))


def test_each_answer_is_for_the_token_that_was_shown_and_is_given_once(page, server, copy_of):
    run = copy_of("consensus", **QUICK)
    text = run.corpus.text

    def answers():
        return {at: run.cluster_names[c] for at, c in run.corrections.answers.items()}

    page.goto(f"{server.url}/teach?run={run.id}")
    first = asked(page)
    expect(page.locator(".posmi-asked mark")).to_have_text(text.words[text.tokens[first]])
    (behind := page.context.new_page()).goto(page.url)
    assert asked(behind) == first
    page.bring_to_front()
    for clicks in (1, 2):  # the second click of a double click lands on the next question
        move_to(page, button(page, "NOUN"))
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        second = asked(page, first)
    expect(page.locator(".posmi-change")).to_contain_text("became NOUN")
    page.keyboard.press("s")
    asked(page, second)
    settle(page)
    page.keyboard.press("z")  # which takes back the skip, and not the answer before it
    expect(page.locator(f".posmi-asking[data-for='{second}']")).to_be_visible()
    page.keyboard.press("s")
    third = asked(page, second)
    page.get_by_label("A new tag").fill("<i>$")
    page.keyboard.press("Shift+Enter")
    asked(page, third)
    assert answers() == {first: "NOUN", third: "<i>$"} and len(run.corrections.pins) == 1
    expect(page.locator(".posmi-change")).not_to_contain_text("Learning")
    settle(page)
    button(page, "Undo.*").click()
    expect(page.locator(f".posmi-asking[data-for='{third}']")).to_be_visible()

    button(behind, "VERB").click()
    until(lambda: answers() == {first: "VERB"})
    behind.close()

    page.get_by_text("Spot check", exact=True).click()
    expect(page.get_by_text("drawn at random")).to_be_visible()
    checked = asked(page)
    settle(page)
    page.evaluate(LOSE_ONE)
    page.keyboard.press("3")
    expect(page.get_by_text("0% on 1 checked token")).to_be_visible()
    assert run.corrections.checks == {checked: "ADJ"}

    open_page(page, "Tagger")
    page.get_by_label("Type or paste text").fill("the zorble barks")
    button(page, "Tag").click()
    page.locator(".posmi-tagged", has_text="zorble").click()
    button(page, "ADV").click()
    expect(page.locator(".posmi-tagged", has_text="zorble")).to_have_text("zorbleADV 100%")
    assert posmi.tag(run, "the zorble barks")[0][1] == ("zorble", "ADV")

    open_page(page, "Word")
    token = page.locator("td.before [data-token]").first
    position = int(token.get_attribute("data-token"))
    token.click()
    button(page, "DET").click()
    until(lambda: answers().get(position) == "DET")
    (bar := page.locator(".st-key-last-correction")).get_by_text("Answered “DET”").wait_for()
    bar.get_by_text("Undo", exact=True).first.click()
    until(lambda: position not in answers())
