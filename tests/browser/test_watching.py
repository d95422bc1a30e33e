"""Watching a run, and replaying it."""

import posmi_core as posmi
from benchmarks.browser import curve_points
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from posmi_core.store.frames import read_frames
from tests.browser.hands import expect
from tests.support import QUICK, until


def test_a_replay_follows_the_keys_and_a_zoom_outlasts_refreshes(server, page, workspace, corpus):
    run = posmi.train(corpus, progress=False, **QUICK)
    page.goto(f"{server.url}/train")
    page.locator(".posmi-curve .trace").first.wait_for(state="attached")
    page.get_by_role("slider").press("Home")
    page.keyboard.press("ArrowRight")
    frame = read_frames(run.folder)[1]
    words = [" ".join(own[:8]) or "–" for own in frame.top_words]
    expect(page.locator(".posmi-replayed td:last-child")).to_have_text(words)
    (accuracy,) = (row["many_to_one"] for row in run.metrics() if row["step"] == frame.step)
    expect(page.locator("[data-measure=many_to_one] output")).to_have_text(f"{accuracy:.3g}")
    page.keyboard.press("End")
    expect(page.locator(".posmi-clusters")).to_be_visible()

    live, _ = start_run(workspace, plan_run(corpus, "bayesian-hmm", {"iterations": 10**8}, "cpu"))
    page.goto(f"{server.url}/train?overlay={live.id}")
    until(lambda: max(curve_points(page), default=0) > 2)
    (plot := page.locator(".posmi-plot").first).drag_to(
        plot, source_position={"x": 60, "y": 90}, target_position={"x": 200, "y": 90}
    )
    news = page.locator(".posmi-run").inner_text()
    until(lambda: page.locator(".posmi-run").inner_text() != news)
    page.get_by_role("button", name="Zoom out").first.click()
    expect(page.get_by_role("button", name="Zoom out")).to_have_count(0)
