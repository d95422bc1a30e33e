"""Runs as they train: their state, their curves and their clusters."""

import html
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache, partial

import numpy as np
import streamlit as st

from pages.widgets import actions, display, selection
from pages.widgets.frame import View, polling
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors
from pages.widgets.navigation import go_to
from pages.widgets.subjects import Subject
from posmi_core.analysis.words import commonest_words
from posmi_core.figures.curves import AXES, CURVES, curve_figure
from posmi_core.figures.markup import cluster_chip, dot, isolated
from posmi_core.figures.style import colour_of
from posmi_core.jobs.training import continue_run
from posmi_core.model.marks import EDITED
from posmi_core.queries import distinct_names, history, references
from posmi_core.store.records import ACTIVE, RunState
from posmi_core.store.run import Revision, Run

MOST_SHOWN = 4
MOST_CLUSTERS = 100
REFRESH_SECONDS = 1
MOST_ACROSS = 4
REFERENCES_HELP = (
    " A dotted line for so many tagged sentences is the plain accuracy of an HMM that is counted "
    "from their gold tags, on the rest of the corpus: what that much tagging by hand would give."
)
NEED_GOLD = ("many_to_one", "v_measure")


def _states(runs: list[Run]) -> dict[str, bool]:
    return {run.id: run.state in ACTIVE for run in runs}


def show_live(view: View) -> None:
    """Refreshes by itself while anything trains, and reloads the page when that changes."""
    states = _states(view.runs)
    st.fragment(_watch, run_every=polling(any(states.values())))(view, states)
    if not view.runs:
        st.info("Press Train, and the curves will appear here.", icon=":material/info:")
        return
    by_id = {run.id: run for run in reversed(view.runs)}
    names = dict(zip(by_id, distinct_names(list(by_id.values())), strict=True))
    own = [id for id, run in by_id.items() if not run.record.grid] or list(by_id)
    linked = [id for id in st.query_params.get("overlay", "").split(",") if id in by_id]
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    chosen = left.multiselect(
        "Runs to overlay",
        list(by_id),
        linked or [id for id in by_id if states[id] or id in own[-MOST_SHOWN:]],
        format_func=names.__getitem__,
        key=f"overlay-{names}",  # the browser knows an option by its name
    )
    axis = right.segmented_control(
        "Plot against",
        list(AXES),
        default="step",
        required=True,
        format_func=str.capitalize,
        key="axis",
        persist_state="session",
    )
    colours = {
        run: colour_of(place) for place, run in enumerate(by_id.values()) if run.id in chosen
    }
    if colours:
        live = any(states[run.id] for run in colours)
        st.fragment(_runs_now, run_every=REFRESH_SECONDS if live else None)(colours, axis, live)


def _watch(view: View, states: dict[str, bool]) -> None:
    with friendly_errors():
        if _states(view.workspace.runs(view.digest)) != states:
            st.rerun()


def _runs_now(colours: dict[Run, str], axis: str, was_live: bool) -> None:
    with friendly_errors():
        colours = {run: colour for run, colour in colours.items() if run.folder.exists()}
        if was_live and not any(_states(list(colours)).values()):
            st.rerun()  # now, and not under the user's click on a button that has just appeared
        for run, colour in colours.items():
            _status(run, colour)
        if colours:
            _curves(colours, axis)
            _clusters(colours)


def _status(run: Run, colour: str) -> None:
    state, progress, record = run.state, run.progress, run.record
    left, right = st.columns([7, 1], vertical_alignment="center")
    left.html(
        f'<div class="posmi-run">{dot(colour)}<b>{isolated(run.title, 150)}</b> '
        f'<span class="posmi-quiet">{html.escape(_news(run, state))}</span><div class="posmi-bar">'
        f'<div style="width:{progress.fraction:.1%};background:{colour}"></div></div></div>'
    )
    if state == "failed":
        left.error(plain(record.error), icon=":material/error:")
    with right:
        button = partial(actions.button, about=Subject.of(run), width="stretch")
        if state in ACTIVE:
            button("Stop", "stop", run.stop, help="Keeps the model.")
        elif state != "finished":
            button("Continue", "continue", partial(continue_run, run))
        else:
            button("Explore", "explore", partial(_explore, run))


