"""A search of the corpus by a pattern of words, labels and affixes."""

import numpy as np
import streamlit as st
from streamlit import column_config as columns

from pages.widgets import display
from pages.widgets.label_source import choose_labels
from pages.widgets.messages import show_error
from pages.widgets.sentences import show_concordance
from posmi_core.analysis.patterns.matching import find_matches, match_counts
from posmi_core.analysis.patterns.parsing import PatternError
from posmi_core.corpus.text import Corpus
from posmi_core.store.run import Run

GUIDE = """
| Pattern | Finds |
|---|---|
| `"the" "dog"` | These words, one after the other |
| `"the"%c` | The word in any letter case |
| `[word=".*ing"]` | Words by a regular expression, in which `.*` is any letters |
| `[tag="DET"] [tag="NOUN"]` | The labels that are chosen above |
| `[gold="ADJ" & tag!="ADJ"]` | Gold tags; with `&` for and, `\\|` for or, and `!=` for not |
| `[affix="-an"]`, `[morphemes="go"]` | An affix or a clitic; any morpheme |
| `[gloss="PST"]` | A gloss, or one morpheme or grammatical label of it |
| `"of" [] "the"` | Any one word between |
| `[]?`, `[]*`, `[]+`, `[]{1,3}` | Perhaps one, any number, at least one, and one to three |
| `("a" \\| "the") []` | Either |
| `<s> []`, `[] </s>` | The first token of a sentence, and the last |
"""


def show_search(corpus: Corpus, run: Run | None) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    pattern = controls.text_input(
        "Pattern",
        key="pattern",
        placeholder='[tag="DET"] [word=".*ing"]',
        icon=":material/search:",
        help="In CQL, the Corpus Query Language. A match lies within one sentence.",
        persist_state="session",
    )
    labelled = choose_labels(corpus, run, controls).labelled
    with st.expander("How to write a pattern", expanded=not pattern.strip()):
        st.markdown(GUIDE)
    if not pattern.strip():
        return
    if labelled is None and (run or corpus.gold):  # a corpus with neither can still be searched
        st.caption("Give a dictionary, and `tag` will mean its classes.")
        return
    try:
        matches = find_matches(corpus, pattern, labelled)
    except PatternError as error:
        show_error(error.cause)
        st.code(error.pointer, None)
        return
    if not (total := len(matches.starts)):
        st.info("Nothing in the corpus matches.", icon=":material/info:")
        return
    sentences = len(np.unique(corpus.text.sentence_of(matches.starts)))
    st.markdown(
        f"**{total:,}** {'match' if total == 1 else 'matches'} in {sentences:,} of "
        f"{corpus.text.sentence_count:,} sentences, or {1_000 * total / len(corpus.text):,.2f} "
        "per thousand tokens"
    )
    show_concordance(corpus, run, matches.starts, "matches", matches.stops)
    st.subheader("What matched", anchor=False)
    counts = match_counts(corpus.text, matches)
    display.table(counts, "matches", "match-counts", {"match": columns.TextColumn("Words")})
