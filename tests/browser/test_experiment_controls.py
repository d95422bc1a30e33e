from posmi_core.experiments.designs import Design, draft_experiment
from tests.browser.driver import button, settle
from tests.browser.hands import expect


def test_the_second_click_of_a_double_one_neither_stops_nor_continues(
    server, page, workspace, corpus
):
    design = Design(methods=("bayesian-hmm",), seeds=1, settings={"iterations": 10**8})
    draft_experiment([corpus], design).store(workspace)
    page.goto(f"{server.url}/experiments")
    for pressed, next_one in (("Continue", "Stop"), ("Stop", "Continue")):
        button(page, pressed).click()
        button(page, next_one).dispatch_event("click", {"detail": 2})
        settle(page)
        expect(button(page, next_one)).to_be_visible()
    button(page, "Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"bayesian-hmm on {corpus.name}")
    button(page, "Move to the trash").dblclick()
    expect(page.get_by_text("Run an experiment, and its table")).to_be_visible()
    assert [entry.kind for entry in workspace.trash()] == ["experiment"] and not workspace.runs()
