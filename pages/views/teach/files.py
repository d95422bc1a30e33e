"""Answers that are given away from the app: on a sheet, in a file or to another run."""

from functools import partial
from typing import Any

import streamlit as st

from pages.views.teach.status import show_status
from pages.widgets import actions, display
from pages.widgets.fields import pick_one
from pages.widgets.file_inputs import ENCODINGS, as_upload, clear_uploader, lasting_uploader
from pages.widgets.messages import friendly_errors
from pages.widgets.navigation import link_to
from pages.widgets.subjects import Subject
from pages.widgets.tag_review import review_tags, teach_batch
from posmi_core.api.teaching import ask
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, counted
from posmi_core.teaching.sheets import write_sheet
from posmi_core.teaching.sources import SENTENCES, SHEET, read_answers
from posmi_core.teaching.tag_names import offered_tags

KINDS = {None: "Automatic", SHEET: "A filled sheet", SENTENCES: "Tagged sentences"}
ROWS = (10, 20, 50, 100, 200, 300, 500, 1_000, 2_000, 5_000, 10_000)
SHEET_HELP = (
    "Fill in the column **tag**, and put *always* under **scope** where that is so. NOUN/VERB "
    "means either. Rows may be sorted, or left blank."
)
CHECK_HELP = (
    "Fill in the column **tag**, from the top, and stop where you like. A row that you pass over, "
    "or mark with ?, widens the interval."
)
COLUMN_HELP = "A header, a number or a marker, if posmi does not find it."


def show_files(run: Run) -> None:
    place = st.container()
    review_tags(run, "teach")
    left, right = st.columns(2, gap="large")
    with left:
        _sheet(run)
        _other_runs(run)
        _own_tags(run)
    with right:
        _upload(run)
    with place:
        show_status(run)


def _take(run: Run, source: object) -> str:
    source = source.session if isinstance(source, Run) else source
    return teach_batch(run, "teach", read_answers(run.corpus, source))


def _sheet(run: Run) -> None:
    st.subheader("A sheet to take to a speaker", anchor=False)
    caption = st.empty()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        check = pick_one("With", ["Questions", "Spot check"], "sheet-kind") == "Spot check"
        # A list, since a download would miss a number that was typed without Enter.
        count = st.selectbox(
            "Rows", ROWS, ROWS.index(100), key="sheet-rows", width=140, persist_state="session"
        )
    caption.caption(CHECK_HELP if check else SHEET_HELP)

    def sheet(xlsx: bool) -> bytes:
        return write_sheet(ask(run, count, check=check), offered_tags(run.corrections), check, xlsx)

    with st.container(horizontal=True):
        for title, ending in (("Workbook", "xlsx"), ("CSV", "csv")):
            file = f"posmi-{'check' if check else 'questions'}.{ending}"
            display.download_button(title, partial(sheet, ending == "xlsx"), file, type="secondary")


def _upload(run: Run) -> None:
    st.subheader("Answers from a file", anchor=False)
    st.caption(
        "A filled sheet, a table of answers, or tagged sentences in any format that posmi reads."
    )
    file = next(iter(lasting_uploader("File", "answers-file", label_visibility="collapsed")), None)
    kept: dict[str, Any] = {"width": 190, "persist_state": "session"}
    with st.expander("How to read it"), st.container(horizontal=True):
        key = file.file_id if file else ""  # so that the next file starts afresh
        reading = {
            "kind": st.selectbox(
                "Kind", KINDS, 0, KINDS.__getitem__, f"kind-{key}", placeholder=KINDS[None], **kept
            ),
            "encoding": st.selectbox(
                "Encoding", ENCODINGS, key=f"encoding-{key}", accept_new_options=True, **kept
            ),
        }
        for name, label in (("word_column", "Word column"), ("tag_column", "Tag column")):
            reading[name] = (
                st.text_input(label, key=f"{name}-{key}", help=COLUMN_HELP, **kept) or None
            )
        check = st.checkbox(
            "Only measure with it",
            key=f"check-{key}",
            help="For tokens drawn at random. A sheet of checks says so.",
            persist_state="session",
        )

    def learn() -> str:
        if file is None:
            raise PosmiError("Choose a file first.")
        batch = read_answers(run.corpus, as_upload(file), check, **reading)
        return teach_batch(run, "teach", batch, partial(clear_uploader, "answers-file"))

    with friendly_errors():
        actions.submit(
            "Take its answers",
            "take-file",
            learn,
            Subject.of(run),
            doing="Reading",
            type="primary",
            disabled=file is None,
        )
    link_to("lexicon", "Check and teach a dictionary on the Lexicon page", "Your dictionary")


def _other_runs(run: Run) -> None:
    workspace = Workspace(run.layout.root)
    corpora = {stored.digest: stored.name for stored in workspace.corpora()}
    titles = {
        other.id: f"{other.name} · {corpora.get(about.corpus, '')} · {counted(count, 'answer')}"
        for other, about in workspace.records().items()
        if other != run and (count := _told(other))
    }
    if not titles:
        return
    st.subheader("Answers from another run", anchor=False)
    st.caption("Tokens are found again by their sentences, also in a larger corpus.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        id = st.selectbox(
            "Take them from",
            titles,
            format_func=lambda id: titles.get(id, id),
            key=f"carry-from-{run.id}",
            persist_state="session",
        )
        take = partial(_take, run, Run(run.layout, id))
        actions.button("Carry over", f"carry-{id}", take, Subject.of(run))


def _told(run: Run) -> int:
    """A damaged run has its own message, in the sidebar."""
    try:
        corrections = run.corrections
    except PosmiError:
        return 0
    return corrections.answer_count + len(corrections.checks) or len(corrections.tagged_words())


def _own_tags(run: Run) -> None:
    if (corpus := run.corpus).gold is None:
        return
    st.subheader("The corpus's own tags", anchor=False)
    st.caption(
        "They only score a run, unless you give them as answers. "
        "Scores leave out the tokens that were answered, so there will be none on this corpus."
    )
    actions.button("Learn from its tags", "own-tags", partial(_take, run, corpus), Subject.of(run))
