"""The words that are searched for or lassoed."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import actions, display
from pages.widgets.markup import plain
from posmi_core.analysis.words import search_words
from posmi_core.errors import quote
from posmi_core.store.run import Run


def search(every_word: pd.DataFrame, mapped: int, query: str) -> list[int]:
    """The rows on the map that match. Says so if others match too, or none."""
    if not query.strip():
        return []
    rows = search_words(every_word["word"], query)
    found = [row for row in rows if row < mapped]
    if not found:
        cause = f"is not among the {mapped:,} commonest words" if rows else "is not in the corpus"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(f"{quote(query)} {cause}."), width="content")
            word = every_word["word"].iloc[rows[0]] if rows else query.strip()
            actions.button("Look it up", "look-up", partial(display.open_word, word))
    elif len(found) < len(rows):
        st.markdown(
            f"**{len(found):,} of the {len(rows):,} words that match are on the map**, and only "
            "those are listed, pinned or moved. The Lexicon page searches every word."
        )
    return found


def show_selected(run: Run, words: pd.DataFrame, lassoed: list[int], found: list[int]) -> None:
    rows = words.iloc[lassoed or found or slice(None)]
    how = "selected" if lassoed else "found on the map" if found else "on the map"
    st.markdown(f"**{len(rows):,} {'word' if len(rows) == 1 else 'words'} {how}**")
    st.caption("Drag a lasso round points, or choose Pan in the toolbar and click one.")
    display.word_table(rows, "map-words", most_rows=15, run=run)
