"""Watching runs on the Train page."""

import html
import json
import re

import pandas as pd
import pytest

import posmi_core as posmi
from pages.views.train import two_objectives
from posmi_core.experiments.cluster_counts import plan_sweep
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from posmi_core.store.frames import FRAMES, read_frames
from posmi_core.store.recorder import set_fields
from tests.helpers import ENDLESS, QUICK, until
from tests.pages.visits import errors, keyed, labelled, press, shown, visit


def overlaid(app):
    return labelled(app.multiselect, "Runs to overlay").value


def drawn(app):
    return "".join(part.proto.body for part in app.get("html"))


@pytest.mark.slow
def test_an_older_run_can_be_continued_once_it_is_chosen(workspace, corpus):
    old, *others = (posmi.train(corpus, "kmeans", seed=s, progress=False) for s in range(5))
    set_fields(old, state="stopped")
    app = visit("train")
    assert overlaid(app) == [run.id for run in others]
    labelled(app.selectbox, "Chosen run").set_value(old.id).run()
    assert errors(press(app, "Continue")) == []
    until(lambda: old.state == "finished")
    assert old.id in overlaid(app.run())


@pytest.mark.slow
def test_under_a_link_a_new_run_can_be_stopped_and_stays_until_it_is_taken_out(workspace, run):
    app = visit("train", run=run.id, overlay=run.id)
    new, job = start_run(workspace, plan_run(run.corpus, "variational", ENDLESS, "cpu"))
    press(app.run(), "Stop")
    job.wait()
    assert overlaid(app.run()) == [run.id, new.id] and labelled(app.button, "Continue")
    labelled(app.multiselect, "Runs to overlay").set_value([run.id]).run()
    assert overlaid(app.run()) == [run.id]


@pytest.mark.slow
def test_one_button_trains_both_objectives_and_shows_them_alone(workspace, run):
    app = press(visit("train"), "Compare the paper's two objectives")
    pair = workspace.runs()[1::-1]
    assert tuple(own.record.method for own in pair) == ("variational", "generalized-brown")
    assert errors(app) == [] and overlaid(app) == [own.id for own in pair]
    assert "cross-entropies" in shown(app.info)[0]


def test_a_sweep_says_why_its_runs_failed_and_can_be_continued(workspace, corpus, monkeypatch):
    def fail(*arguments):
        raise posmi.PosmiError("No luck.")

    monkeypatch.setattr("posmi_core.jobs.training.snapshots", fail)
    workspace.add_corpus(corpus)
    (grid := plan_sweep(workspace, corpus, [2, 3], 2)).start()
    grid.wait()
    app = visit("train")
    app.session_state["count-sweep"] = True
    assert "consensus failed. No luck." in errors(app.run()) and keyed(app.button, "continue-grid")


def test_the_finding_follows_the_figures():
    def said(accuracies):
        latest = pd.DataFrame({"cross_entropy": [1.5, 9.0], "many_to_one": accuracies})
        return two_objectives.finding(latest, 10)

    assert "1.50 nats for Variational and 9.00 for" in said([60, 40]) and "2.30" in said([60, 40])
    assert "**Variational has the better clusters**: 60.0%" in said([60, 40])
    assert "**Generalized Brown has the better clusters**: 60.0%" in said([40, 60])
    assert "better clusters" not in said([50, 50]) + said([float("nan")] * 2)


@pytest.mark.slow
def test_the_replay_holds_the_stored_frames_and_a_run_does_without_them(corpus):
    run = posmi.train(corpus, progress=False, **QUICK)
    frames = read_frames(run.folder)
    data = json.loads(html.unescape(re.search('data-replay="([^"]+)"', drawn(visit("train")))[1]))
    curves = json.loads(visit("train").get("bidi_component")[0].proto.json)
    assert list(curves["measures"])[:3] == ["member_objective", "halves_agreement", "many_to_one"]
    assert [name for name, _, _ in curves["stages"]] == ["first member", "round 1", "2"]
    assert {frame["step"] for frame in data["frames"]} <= set(curves["runs"][0]["steps"])
    assert len(data["frames"]) == len(frames) - 1 > 20
    words = [data["words"][number][1] for number in data["frames"][7]["words"][2]]
    assert words == list(frames[7].top_words[2][:8])
    old = posmi.train(corpus, "kmeans", progress=False)
    (old.folder / FRAMES).write_bytes(b'\xff\n{"step": 1}\n')
    app = visit("train", run=old.id, overlay=old.id)
    assert errors(app) == [] and "data-replay=" not in drawn(app)
    assert f">{old.progress.top_words[0][0]}<" in drawn(app)
