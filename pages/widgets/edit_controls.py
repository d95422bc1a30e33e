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
from posmi_core.errors import PosmiError
from posmi_core.store.derived import words_of
from posmi_core.store.editing import editing, undo
from posmi_core.store.run import Run
from posmi_core.teaching.editor import Editor

NEW = -1


@dataclass
class _LastEdit:
    """The last of a run's edits that this tab has shown or made. Undo takes back no other."""

    id: str | None = None


def change(run: Run, steps: Callable[[Editor], object]) -> str:
    """An action, which edits the run and says what it did."""
    with editing(run) as editor:
        steps(editor)
    if editor.edits:
        remembered(_LastEdit, run.id).id = run.edits.entries[-1].id
    return "; ".join(editor.summary)


def cluster_choices(run: Run) -> dict[int, str]:
    """Each cluster's number, name and commonest words."""
    corrections, words = run.corrections, words_of(run)
    examples = words.groupby("cluster").head(3).groupby("cluster")["word"].agg(" ".join)
    return {
        c: f"{corrections.title(c)} · {examples.get(c, 'empty')[:40]}" for c in corrections.clusters
    }


def move_words(run: Run, words: Sequence[str], key: str, typed: bool = False) -> None:
    """Move or pin some words to a cluster, which may be a new one.

    typed: whether the words come from a field, which a press on a button may just have changed.
    """
    choices, field = cluster_choices(run) | {NEW: "A new cluster"}, f"target-{key}-{run.id}"

    def move(pinned: bool) -> str:
        if target is None:
            raise PosmiError("Choose a cluster first.")
        if target != NEW:
            return change(run, partial(Editor.move, words=words, reference=target, pinned=pinned))
        renew(field)  # or the next press would make yet another
        return change(run, lambda editor: editor.move(words, editor.add(), pinned))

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
            ("Pin", "Every token goes there, and a refit must keep it there."),
            ("Move", "Every token goes there. A refit learns from that, but may think otherwise."),
        ):
            name, action = f"{label}-{key}-{seen}", partial(move, label == "Pin")
            control(label, name, action, Subject.of(run), help=help, disabled=target is None)
        undo_button(run, key)


def undo_button(run: Run, key: str, before: actions.Action | None = None) -> None:
    """before: stores any edit that is typed but outstanding, which is then the one to undo."""
    last, known = next(reversed(run.edits.entries), None), remembered(_LastEdit, run.id)
    known.id = last.id if last else None

    def take_back() -> str:
        if before:
            before()
        return "Undone: " + undo(run, known.id)

    actions.button(
        "Undo",
        f"undo-{key}",
        take_back,
        Subject.of(run),
        help=plain(last.summary) if last else "There is nothing to undo.",
        icon=":material/undo:",
        disabled=last is None,
    )
