"""Where the map's points lie."""

from functools import partial

import streamlit as st

from pages.widgets import actions
from pages.widgets.markup import plain
from pages.widgets.subjects import Subject
from posmi_core.analysis.projection import UMAP_FEWEST_WORDS, pca
from posmi_core.corpus.text import Floats
from posmi_core.job_pool import Job
from posmi_core.jobs import projections
from posmi_core.store.derived import word_vectors
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run


def layout(run: Run, words: int, projection: str) -> tuple[Floats, str]:
    """The points, and which projection they are: PCA stands in until UMAP is ready."""
    if projection == "UMAP" and (points := projections.stored_umap(run, words)) is not None:
        st.caption(f"UMAP of the vectors of the {words:,} commonest words.")
        return points, "UMAP"
    if projection == "PCA":
        st.caption(f"PCA of the vectors of the {words:,} commonest words.")
    elif words < UMAP_FEWEST_WORDS:
        st.caption(f"This is PCA, because UMAP needs at least {UMAP_FEWEST_WORDS} words.")
    elif run.state in ACTIVE:
        _await_training(run)
    elif (job := projections.umap_job(run, words)) and job.error:
        st.error(plain(f"{job.error} This is PCA."), icon=":material/error:")
        again = partial(projections.start_umap, run, words)
        actions.button("Try UMAP again", "umap", again, Subject.of(run))
    else:
        _await_umap(projections.start_umap(run, words))
    return _pca(run.id, run.checkpoint()["step"], words, run), "PCA"


@st.cache_resource(max_entries=8, show_spinner=False)
def _pca(id: str, step: int, words: int, _run: Run) -> Floats:
    return pca(word_vectors(_run)[:words])


@st.fragment(run_every=2)
def _await_training(run: Run) -> None:
    if not run.folder.exists() or run.state not in ACTIVE:
        st.rerun()
    st.caption(":material/hourglass_top: This is PCA. UMAP follows when training ends.")


@st.fragment(run_every=1)
def _await_umap(job: Job) -> None:
    if not job.active:
        st.rerun()
    doing = "waits for a free worker" if job.state == "queued" else "is being computed"
    st.caption(f":material/hourglass_top: This is PCA. UMAP {doing}, and will take its place.")
