"""Whose labels a profile or a search is about: the run's, the corpus's or a dictionary's."""

from functools import lru_cache
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.dictionary_input import dictionary_input
from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.text import Corpus
from posmi_core.store.run import Run
from posmi_core.teaching.label_profiles import profiles_of

RUN, GOLD, DICTIONARY = "This run's labels", "Gold tags", "Your dictionary's classes"
KEY = "label-source"


class ChosenLabels(NamedTuple):
    source: str  # RUN, GOLD or DICTIONARY
    labelled: LabelledCorpus | None  # None until a dictionary has been given


def choose_labels(corpus: Corpus, run: Run | None, row: DeltaGenerator) -> ChosenLabels:
    """Draw the choice in a row of controls, and below that the uploader if it is a dictionary."""
    sources = [RUN] * bool(run) + [GOLD] * bool(corpus.gold) + [DICTIONARY]
    source = row.selectbox("Labels", sources, key=KEY, persist_state="session", width=230)
    with st.container():  # which keeps its place
        if run and source == RUN:
            return ChosenLabels(source, profiles_of(run.session).labelled)
        if source == GOLD:
            return ChosenLabels(source, _labelled(corpus, None))
        if not (uploaded := dictionary_input()):
            return ChosenLabels(source, None)
        labelled = _labelled(corpus, uploaded.dictionary)
        st.caption(
            f"The dictionary gives a class to {labelled.counts.sum() / len(corpus.text):.0%} of "
            "the tokens, by their word or its stem. Homographs are told apart by their glosses, "
            "or else left out."
        )
    return ChosenLabels(source, labelled)


@lru_cache(maxsize=2)
def _labelled(corpus: Corpus, dictionary: Dictionary | None) -> LabelledCorpus:
    if dictionary:
        return LabelledCorpus.of_dictionary(corpus, dictionary)
    return LabelledCorpus.of_gold(corpus)
