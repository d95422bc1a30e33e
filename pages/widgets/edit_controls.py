"""The controls that correct a run, on whichever page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
from posmi_core.teaching.editor import Cluster, Editor

NEW = -1


@dataclass
class _ShownRevision:
    """What this tab has last shown of a run."""

    edit: str | None = None  # the id of its last step. Undo takes back no other
    step: int | None = None  # of its training. The clusters of another step are other clusters


def last_step_id(run: Run) -> str | None:
    return run.edits.entries[-1].id if run.edits.entries else None


def note_clusters_shown(run: Run) -> None:
    """For a page with controls that edit the run. They then act on these clusters or not at all."""
    remembered(_ShownRevision, run.id).step = run.revision.step


def change(run: Run, steps: Callable[[Editor], object]) -> str:
    """An action, which edits the run and says what it did. The run learns in the background."""
    seen = remembered(_ShownRevision, run.id)
    with editing(run, learn=False) as editor:
        if seen.step not in (None, run.revision.step):
            raise PosmiError("The run has trained on, so its clusters have changed. Look again.")
        steps(editor)
    if editor.edits:
        seen.edit = last_step_id(run)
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


def tag_words(run: Run, words: Sequence[str], key: str, typed: bool = False) -> None:
    """Draw the control that gives some words a tag or a cluster, either of which may be new.

    typed: whether the words come from a field, which a press on a button may just have changed.
    """
    choices = dict[Cluster, str]([*cluster_choices(run).items(), (NEW, "A new cluster")])
    field = f"target-{key}-{run.id}"

    def tag() -> str:
        if (chosen := target) is None:
            raise PosmiError("Choose a tag first.")
        if chosen == NEW or chosen not in choices:
            renew(field)  # since the list is about to have it
        if isinstance(chosen, str):  # the start of a listed cluster, such as "1 V", is no new tag
            listed = (c for c, title in choices.items() if title.startswith(f"{chosen} "))
            chosen = next(listed, chosen) if chosen[:1].isdigit() else chosen
        return change_and_learn(
            run, lambda editor: editor.tag_words(words, editor.add() if chosen == NEW else chosen)
        )

    with friendly_errors(), st.container(horizontal=True, vertical_alignment="bottom"):
        target: Cluster | None = st.selectbox(
            f"Tag {'this word' if len(words) == 1 else f'these {len(words):,} words'} as",
            list(choices),
            None,
            lambda cluster: choices.get(cluster, str(cluster)),
            key=widget_key(field),
            placeholder="Choose, or type a new tag",
            accept_new_options=True,
            width=320,
        )
        control, seen = (actions.submit, "") if typed else (actions.button, hash(tuple(words)))
        help = "Every token gets this tag, and the model learns from that: similar words follow."
        control(
            "Tag", f"tag-{key}-{seen}", tag, Subject.of(run), help=help, disabled=target is None
        )
        undo_button(run, key)


def undo_button(
    run: Run,
    key: str,
    before: actions.Action | None = None,
    shortcut: str | None = None,
    unstored: tuple[str, actions.Action] = ("", str),
) -> None:
    """before: stores any edit that is typed but outstanding, which is then the one to undo.

    unstored: a later act that the log lacks, if any; and what takes that back and says so.
    """
    last, known = next(reversed(run.edits.entries), None), remembered(_ShownRevision, run.id)
    known.edit = last_step_id(run)
    note_clusters_shown(run)
    about, take_back_unstored = unstored[0] or (last.summary if last else ""), unstored[1]

    def undo() -> object:
        if said := take_back_unstored():
            return said
        if before:
            before()
        summary = take_back(run, known.edit, learn=False)
        learn_soon(run)
        return f"Undone: {summary}"

    actions.button(
        "Undo",
        f"undo-{key}",
        undo,
        Subject.of(run),
        help=plain(about) or "There is nothing to undo.",
        icon=":material/undo:",
        disabled=not (about or last),
        shortcut=shortcut,
    )
