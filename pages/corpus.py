from functools import partial

import streamlit as st

from pages.views.corpus import first_visit, summary
from pages.views.corpus.deleting import delete_button
from pages.views.corpus.upload import add_corpus
from pages.widgets import dialogs, selection
from pages.widgets.frame import page
from pages.widgets.markup import plain
from pages.widgets.subjects import Subject
from posmi_core.figures.style import shorten

with page("corpus") as view:
    with st.container():  # which keeps its place, so that the uploader keeps its files
        if view.digest is None:
            first_visit.show_ways(view.workspace)
    unreadable = add_corpus(view.workspace)
    if view.digest and not unreadable:
        corpus = view.need_corpus()
        with st.container(horizontal=True, vertical_alignment="center"):
            title = selection.corpus_titles(view.workspace)[view.digest]
            st.subheader(plain(shorten(title, 60)), anchor=False)
            subject = Subject.of_corpus(view.workspace, view.digest, title)
            rename = partial(view.workspace.rename_corpus, view.digest)
            dialogs.rename_button(subject, corpus.name, rename, type="tertiary")
            delete_button(view.workspace, subject)
            first_visit.onward_button(corpus.gold is not None)
        summary.show_sizes(corpus)
        summary.show_reading(corpus)
        summary.show_distributions(corpus)
