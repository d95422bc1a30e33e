"""The parts of the Word page."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.widgets import display, selection
from pages.widgets.markup import plain
from posmi_core import queries
from posmi_core.analysis.tables import with_names
from posmi_core.analysis.words import search_words, tags_of_word
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.text import Corpus, Text
from posmi_core.figures.markup import isolated
from posmi_core.figures.posterior import posterior_figure
from posmi_core.store.derived import words_of
from posmi_core.store.run import Run

NEIGHBOURS, LIKELIEST = 30, 5


def word_input(text: Text) -> str:
    """The chosen word. At first it is the commonest long one, which is likely a content word."""
    example = next((word for word in text.words[:2_000] if len(word) > 5), text.words[0])
    word = normalise((selection.get("word") or "").strip(" ") or example)
    word = word if word.strip() else example
    st.session_state["word-input"] = word
    st.text_input(
        "Word",
        key="word-input",
        on_change=lambda: selection.choose("word", st.session_state["word-input"]),
        icon=":material/search:",
        help="Any word, also one that the corpus does not have.",
    )
    return word


def show_headword(corpus: Corpus, word: str, pinned: bool) -> None:
    text, similar = corpus.text, list[int]()
    if (own := text.index.get(word)) is None:
        facts = "is not in the corpus, so the model treats it as an unseen word"
        similar = search_words(pd.Series(text.words), word)[:5]
    else:
        count = text.counts[own]
        facts = "occurs once" if count == 1 else f"occurs {count:,} times"
        if corpus.gold and (tags := tags_of_word(text, corpus.gold, own)):
            listed = (f"{isolated(tag, 20)} {n:,}" for tag, n in list(tags.items())[:6])
            facts += f" · gold tags: {', '.join(listed)}"
    st.html(f'<span class="posmi-headword">{isolated(word)}</span> {facts}{" · pinned" * pinned}')
    if similar:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("The corpus has", width="content")
            for id in similar:
                other = text.words[id]
                st.button(
                    plain(other[:40]),
                    f"similar-{id}",
                    on_click=selection.choose,
                    args=("word", other),
                )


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
        with second:
            st.markdown("**Nearest neighbours**", help="By the cosine between word vectors.")
            near = queries.neighbours(run, word, count=NEIGHBOURS, min_count=min_count)
            display.word_table(near, "neighbours", f"neighbours-{run.id}", most_rows=8)
            display.vectors_note(run)


def _confidence(run: Run, word: str) -> None:
    confidence, own = words_of(run).get("confidence"), run.corpus.text.index.get(word)
    if confidence is not None and own is not None:
        st.markdown(f"**Confidence** {confidence[own]:.2f}", help=display.CONFIDENCE_HELP)


def _likeliest(run: Run, word: str) -> pd.DataFrame:
    posterior, words = queries.word_posterior(run, word), words_of(run)
    clusters = np.argsort(-posterior, kind="stable")[:LIKELIEST]
    examples = [" ".join(words["word"][words["cluster"] == cluster][:4]) for cluster in clusters]
    columns = {"cluster": clusters, "probability": posterior[clusters], "examples": examples}
    return with_names(pd.DataFrame(columns), run.cluster_names)
