import streamlit as st

from pages.views.teach import answers, files, questions, status
from pages.widgets.edit_controls import undo_button
from pages.widgets.fields import pick_one
from pages.widgets.frame import page
from posmi_core.store.records import ACTIVE

PARTS = {
    "Questions": questions.show_question,
    "Spot check": questions.show_check,
    "Answers": answers.show_answers,
    "Sheets and files": files.show_files,
}

with page("teach") as view:
    run = view.need_model(noting_edits=False)
    if run.state in ACTIVE:
        status.await_training(run)
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center"):
        part = pick_one("Show", list(PARTS), "teach-part", label_visibility="collapsed")
        st.space("stretch")
        if part == "Questions":
            questions.undo_question(run)
        else:
            undo_button(run, "teach", shortcut="Z")
    PARTS[part](run)
