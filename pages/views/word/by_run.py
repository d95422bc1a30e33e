"""What each run makes of a word: its likeliest clusters, and its neighbours."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.widgets import display
from pages.widgets.markup import plain
from pages.widgets.pacing import let_browser_paint
from posmi_core.analysis.tables import distinct_titles, with_names
from posmi_core.api import exploring
from posmi_core.figures.posterior import posterior_figure
from posmi_core.store.run import Run

NEIGHBOURS, LIKELIEST = 30, 5


def show_runs(runs: list[Run], word: str, min_count: int) -> None:
    """One run across the page, or two side by side."""
    for run, cell in zip(runs, st.columns(len(runs), gap="large"), strict=True):
        with cell:
            if len(runs) > 1:
                st.subheader(plain(run.title), anchor=False)
            first, second = st.columns(2, gap="large") if len(runs) == 1 else (cell, cell)
        with first:
            help = "What the model makes of the word, without any context."
            st.markdown("**Likeliest clusters**", help=help)
            display.chart(posterior_figure(_likeliest(run, word)), "posterior", f"q-{run.id}")
            _confidence(run, word)
        let_browser_paint()
        with second:
            st.markdown("**Nearest neighbours**", help="By the cosine between word vectors.")
            near = exploring.neighbours(run, word, count=NEIGHBOURS, min_count=min_count)
            config = display.confidence_column(run)
            display.word_table(near, "neighbours", f"neighbours-{run.id}", 8, config)
            display.vectors_note(run)


def _confidence(run: Run, word: str) -> None:
    confidence, word_id = run.session.words.get("confidence"), run.corpus.text.index.get(word)
    if confidence is not None and word_id is not None:
        title = exploring.confidence_title(run)
        st.markdown(f"**{title}** {confidence[word_id]:.2f}", help=display.CONFIDENCE_HELP)


def _likeliest(run: Run, word: str) -> pd.DataFrame:
    posterior, words = exploring.word_posterior(run, word), run.session.words
    used = np.array(run.clusters_in_use())
    clusters = used[np.argsort(-posterior[used], kind="stable")[:LIKELIEST]]
    examples = [" ".join(words["word"][words["cluster"] == cluster][:4]) for cluster in clusters]
    columns = {"cluster": clusters, "probability": posterior[clusters], "examples": examples}
    return with_names(pd.DataFrame(columns), distinct_titles(run.cluster_names))
