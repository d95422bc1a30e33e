import streamlit as st

from pages.views.compare.side_by_side import show_runs
from pages.widgets import selection
from pages.widgets.frame import page
from pages.widgets.navigation import link_to

with page("compare") as view:
    run = view.need_model()
    runs = [run]
    if others := view.other_runs(run):
        with st.container(width=480):
            options = {id: other.title for id, other in others.items()}
            runs.append(others[selection.picker("Side by side with", "other", options)])
    else:
        link_to("train", "Train a second run, to see the two side by side")
    show_runs(runs)
