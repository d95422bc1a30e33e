"""Watching a run, and replaying it."""

import posmi_core as posmi
from posmi_core.store.frames import read_frames
from posmi_core.store.records import METRICS, append_metrics
from tests.browser.driver import curve_points, settle
from tests.browser.hands import expect
from tests.helpers import QUICK


def test_a_replay_follows_the_keys_and_a_zoom_outlasts_refreshes(server, page, corpus):
    run = posmi.train(corpus, progress=False, **QUICK)
    page.goto(f"{server.url}/train")
    page.locator(".posmi-curve .trace").first.wait_for(state="attached")
    page.get_by_role("slider").press("Home")
    page.keyboard.press("ArrowRight")
    frame = read_frames(run.folder)[1]
    words = [" ".join(commonest[:8]) or "–" for commonest in frame.top_words]
    expect(page.locator(".posmi-replayed td:last-child")).to_have_text(words)
    (accuracy,) = (row["many_to_one"] for row in run.metrics() if row["step"] == frame.step)
    expect(page.locator("[data-measure=many_to_one] output")).to_have_text(f"{accuracy:.3g}")
    page.keyboard.press("End")
    expect(page.locator(".posmi-clusters")).to_be_visible()

    (plot := page.locator(".posmi-plot").first).drag_to(
        plot, source_position={"x": 60, "y": 90}, target_position={"x": 200, "y": 90}
    )
    (zoomed,) = curve_points(page)
    append_metrics(run.folder / METRICS, run.metrics()[-1] | {"member_objective": 7})
    page.get_by_text("How many clusters?").click()  # which draws the page again
    page.get_by_label("Numbers to try").wait_for()
    settle(page)
    assert curve_points(page) == [zoomed]
    plot.hover()  # a cursor that was placed while zoomed must not outlast the zoom
    expect(page.locator("[data-measure=member_objective] output")).not_to_have_text("7")
    zoom_out = page.get_by_role("button", name="Zoom out").first
    assert zoom_out.evaluate("b => (b.click(), b.closest('.posmi-curves').curves.cursor)") is None
    page.mouse.move(0, 0)
    expect(page.locator("[data-measure=member_objective] output")).to_have_text("7")
    assert curve_points(page)[0] > zoomed + 1
