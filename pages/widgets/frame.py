"""What surrounds every page: its heading, the sidebar, and any dialog or notice."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import streamlit as st

from pages.widgets import dialogs, pacing, selection
from pages.widgets.background import redraw_when
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors, show_notices
from pages.widgets.navigation import PAGES, ensure_navigation, link_to
from pages.widgets.next_steps import show_next_steps, steps_after
from pages.widgets.sidebar import show_sidebar
from pages.widgets.tag_trust import show_trust
from posmi_core.corpus.text import Corpus
from posmi_core.figures import cards, interlinear
from posmi_core.jobs import projections
from posmi_core.model.marks import EDITED, OTHER_LANGUAGES, WEAKLY_SUPERVISED
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import quote
from posmi_core.support.job_pool import JOBS
from posmi_core.teaching.suggestions import trust_of

CSS, *SCRIPTS = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("style.css", "clicks.js", "keys.js")
)
STYLE = f"<style>{cards.STYLE}{interlinear.STYLE}{CSS}</style>"
SCRIPT = f'<span class="posmi-script"></span><script>{"".join(SCRIPTS)}</script>'
SLOW_IMPORTS = ("posmi_core.methods.network.training", "scipy.optimize", "scipy.cluster.hierarchy")
STILL_A_DRAFT = 100  # answers, after which other languages' figures say little of a run
MARKS = {
    WEAKLY_SUPERVISED: "This run is weakly supervised, by a tag dictionary.",
    OTHER_LANGUAGES: "This run began from universal tags, which were a first draft.",
    EDITED: "This run is edited: its labels and scores include your corrections.",
}

JOBS.low_priority = True


@dataclass(frozen=True)
class View:
    """What the user has chosen. Each `need` method ends the page with advice if it must."""

    workspace: Workspace
    digest: str | None
    runs: list[Run]  # of the chosen corpus, newest first
    run: Run | None

    def need_corpus(self) -> Corpus:
        if self.digest is None:
            st.info("There is no corpus yet.", icon=":material/info:")
            link_to("corpus", "Upload one, or try the demo")
            st.stop()
        return self.workspace.corpus(self.digest)

    def need_model(self, noting_edits: bool = True) -> Run:
        """Return the chosen run, under notes on how far it has trained and what help it had."""
        self.need_corpus()
        run = self.run
        if run is None or not run.has_model:
            cause = "This corpus has no runs yet."
            if run:
                state = run.state
                cause = f"The run {quote(run.name)} has no model yet ({state})."
                redraw_when(lambda: not run.folder.exists() or run.has_model or run.state != state)
            st.info(plain(cause), icon=":material/info:")
            link_to("train", "Go to Train")
            st.stop()
        with st.container():  # always there, or a new note would remake the field being typed in
            _show_notes(run, noting_edits)
        return run


def _show_notes(run: Run, noting_edits: bool) -> None:
    if (state := run.state) != "finished":
        how = "is still training" if state in ACTIVE else f"did not finish ({state})"
        step = run.checkpoint()["step"]
        st.caption(f":material/schedule: This run {how}. This is its model at step {step:,}.")
    marks = [mark for mark in run.marks if noting_edits or mark != EDITED]
    is_draft = run.method.universal_tags and run.corrections.answer_count < STILL_A_DRAFT
    if is_draft and OTHER_LANGUAGES in marks:
        marks.remove(OTHER_LANGUAGES)
        show_trust(trust_of(run.session), "run")
    if notes := [MARKS[mark] for mark in marks if mark in MARKS]:
        st.caption(f":material/menu_book: {' '.join(notes)}")


@contextmanager
def page(name: str) -> Iterator[View]:
    """Draw what surrounds a page, and show any failure of its body as one message."""
    ensure_navigation()
    title, _, question = PAGES[name]
    st.set_page_config(page_title=f"{title} · posmi")
    st.html(STYLE)
    st.html(SCRIPT, unsafe_allow_javascript=True)
    pacing.begin(name)
    selection.read_url()
    dialogs.draw_open(name)  # before the notices, which would shift it and empty its fields
    st.title(title, anchor=False)
    st.caption(question)
    view = View(Workspace(), None, [], None)
    with friendly_errors(), st.sidebar:
        view = View(view.workspace, *show_sidebar(view.workspace))
    show_notices()
    try:
        with friendly_errors():
            yield view
            if view.digest:
                gold = view.need_corpus().gold is not None
                show_next_steps(steps_after(name, gold, view.run, len(view.runs)))
    finally:
        _warm_up()


@st.cache_resource(show_spinner=False)
def _warm_up() -> None:
    """Load the kernels, torch and UMAP while the user reads their first page."""
    projections.warm_up()

    def load() -> None:
        import_module("posmi_core.methods.consensus.training").load_kernels()
        for name in SLOW_IMPORTS:
            import_module(name)

    threading.Thread(target=load, daemon=False).start()
