import streamlit as st

from pages.widgets import tagger_views
from pages.widgets.frame import page

with page("tagger") as view:
    run = view.need_model()
    if corpus := tagger_views.text_input(run):
        with st.spinner("Tagging"):
            tagger_views.show_tagged(run, corpus)
