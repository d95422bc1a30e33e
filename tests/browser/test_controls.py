"""A control acts once, on what the user saw, whatever another tab or a job does meanwhile."""

import posmi_core as posmi
from tests.browser.driver import button, open_page, settle, toggle_methods, type_into
from tests.browser.hands import choose, expect
from tests.helpers import as_tsv, until


def test_a_corpus_that_another_tab_has_deleted_stays_deleted_until_restored(
    server, page, workspace, run
):
    page.goto(f"{server.url}/corpus")
    page.get_by_role("tab", name="Paste").click()
    page.get_by_label("Paste text in any script").fill("Hidden text.")
    page.get_by_role("tab", name="Upload").click()
    expect(page.get_by_role("heading", name="Pasted text")).to_be_visible()
    text = as_tsv(posmi.demo_corpus(40)).encode()
    upload = {"name": "A.tsv", "mimeType": "text/plain", "buffer": text}
    page.locator("input[type=file]").first.set_input_files(upload)
    expect(page.get_by_role("heading", name="A", exact=True)).to_be_visible()
    assert workspace.corpora()[0].tokens == len(posmi.demo_corpus(40).text)
    digest, other = workspace.corpora()[0].digest, page.context.new_page()
    other.goto(f"{server.url}/train?corpus={digest}")
    button(other, "Train").wait_for()
    settle(other)

    page.bring_to_front()  # a tab at the back is slow to answer
    button(page, "Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("Delete the corpus “A”")
    button(page, "Move to the trash").dblclick()
    expect(page.get_by_text("“A” is in the trash")).to_be_visible()
    other.bring_to_front()
    button(other, "Train").click()
    expect(other.get_by_text("The corpus “A” has been deleted")).to_be_visible()
    assert len(workspace.corpora()) == 2 and workspace.runs() == [run]

    workspace.restore("A")
    open_page(other, "Corpus")
    expect(other.get_by_role("heading", name="A", exact=True)).to_be_visible()
    settle(other)
    workspace.delete_corpus(digest)
    button(other, "Delete").click()
    expect(other.get_by_role("dialog")).to_contain_text("“A” is already gone")
    expect(button(other, "Move to the trash")).to_have_count(0)
    assert len(workspace.corpora()) == 2 and workspace.runs() == [run]
    other.get_by_role("dialog").get_by_label("Close").click()
    button(other, "Trash").click()
    button(other, "Restore").click()
    expect(other.get_by_text("“A” is back")).to_be_visible()


def test_a_dialog_outlasts_the_end_of_a_run_and_back_restores_a_choice(
    server, page, workspace, run
):
    page.goto(f"{server.url}/train?run={run.id}")
    toggle_methods(page, "Consensus", "HMM")
    page.get_by_text("More settings").click()
    iterations = page.get_by_label("Iterations", exact=True)
    expect(iterations).to_have_value("")  # the HMM's, and no longer the consensus's
    settle(page)
    iterations.fill("100000000")
    button(page, "Train").dblclick()
    button(page, "Stop").wait_for()
    new, _ = workspace.runs()
    assert new.settings.iterations == 10**8
    expect(page.get_by_role("combobox", name="Chosen run")).to_have_value(new.title)
    settle(page)  # or Rename is still the older run's
    button(page, "Rename").click()
    page.get_by_label("Name", exact=True).fill("Half")
    until(lambda: new.has_model)
    new.stop(wait=True)
    expect(page.locator(".posmi-run", has_text="stopped")).to_have_count(1)
    settle(page)
    page.keyboard.type(" typed\n")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert new.name == "Half typed"

    button(page, "Continue").dblclick(delay=150)
    expect(page.locator(".posmi-run", has_text="running")).to_have_count(1)
    assert page.get_by_test_id("stToast").count() == 0
    button(page, "Delete").click()
    button(page, "Move to the trash").click()
    page.wait_for_url(f"**run={run.id}*")
    assert workspace.runs() == [run]

    open_page(page, "Word")
    for word in ("dog", "river"):
        type_into(page, "Word", word)
        expect(page.locator(".posmi-headword")).to_have_text(word)
    page.go_back()
    expect(page.locator(".posmi-headword")).to_have_text("dog")


def test_each_correction_is_of_what_was_on_the_screen(server, page, run):
    def edits(count):
        expect(page.get_by_text(f"Edits ({count})")).to_be_visible()
        settle(page)

    page.goto(f"{server.url}/lexicon")
    button(page, "Change").nth(1).click()
    choose(page, "Merge it into", "0 ·")
    edits(1)
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    button(page, "Change").first.click()
    button(page, "Split it in two").dblclick()
    edits(2)
    page.get_by_label("Name of cluster 0").fill("Typed")
    button(page, "Undo").click()
    expect(page.get_by_text("Undone: Named 0")).to_be_visible()
    edits(2)
    expect(page.get_by_label("Name of cluster 0")).to_have_value("")

    open_page(page, "Word")
    choose(page, "Tag this word as", "2 ·")
    page.get_by_label("Word", exact=True).fill("zorble")
    button(page, "Tag").click()
    expect(page.get_by_text("· tagged by you")).to_be_visible()
    assert run.corrections.pins == {"zorble"}