def _explore(run: Run) -> None:
    selection.choose("run", run.id)
    go_to("confusion" if run.corpus.gold else "lexicon")


def _news(run: Run, state: RunState) -> str:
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
    if scores := progress.scores if state == "running" else run.scores:
        if state not in ("running", "finished"):
            facts.append(f"scored at step {record.step:,}")
        if "accuracy" in scores:
            facts.append(f"plain accuracy {scores['accuracy']:.1f}%")
        facts.append(
            f"many-to-one {scores['many_to_one']:.1f}%, V-measure {scores['v_measure']:.1f}%"
        )
    return " · ".join(facts)


def _curves(colours: dict[Run, str], axis: str) -> None:
    runs = list(colours)
    table, by_name = history(runs), dict(zip(distinct_names(runs), colours.values(), strict=True))
    has_gold = runs[0].corpus.gold is not None
    wanted = {name for run in runs for name in run.method.curves} | {"clusters_used"}
    wanted |= {*NEED_GOLD, *{"accuracy"}.intersection(table)} if has_gold else set()
    measures = [name for name in CURVES if name in wanted]
    across = min(MOST_ACROSS, len(measures) // 2 + 1)
    cells = [cell for _ in range(len(measures) // across + 1) for cell in st.columns(across)]
    judged = "accuracy" if "accuracy" in wanted else "many_to_one"
    for cell, measure in zip(cells, measures, strict=False):
        levels = _references(runs) if measure == judged else {}
        with cell, st.container(gap="xxsmall"):
            help = CURVES[measure].help + REFERENCES_HELP * bool(levels)
            st.markdown(f"**{CURVES[measure].title}**", help=help)
            display.chart(curve_figure(table, measure, axis, by_name, 190, levels), measure)
    with cells[len(measures)]:
        if not has_gold:
            st.caption("With gold tags, accuracy and V-measure would be plotted too.")
        display.download(table, "training", label="All curves as CSV")


def _references(runs: list[Run]) -> dict[str, float]:
    """The supervised ones are worked out only while nothing trains, lest they hold up a curve."""
    with_dictionary = [run for run in runs if run.record.dictionary]
    alike = len({run.record.dictionary for run in with_dictionary}) == 1
    levels = references((with_dictionary or runs)[0], wait=not any(_states(runs).values()))
    return {name: level for name, level in levels.items() if alike or name != "random choice"}


@lru_cache(maxsize=MOST_SHOWN)
def _edited(revision: Revision) -> tuple[Sequence[int], Sequence[Sequence[str]]]:
    run = revision.run
    labels, size = run.labels(), len(run.cluster_names)
    return np.bincount(labels, minlength=size).tolist(), commonest_words(
        run.corpus.text, labels, size
    )


def _clusters(colours: dict[Run, str]) -> None:
    st.subheader("Each cluster's commonest words", anchor=False)
    cells = [cell for _ in range(0, len(colours), 2) for cell in st.columns(min(2, len(colours)))]
    for cell, (run, colour) in zip(cells, colours.items(), strict=False):
        progress, corrections, rows = run.progress, run.corrections, []
        sizes, top_words = (
            _edited(run.revision)
            if EDITED in run.marks
            else (progress.cluster_tokens, progress.top_words)
        )
        for cluster, words in enumerate(top_words[:MOST_CLUSTERS]):
            if cluster in corrections.merged:
                continue
            links = " ".join(
                f'<a href="{html.escape(selection.word_url(run, word))}">{isolated(word, 20)}</a>'
                for word in words[:8]
            )
            notes = "".join(
                f'<td class="tight"><span class="posmi-quiet">{isolated(heading)}</span> '
                f"<b>{isolated(''.join(column[cluster : cluster + 1]), 24)}</b></td>"
                for heading, column in progress.notes.items()
            )
            rows.append(
                f'<tr><td class="tight">{cluster_chip(cluster, corrections.names)}</td>'
                f'<td class="tight posmi-quiet">{sizes[cluster] / sum(sizes):.0%}</td>'
                f"{notes}<td>{links or '–'}</td></tr>"
            )
        cell.html(
            f'{dot(colour)}<b>{isolated(run.title, 150)}</b><div class="posmi-scroll">'
            f'<table class="posmi-table posmi-clusters">{"".join(rows)}</table></div>'
        )
