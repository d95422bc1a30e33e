"""The parts of the Map page."""

import pandas as pd
import streamlit as st

from pages.widgets import display, selection
from pages.widgets.markup import plain
from pages.widgets.navigation import go_to
from posmi_core.analysis.projection import UMAP_FEWEST_WORDS, pca
from posmi_core.analysis.words import search_words
from posmi_core.corpus.text import Floats
from posmi_core.errors import quote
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
        if st.button("Try UMAP again"):
            projections.start_umap(run, words)
            st.rerun()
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


def search(every_word: pd.DataFrame, mapped: int, query: str) -> list[int]:
    """The rows on the map that match. Says so if there are none."""
    if not query.strip():
        return []
    rows = search_words(every_word["word"], query)
    found = [row for row in rows if row < mapped]
    if not found:
        cause = f"is not among the {mapped:,} commonest words" if rows else "is not in the corpus"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(f"{quote(query)} {cause}."), width="content")
            if st.button("Look it up"):
                selection.choose(
                    "word", every_word["word"].iloc[rows[0]] if rows else query.strip()
                )
                go_to("word")
    return found


def show_selected(words: pd.DataFrame, lassoed: list[int], found: list[int]) -> None:
    rows = words.iloc[lassoed or found or slice(None)]
    how = "selected" if lassoed else "found" if found else "on the map"
    st.markdown(f"**{len(rows):,} {'word' if len(rows) == 1 else 'words'} {how}**")
    st.caption("Drag a lasso round points, or choose Pan in the toolbar and click one.")
    display.word_table(rows, "map-words", most_rows=15)
