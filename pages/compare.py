import streamlit as st

from pages.views.compare.side_by_side import show_runs
from pages.widgets.frame import page
from pages.widgets.navigation import link_to
from pages.widgets.other_run import choose_other_run, other_runs

with page("compare") as view:
    run, other = view.need_model(), None
    if other_runs(view, run):
        with st.container(width=480):
            other = choose_other_run(view, run, "Side by side with", suggest=True)
    else:
        link_to("train", "Train a second run, to see the two side by side")
    show_runs([run, other] if other else [run])
