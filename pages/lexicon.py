import streamlit as st

from pages.views.lexicon import (
    cards,
    dictionary,
    exports,
    history,
    inconsistencies,
    name_fields,
    profiles,
    refit,
    suggest,
    training,
    words,
)
from pages.widgets.frame import View, page
from pages.widgets.messages import show_notices
from posmi_core.methods import IMPORTED

PARTS = {
    "Clusters": cards.show_cards,
    "Words": words.show_words,
    "Your dictionary": dictionary.show_dictionary,
    "Take it away": exports.show_exports,
}
CORPUS_PARTS = {  # which need no run
    "Profiles": profiles.show_profiles,
    "Inconsistencies": inconsistencies.show_inconsistencies,
}
ORDER = ["Clusters", "Profiles", "Words", "Your dictionary", "Inconsistencies", "Take it away"]


def part_input() -> str:
    if (linked := st.query_params.pop("part", None)) in ORDER:
        st.session_state["lexicon-part"] = linked
    return st.segmented_control(
        "Show",
        ORDER,
        default="Clusters",
        required=True,
        key="lexicon-part",
        persist_state="session",
        label_visibility="collapsed",
    )


def show_with_run(view: View) -> None:
    run = view.need_model()
    training.follow_training(run)
    name_fields.save_names(run)
    show_notices()
    with st.container(horizontal=True, vertical_alignment="center"):
        part = part_input()
        st.space("stretch")
        history.show_history(run)
        suggest.suggest_button(run)
        if run.record.method == IMPORTED:
            refit.refit_button(run)
    refit.await_refit(run)
    if part in PARTS:
        PARTS[part](run)
    else:
        CORPUS_PARTS[part](run.corpus, run)


with page("lexicon") as view:
    corpus = view.need_corpus()
    if view.run and view.run.has_model:
        show_with_run(view)
    elif (part := part_input()) in CORPUS_PARTS:
        CORPUS_PARTS[part](corpus, None)
    else:
        st.caption("Profiles and Inconsistencies need no run.")
        view.need_model()
