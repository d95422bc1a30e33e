"""A run's line on the Train page: how it stands, and the button that fits."""

import html
from datetime import timedelta
from functools import partial

import streamlit as st

from pages.views.train.line_styles import LineStyle, legend
from pages.widgets import actions, selection, training
from pages.widgets.messages import show_error
from pages.widgets.navigation import go_to
from pages.widgets.subjects import Subject
from posmi_core.store.records import ACTIVE, RunState
from posmi_core.store.run import Run


def show_status(run: Run, style: LineStyle) -> None:
    state, done = run.state, run.progress.fraction
    row = st.container(horizontal=True, vertical_alignment="center")
    row.html(
        f'<div class="posmi-run">{legend(run, style)} '
        f'<span class="posmi-quiet">· {html.escape(_status_line(run, state))}</span>'
        '<div class="posmi-bar">'
        f'<div style="width:{done:.1%};background:{style.colour}"></div></div></div>'
    )
    with row:
        button = partial(actions.button, about=Subject.of(run), width=100)
        if state in ACTIVE:
            button("Stop", "stop", run.stop, help="Keeps the model.")
        elif state != "finished":
            button("Continue", "continue", partial(training.resume, run))
        else:
            button("Explore", "explore", partial(_explore, run))
    if state == "failed":
        show_error(run.record.error)


def _explore(run: Run) -> None:
    selection.choose("run", run.id)
    go_to("confusion" if run.corpus.gold else "lexicon")


def _status_line(run: Run, state: RunState) -> str:
    progress, record = run.progress, run.record
    facts: list[str] = ["queued, until a worker is free" if state == "queued" else state]
    if state == "finished":
        facts = [f"finished after {record.seconds:,.0f} s of training on {record.device}"]
    elif progress.steps:
        facts.append(progress.stage)
    if state in ("running", "finished") and progress.tokens_per_second:
        facts.append(f"{progress.tokens_per_second:,.0f} tokens/s")
    if state == "running" and progress.seconds_left is not None:
        facts.append(f"{timedelta(seconds=round(progress.seconds_left))} left")
    if scores := progress.scores if state == "running" else run.listed_scores:
        if state not in ("running", "finished"):
            facts.append(f"scored at step {record.step:,}")
        if "accuracy" in scores:
            facts.append(f"plain accuracy {scores['accuracy']:.1f}%")
        facts.append(
            f"many-to-one {scores['many_to_one']:.1f}%, V-measure {scores['v_measure']:.1f}%"
        )
    return " · ".join(facts)
