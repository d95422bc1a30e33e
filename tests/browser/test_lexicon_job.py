"""A linguist's way from raw text to a tagger."""

import posmi_core as posmi
from tests.browser.driver import button, open_page, serving, settle, type_into
from tests.browser.hands import choose, download, expect
from tests.helpers import until


def tag(page, text):
    page.get_by_label("Type or paste text").fill(text)
    button(page, "Tag").click()
    expect(page.locator(".posmi-tagged")).to_have_count(len(text.split()))
    return page.locator(".posmi-tagged")


def test_from_raw_text_to_a_tagger_that_outlives_the_server(server, page, workspace, tmp_path):
    text = posmi.demo_corpus(400).text
    raw = " ".join(" ".join(text.spell(*span)).replace(" .", ".") for span in text.spans())
    with serving(workspace.layout.root) as first_server:
        page.goto(first_server.url)
        page.get_by_role("tab", name="Paste").click()
        page.get_by_label("Paste text in any script").fill(raw)
        button(page, "Read it").click()
        expect(page.get_by_text("too small to learn much from")).to_be_visible()
        button(page, "Train on this corpus").click()
        button(page, "Train").click()
        button(page, "Explore").click()

        expect(page.get_by_label("Name of cluster 16")).to_be_visible()
        second = page.context.new_page()
        second.goto(page.url)
        expect(second.get_by_label("Name of cluster 16")).to_be_visible()
        type_into(page, "Name of cluster 0", "<b>N$")
        until(lambda: workspace.runs()[0].corrections.names)
        type_into(second, "Name of cluster 1", "V")
        expect(second.get_by_label("Name of cluster 0")).to_have_value("<b>N$")
        second.close()

        open_page(page, "Word")
        type_into(page, "Word", "zorble")
        choose(page, "Tag this word as", "1 V")
        button(page, "Tag").click()
        expect(page.get_by_text("· tagged by you")).to_be_visible()

        open_page(page, "Lexicon")
        page.get_by_text("Take it away", exact=True).click()
        assert ",0,<b>N$," in download(page, r"Lexicon \(CSV\)").decode()
        (tmp_path / "run.posmi").write_bytes(download(page, "The whole run"))
        open_page(page, "Tagger")
        tokens = tag(page, "the zorble")
        expect(tokens.nth(1)).to_have_text("zorbleV 100%")
        expect(page.locator(".posmi-unseen")).to_have_count(1)
        assert download(page, "TSV").decode().endswith("zorble\tV\n\n")
        tokens = tag(page, "هذا كتاب جديد")
        assert tokens.first.bounding_box()["x"] > tokens.last.bounding_box()["x"]
        query = page.url.partition("?")[2]

        open_page(page, "Train")
        page.get_by_text("More settings").click()
        type_into(page, "Iterations", "100000000")
        button(page, "Train").click()
        until(lambda: (runs := workspace.runs())[1:] and runs[0].has_model)
    assert "Traceback" not in first_server.log.read_text()
    endless, first = workspace.runs()  # ending the server has kept what was training
    assert endless.state == "stopped" and endless.record.step == endless.metrics()[-1]["step"]

    page.goto(f"{server.url}/lexicon?{query}")
    expect(page.get_by_label("Name of cluster 0")).to_have_value("<b>N$")
    expect(page.get_by_label("Name of cluster 1", exact=True)).to_have_value("V")
    assert first.corrections.pins == {"zorble"}
    expect(page.get_by_text("Edits (3)")).to_be_visible()
    open_page(page, "Corpus")
    page.get_by_text("Import a run").click()
    page.get_by_test_id("stPopoverBody").locator("input").set_input_files(tmp_path / "run.posmi")
    expect(page.get_by_label("Name of cluster 0")).to_have_value("<b>N$")
    assert workspace.run(page.url.partition("run=")[2][:8]).record.imported


def test_names_that_are_typed_without_waiting_are_all_kept(page, server, workspace):
    run = posmi.train(posmi.demo_corpus(200), "brown", clusters=12, workspace=workspace)
    page.goto(f"{server.url}/lexicon?run={run.id}")
    fields = [page.get_by_label(f"Name of cluster {c}", exact=True) for c in range(12)]
    fields[-1].wait_for()
    settle(page)
    fields[0].fill("N0")
    fields[1].focus()
    page.keyboard.type("N")
    expect(page.get_by_text("This run is edited")).to_be_visible()  # which moves every field down
    settle(page)
    page.keyboard.type("1")
    for cluster, field in list(enumerate(fields))[2:]:
        field.focus()
        page.keyboard.type(f"N{cluster}")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Edits (12)")).to_be_visible()
    names = tuple(f"N{cluster}" for cluster in range(12))
    assert tuple(run.corrections.names) == tuple(field.input_value() for field in fields) == names
