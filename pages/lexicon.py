import streamlit as st

from pages.views.lexicon import name_fields, parts, review
from pages.widgets import edit_controls
from pages.widgets.frame import page

PARTS = {
    "Clusters": parts.show_cards,
    "Words": parts.show_words,
    "Review": review.show_question,
    "Take it away": parts.show_exports,
}

with page("lexicon") as view:
    run = view.need_model()
    name_fields.save_names(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        part = st.segmented_control(
            "Show",
            list(PARTS),
            default="Clusters",
            required=True,
            key="lexicon-part",
            persist_state="session",
            label_visibility="collapsed",
        )
        st.space("stretch")
        edit_controls.history(run)
        edit_controls.refit_button(run)
    edit_controls.outcome(run)
    PARTS[part](run)
