import streamlit as st

from pages.views.word.by_run import show_runs
from pages.views.word.headword import show_headword, word_input
from pages.views.word.meaning import show_meaning
from pages.views.word.pattern_search import show_search
from pages.widgets import edit_controls
from pages.widgets.frame import View, page
from pages.widgets.navigation import link_to
from pages.widgets.other_run import choose_other_run
from pages.widgets.sentences import show_occurrences
from posmi_core.corpus.text import Corpus
from posmi_core.store.run import Run


def show_word(view: View, corpus: Corpus, run: Run | None) -> None:
    left, middle, right = st.columns([2, 2, 1])
    with left:
        word = word_input(corpus.text)
    show_headword(corpus, word, bool(run and word in run.corrections.pins))
    show_meaning(corpus, word)

    if run:
        with middle:
            other = choose_other_run(view, run, "Side by side with")
        min_count = right.number_input(
            "Least count",
            1,
            value=1,
            key="min-count",
            persist_state="session",
            help="Leave rarer words out of the neighbours.",
        )
        show_runs([run, other] if other else [run], word, min_count)
        edit_controls.tag_words(run, [word], "word", typed=True)
    else:
        st.info("Neighbours and clusters need a trained run.", icon=":material/info:")
        link_to("train", "Go to Train")

    if word in corpus.text.index:
        show_occurrences(corpus, run, [corpus.text.index[word]])


with page("word") as view:
    corpus = view.need_corpus()
    trained = view.run is not None and view.run.has_model
    run = view.need_model() if trained else None

    of_word, of_pattern = st.tabs(["A word", "A pattern"], key="word-or-pattern", on_change="rerun")
    if of_pattern.open:
        with of_pattern:
            show_search(corpus, run)
    else:
        with of_word:
            show_word(view, corpus, run)
