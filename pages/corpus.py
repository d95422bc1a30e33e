import streamlit as st

from pages.views.corpus import summary
from pages.views.corpus.upload import add_corpus, clear_upload
from pages.widgets import selection
from pages.widgets.frame import View, friendly_errors, page
from pages.widgets.markup import plain
from pages.widgets.navigation import go_to
from posmi_core.figures.style import shorten


@st.dialog("Delete the corpus?")
def confirm_deletion(view: View, digest: str) -> None:
    runs = f", with every run trained on it ({len(view.runs)})" if view.runs else ""
    st.write(f"posmi's copy will be gone for good{runs}. Your own files stay as they are.")
    with friendly_errors():
        if st.button("Delete for good", type="primary"):
            view.workspace.delete_corpus(digest)
            selection.choose_corpus(None)
            clear_upload()
            st.rerun()


with page("corpus") as view:
    unreadable = add_corpus(view.workspace, first_visit=view.digest is None)
    if view.digest is None:
        st.markdown(
            "**posmi finds the parts of speech of any language from text alone.** It looks for "
            "word classes that the surrounding words can predict. Upload a corpus or try the "
            "demo, train on it, and explore the clusters. Gold tags are optional, and only score."
        )
    elif not unreadable:
        with st.container(horizontal=True, vertical_alignment="center"):
            names = selection.corpus_titles(view.workspace)
            st.subheader(plain(shorten(names[view.digest], 60)), anchor=False)
            if st.button("Delete", icon=":material/delete:", type="tertiary"):
                confirm_deletion(view, view.digest)
            if st.button("Train on this corpus", icon=":material/arrow_forward:", type="primary"):
                go_to("train")
        corpus = view.need_corpus()
        summary.show_sizes(corpus)
        summary.show_reading(corpus)
        summary.show_distributions(corpus)
