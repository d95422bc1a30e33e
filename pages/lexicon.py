import streamlit as st

from pages.views.lexicon import (
    cards,
    dictionary,
    exports,
    history,
    name_fields,
    refit,
    suggest,
    training,
    words,
)
from pages.widgets.frame import page
from pages.widgets.messages import show_notices
from pages.widgets.navigation import link_to
from posmi_core.methods import IMPORTED

PARTS = {
    "Clusters": cards.show_cards,
    "Words": words.show_words,
    "Your dictionary": dictionary.show_dictionary,
    "Take it away": exports.show_exports,
}

with page("lexicon") as view:
    run = view.need_model()
    training.follow_training(run)
    name_fields.save_names(run)
    show_notices()
    if (linked := st.query_params.pop("part", None)) in PARTS:
        st.session_state["lexicon-part"] = linked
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
        history.show_history(run)
        suggest.suggest_button(run)
        if run.record.method == IMPORTED:
            refit.refit_button(run)
        link_to("teach", "Teach it")
    refit.await_refit(run)
    PARTS[part](run)
