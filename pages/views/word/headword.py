"""The chosen word, and what the corpus says of it."""

import pandas as pd
import streamlit as st

from pages.widgets import selection
from pages.widgets.markup import plain
from pages.widgets.state import key_holding, take_typed
from posmi_core.analysis.words import search_words, tags_of_word
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.text import Corpus, Text
from posmi_core.figures.markup import isolated


def word_input(text: Text) -> str:
    """The chosen word. At first it is the commonest long one, which is likely a content word."""
    if (typed := take_typed("word")) is not None:
        selection.choose("word", typed)
        selection.write_url("word")
    example = next((word for word in text.words[:2_000] if len(word) > 5), text.words[0])
    word = normalise((selection.get("word") or "").strip(" ") or example)
    word = word if word.strip() else example
    st.text_input(
        "Word",
        word,
        key=key_holding("word", word),
        icon=":material/search:",
        help="Any word, also one that the corpus does not have.",
    )
    return word


def show_headword(corpus: Corpus, word: str, pinned: bool) -> None:
    text, similar = corpus.text, list[int]()
    if (word_id := text.index.get(word)) is None:
        facts = "is not in the corpus, so the model treats it as an unseen word"
        similar = search_words(pd.Series(text.words), word)[:5]
    else:
        count = text.counts[word_id]
        facts = "occurs once" if count == 1 else f"occurs {count:,} times"
        if corpus.gold and (tags := tags_of_word(text, corpus.gold, word_id)):
            listed = (f"{isolated(tag, 20)} {n:,}" for tag, n in list(tags.items())[:6])
            facts += f" · gold tags: {', '.join(listed)}"
    facts += " · tagged by you" * pinned
    st.html(f'<span class="posmi-headword">{isolated(word)}</span> {facts}')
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
