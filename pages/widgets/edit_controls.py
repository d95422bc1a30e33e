"""The controls that correct a run, on whichever page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from pages.widgets import actions
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors
from pages.widgets.state import remembered, renew, widget_key
from pages.widgets.subjects import Subject
from posmi_core.api.editing import editing, take_back
from posmi_core.jobs.teaching import learn_soon
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.changes import describe_change
from posmi_core.teaching.editor import Editor

NEW = -1


@dataclass
class _LastEdit:
    """The last of a run's edits that this tab has shown or made. Undo takes back no other."""

    id: str | None = None


def change(run: Run, steps: Callable[[Editor], object]) -> str:
    """An action, which edits the run and says what it did. The run learns in the background."""
    with editing(run, learn=False) as editor:
        steps(editor)
    if editor.edits:
        remembered(_LastEdit, run.id).id = run.edits.entries[-1].id
        learn_soon(run)
    return "; ".join(editor.summary)


def change_and_learn(run: Run, steps: Callable[[Editor], object]) -> str:
    """As `change`, but it waits for the run to learn, and also says what that did."""
    before = run.session
    if not (said := change(run, steps)):
        return ""
    return f"{said}. {describe_change(before, run.session)}"


def commonest_words(run: Run) -> dict[int, str]:
    """A few of each cluster that has any."""
    firsts = run.session.words.groupby("cluster").head(3)
    examples = firsts.groupby("cluster")["word"].agg(" ".join)
    return dict(zip(examples.index.tolist(), examples.tolist(), strict=True))


def cluster_choices(run: Run) -> dict[int, str]:
    """Each cluster's number, name and commonest words."""
    corrections, examples = run.corrections, commonest_words(run)
    return {
        c: f"{corrections.title(c)} · {examples.get(c, 'empty')[:40]}"
        for c in run.clusters_in_use()
    }


def move_words(run: Run, words: Sequence[str], key: str, typed: bool = False) -> None:
    """Move or pin some words to a cluster, which may be a new one.

    typed: whether the words come from a field, which a press on a button may just have changed.
    """
    choices, field = cluster_choices(run) | {NEW: "A new cluster"}, f"target-{key}-{run.id}"

    def move(pinned: bool) -> str:
        if target is None:
            raise PosmiError("Choose a cluster first.")
        if target == NEW:
            renew(field)  # or the next press would make yet another
        return change(run, partial(put, target, pinned))

    def put(cluster: int, pinned: bool, editor: Editor) -> None:
        editor.tag_words(words, editor.add() if cluster == NEW else cluster, pinned)

    with friendly_errors(), st.container(horizontal=True, vertical_alignment="bottom"):
        what = "this word" if len(words) == 1 else f"these {len(words):,} words"
        target: int | None = st.selectbox(
            f"Put {what} in",
            list(choices),
            None,
            lambda cluster: choices.get(cluster, str(cluster)),
            key=widget_key(field),
            placeholder="Choose a cluster",
            width=320,
        )
        control, seen = (actions.submit, "") if typed else (actions.button, hash(tuple(words)))
        for label, help in (
            (
                "Pin",
                "Every token goes there, and the model learns from that: similar words follow.",
            ),
            ("Move", "Every token goes there, and nothing else changes."),
        ):
            name, action = f"{label}-{key}-{seen}", partial(move, label == "Pin")
            control(label, name, action, Subject.of(run), help=help, disabled=target is None)
        undo_button(run, key)


def undo_button(
    run: Run, key: str, before: actions.Action | None = None, shortcut: str | None = None
) -> None:
    """before: stores any edit that is typed but outstanding, which is then the one to undo."""
    last, known = next(reversed(run.edits.entries), None), remembered(_LastEdit, run.id)
    known.id = last.id if last else None

    def undo() -> str:
        if before:
            before()
        summary = take_back(run, known.id, learn=False)
        learn_soon(run)
        return f"Undone: {summary}"

    actions.button(
        "Undo",
        f"undo-{key}",
        undo,
        Subject.of(run),
        help=plain(last.summary) if last else "There is nothing to undo.",
        icon=":material/undo:",
        disabled=last is None,
        shortcut=shortcut,
    )
