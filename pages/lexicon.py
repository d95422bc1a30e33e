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
    words,
)
from pages.widgets.background import is_training, redraw_when
from pages.widgets.fields import pick_one
from pages.widgets.frame import View, page
from pages.widgets.messages import show_notices
from posmi_core.methods import IMPORTED
from posmi_core.store.run import Run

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
    return pick_one("Show", ORDER, "lexicon-part", label_visibility="collapsed")


def follow_training(run: Run) -> None:
    """While the run trains, draw the page again at each new checkpoint, and at the end."""
    with st.container():  # always there, or its end would remake the field being typed in
        if is_training(run):
            step = run.revision.step
            st.info("The clusters can be named as soon as training ends.", icon=":material/info:")
            redraw_when(lambda: not is_training(run) or run.revision.step != step)


def show_with_run(view: View) -> None:
    run = view.need_model()
    follow_training(run)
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
