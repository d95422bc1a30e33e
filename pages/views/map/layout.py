"""Where the map's points lie."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from pages.widgets import actions, dialogs
from pages.widgets.markup import plain
from pages.widgets.subjects import Subject
from posmi_core.analysis.projection import pca
from posmi_core.analysis.umap import FEWEST_WORDS
from posmi_core.corpus.text import Floats
from posmi_core.jobs import projections
from posmi_core.store.derived import word_vectors
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.support.job_pool import Job


class Layout(NamedTuple):
    points: Floats
    name: str  # while it stays the same, the map keeps its view


def layout(run: Run, words: int, projection: str) -> Layout:
    """Says which projection it is: PCA stands in until UMAP is ready."""
    job = projections.umap_job(run, words)  # first, since it may end at any moment
    working, name = job is not None and job.active, f"{run.id} {words}"
    start = partial(projections.start_umap, run, words)
    if projection == "PCA":
        st.caption(f"PCA of the vectors of the {words:,} commonest words.")
    elif words < FEWEST_WORDS:
        st.caption(f"This is PCA, because UMAP needs at least {FEWEST_WORDS} words.")
    elif run.state in ACTIVE:
        _await_training(run)
    elif not working and (stored := projections.stored_umap(run, words)):
        st.caption(f"UMAP of the vectors of the {words:,} commonest words.")
        if not stored.current:
            help = "An earlier posmi made this layout. A new one shows more within a cluster."
            actions.button("Lay it out afresh", "afresh", start, Subject.of(run), help=help)
            if job and job.error:
                st.error(plain(job.error), icon=":material/error:")
        return Layout(stored.points, f"UMAP {name} {stored.current}")
    elif job and job.error:
        st.error(plain(f"{job.error} This is PCA."), icon=":material/error:")
        actions.button("Try UMAP again", "umap", start, Subject.of(run))
    else:
        _await_umap(job if job and working else start())
    return Layout(_pca(run.id, run.checkpoint()["step"], words, run), f"PCA {name}")


@st.cache_resource(max_entries=8, show_spinner=False)
def _pca(id: str, step: int, words: int, _run: Run) -> Floats:
    return pca(word_vectors(_run)[:words])


@st.fragment(run_every=2)
def _await_training(run: Run) -> None:
    if not run.folder.exists() or run.state not in ACTIVE:
        dialogs.redraw_page()
    st.caption(":material/hourglass_top: This is PCA. UMAP follows when training ends.")


@st.fragment(run_every=0.5)
def _await_umap(job: Job) -> None:
    if not job.active:
        dialogs.redraw_page()
    doing = "waits for another map" if job.state == "queued" else "is being computed"
    st.caption(f":material/hourglass_top: This is PCA. UMAP {doing}, and will take its place.")
