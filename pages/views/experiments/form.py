"""The form that plans and starts an experiment."""

import re

import streamlit as st

from pages.widgets import actions, selection
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors
from posmi_core.corpus.text import Corpus
from posmi_core.experiments import estimates
from posmi_core.experiments.designs import Design, Draft, draft_experiment
from posmi_core.experiments.executors import executor_for
from posmi_core.experiments.presets import PRESETS
from posmi_core.methods import DEFAULT_METHOD, METHODS
from posmi_core.methods.settings import parse_assignments
from posmi_core.numerics.threads import cores
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError

CUSTOM = "My own"


@st.cache_resource(max_entries=2, show_spinner="Checking the grid")
def _draft(root: str, titles: dict[str, str], design: str) -> Draft:
    """titles: the corpora's, by digest. A renamed corpus thus gets a new draft."""
    corpora = [Workspace(root).corpus(digest) for digest in titles]
    return draft_experiment(corpora, Design.model_validate_json(design))


@st.fragment
def experiment_form(workspace: Workspace, corpus: Corpus) -> None:
    names = selection.corpus_titles(workspace)
    if corpus.digest not in names:  # it was deleted after the page was drawn
        st.rerun()
    with st.container(border=True), friendly_errors():
        first, second, third, fourth = st.columns([3, 4, 1.4, 1.6])
        titles = {CUSTOM: CUSTOM} | {name: preset.title for name, preset in PRESETS.items()}
        preset = first.selectbox(
            "Design", list(titles), 0, titles.__getitem__, key="preset", persist_state="session"
        )
        digests = second.multiselect(
            "Corpora",
            list(names),
            [corpus.digest],
            names.__getitem__,
            key=f"corpora-{corpus.digest}",
            persist_state="session",
        )
        seeds = third.number_input("Seeds", value=3, key="seeds", persist_state="session")
        help = "The end of each corpus that is not trained on, and is scored apart."
        held_out = fourth.number_input(
            "Held out (%)", 0, 90, 0, 5, key="held-out", help=help, persist_state="session"
        )
        if preset != CUSTOM:
            st.caption(f"{PRESETS[preset].source}. {PRESETS[preset].summary}")
        options = list(
            METHODS
            if preset == CUSTOM
            else dict.fromkeys(v.method for v in PRESETS[preset].variants)
        )
        methods = st.pills(
            "Methods",
            options,
            default=[DEFAULT_METHOD, "brown", "hmm"] if preset == CUSTOM else options,
            selection_mode="multi",
            format_func=lambda name: METHODS[name].title,
            wrap=True,
            key=f"experiment-methods-{preset}",
            persist_state="session",
        )
        left, right = st.columns([7, 3])
        typed = left.text_input(
            "Settings",
            placeholder="effort=quick  order=bigram,trigram  dictionary=gold",
            help="Each applies to the methods that have it. Several values make several rows.",
            key="experiment-settings",
            persist_state="session",
        )
        typed = typed.strip()
        help = "Its address, for training on other machines. Without one, runs train here."
        scheduler = right.text_input(
            "Dask scheduler",
            placeholder="This machine",
            key="scheduler",
            help=help,
            persist_state="session",
        )
        if not methods or not digests:
            raise PosmiError("Choose at least one corpus and one method.")
        values = {
            "methods": []
            if preset != CUSTOM and len(methods) == len(options)
            else [m for m in options if m in methods],
            "preset": None if preset == CUSTOM else preset,
            "settings": parse_assignments(re.split(r"\s+(?=[\w-]+\s*=)", typed) if typed else []),
        }
        design = Design.parse(values | {"seeds": seeds, "held_out": held_out / 100})
        chosen = {digest: names[digest] for digest in digests}
        draft = _draft(str(workspace.layout.root), chosen, design.model_dump_json())

        def start() -> None:
            executor = executor_for(scheduler.strip() or None)
            (grid := draft.store(workspace)).start(executor)
            selection.choose("experiment", grid.id)

        with st.container():  # which keeps the button in its place
            for notice in draft.notices:
                st.warning(plain(notice), icon=":material/warning:")
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            actions.submit(
                "Run the experiment",
                "run-experiment",
                start,
                about=digests,
                doing="Starting",
                type="primary",
                icon=":material/play_arrow:",
            )
            left_to_do = estimates.estimate(workspace, draft.cells, draft.plans, cores())
            st.markdown(plain(estimates.in_words(*left_to_do)))
