import streamlit as st

from pages.views.tagger.tagged import show_tagged
from pages.views.tagger.text_input import text_input
from pages.widgets.frame import page

with page("tagger") as view:
    run = view.need_model()
    if corpus := text_input(run):
        with st.spinner("Tagging"):
            show_tagged(run, corpus)
