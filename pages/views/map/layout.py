"""Where the map's points lie: UMAP's layout, or PCA's until that is ready."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from pages.widgets import actions, dialogs
from pages.widgets.background import is_training, redraw_when
from pages.widgets.messages import show_error
from pages.widgets.subjects import Subject
from posmi_core.analysis.projection import UMAP_FEWEST_WORDS, pca
from posmi_core.corpus.text import Floats
from posmi_core.jobs import projections
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.support.job_pool import JOBS, Job


class MapPoints(NamedTuple):
    points: Floats  # (words, 2)
    name: str  # while it stays the same, the map keeps its zoom


def lay_out(run: Run, words: int, projection: str) -> MapPoints:
    """Place the commonest words, and say in a caption which projection that is."""
    job = projections.umap_job(run, words)  # first, since it may end at any moment
    working, name = job is not None and job.active, f"{run.id} {words}"
    start = partial(projections.start_umap, run, words)
    if projection == "PCA":
        st.caption(f"PCA of the vectors of the {words:,} commonest words.")
    elif words < UMAP_FEWEST_WORDS:
        st.caption(f"This is PCA, because UMAP needs at least {UMAP_FEWEST_WORDS} words.")
    elif run.state in ACTIVE:
        st.caption(":material/hourglass_top: This is PCA. UMAP follows when training ends.")
        redraw_when(lambda: not is_training(run), 2)
    elif (points := projections.stored_umap(run, words)) is not None:
        st.caption(f"UMAP of the vectors of the {words:,} commonest words.")
        return MapPoints(points, f"UMAP {name}")
    elif job and job.error:
        show_error(f"{job.error} This is PCA.")
        actions.button("Try UMAP again", "umap", start, Subject.of(run))
    else:
        job = job if job and working else start()
        JOBS.move_to_front(job)
        _await_umap(job)
    return MapPoints(_pca(run.id, run.checkpoint()["step"], words, run), f"PCA {name}")


@st.cache_resource(max_entries=8, show_spinner=False)
def _pca(id: str, step: int, words: int, _run: Run) -> Floats:
    return pca(_run.session.word_vectors[:words])


@st.fragment(run_every=0.5)
def _await_umap(job: Job) -> None:
    if not job.active:
        dialogs.redraw_page()
    if job.state != "queued":
        doing = f"has been computing for {job.seconds:.0f} s"
    elif projections.warming_up():
        doing = "is compiling, which takes up to a minute after an install"
    else:
        doing = "waits for another map"
    st.caption(f":material/hourglass_top: This is PCA, until UMAP is ready. It {doing}.")
