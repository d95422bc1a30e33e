import streamlit as st

from pages.views.tagger import parts
from pages.widgets.frame import page

with page("tagger") as view:
    run = view.need_model()
    if corpus := parts.text_input(run):
        with st.spinner("Tagging"):
            parts.show_tagged(run, corpus)
