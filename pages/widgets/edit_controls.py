"""The controls that correct a run. They act in callbacks, so the page is drawn after the change."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import display, selection
from pages.widgets.frame import friendly_errors
from pages.widgets.markup import plain
from posmi_core.errors import PosmiError, explain
from posmi_core.job_pool import JOBS, Job
from posmi_core.store.creation import new_run
from posmi_core.store.derived import words_of
from posmi_core.store.editing import editing, undo
from posmi_core.store.refitting import refit
from posmi_core.store.run import Run
from posmi_core.teaching.editor import Editor

NEW = -1


def _attempt(work: Callable[[], str]) -> None:
    try:
        st.session_state["edit-done"] = work()
    except (PosmiError, OSError) as error:
        st.session_state["edit-problem"] = explain(error)


def change(run: Run, steps: Callable[[Editor], object]) -> None:
    def work() -> str:
        with editing(run) as editor:
            steps(editor)
        return "; ".join(editor.summary)

    _attempt(work)


def outcome(run: Run) -> None:
    """What came of the last change. An error floats too, since the control may be far down."""
    if done := st.session_state.pop("edit-done", None):
        st.toast(plain(done), icon=":material/check:")
    if problem := st.session_state.pop("edit-problem", None):
        st.toast(plain(problem), icon=":material/error:", duration="long")
    if (waiting := st.session_state.get("refitting")) and waiting[0] == run:
        _await_refit(*waiting[1:])


def cluster_choices(run: Run) -> dict[int, str]:
    """Each cluster's number, name and commonest words."""
    corrections, words = run.corrections, words_of(run)
    examples = words.groupby("cluster").head(3).groupby("cluster")["word"].agg(" ".join)
    return {
        c: f"{corrections.title(c)} · {examples.get(c, 'empty')[:40]}" for c in corrections.clusters
    }


def move_words(run: Run, words: Sequence[str], key: str) -> None:
    """Move or pin some words to a cluster, which may be a new one."""
    choices = cluster_choices(run) | {NEW: "A new cluster"}

    def act(pinned: bool) -> None:
        if (target := st.session_state[f"target-{key}"]) is not None:
            change(
                run,
                lambda editor: editor.move(
                    words, editor.add() if target == NEW else target, pinned
                ),
            )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        what = "this word" if len(words) == 1 else f"these {len(words):,} words"
        target = st.selectbox(
            f"Put {what} in",
            list(choices),
            None,
            lambda cluster: choices.get(cluster, str(cluster)),
            key=f"target-{key}",
            placeholder="Choose a cluster",
            width=320,
        )
        for label, help in (
            ("Pin", "Every token goes there, and a refit must keep it there."),
            ("Move", "Every token goes there. A refit learns from that, but may think otherwise."),
        ):
            st.button(
                label, f"{label}-{key}", help, act, (label == "Pin",), disabled=target is None
            )
        undo_button(run, key)


def undo_button(run: Run, key: str) -> None:
    last = next(reversed(run.edits.entries), None)
    st.button(
        "Undo",
        f"undo-{key}",
        plain(last.summary) if last else "There is nothing to undo.",
        _attempt,
        (lambda: "Undone: " + undo(run, last.id if last else None),),
        icon=":material/undo:",
        disabled=last is None,
    )


def history(run: Run) -> None:
    undo_button(run, "top")
    entries = run.edits.entries
    with st.popover(f"Edits ({len(entries)})", icon=":material/history:"):
        st.caption("Edits are stored as you make them. The trained model itself never changes.")
        rows = [{"when": entry.made, "edit": entry.summary} for entry in reversed(entries)]
        if rows:
            config = {
                "when": st.column_config.DatetimeColumn("When", format="distance"),
                "edit": "Edit",
            }
            display.table(pd.DataFrame(rows), "edits", config=config)


def refit_button(run: Run) -> None:
    def work(new: Run, job: Job) -> None:
        job.end_if_stopping()
        refit(run, into=new)

    def start() -> None:
        new = new_run(run.layout)
        job = JOBS.submit(run.job_key(f"refit-{new.id}"), partial(work, new), "Refit")
        st.session_state["refitting"] = run, new, job

    help = "Makes a new run in which similar words follow those that you have moved or pinned."
    busy = st.session_state.get("refitting", (None,))[0] == run
    st.button(
        "Refit", None, help, start, type="primary", icon=":material/model_training:", disabled=busy
    )


@st.fragment(run_every=0.5)
def _await_refit(new: Run, job: Job) -> None:
    if job.active:
        doing = (
            "waits for a free worker"
            if job.state == "queued"
            else "is learning from the corrections"
        )
        st.info(f"The refit {doing}.", icon=":material/hourglass_top:")
        return
    st.session_state.pop("refitting", None)
    with friendly_errors():
        if job.error:
            st.session_state["edit-problem"] = job.error
        elif new.folder.exists():
            st.session_state["edit-done"] = f"This is the new run, {new.name}."
            selection.choose("run", new.id)
    st.rerun()
