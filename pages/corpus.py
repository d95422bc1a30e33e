import streamlit as st

from pages.views.corpus import summary
from pages.views.corpus.deleting import delete_button
from pages.views.corpus.renaming import rename_button
from pages.views.corpus.upload import add_corpus
from pages.widgets import selection
from pages.widgets.frame import page
from pages.widgets.markup import plain
from pages.widgets.navigation import go_to
from posmi_core.figures.style import shorten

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
            title = selection.corpus_titles(view.workspace)[view.digest]
            st.subheader(plain(shorten(title, 60)), anchor=False)
            rename_button(view.workspace, view.digest, title)
            delete_button(view.workspace, view.digest, title)
            if st.button("Train on this corpus", icon=":material/arrow_forward:", type="primary"):
                go_to("train")
        corpus = view.need_corpus()
        summary.show_sizes(corpus)
        summary.show_reading(corpus)
        summary.show_distributions(corpus)
