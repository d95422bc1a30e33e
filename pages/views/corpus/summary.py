"""What is in a corpus."""

import pandas as pd
import streamlit as st

from pages.widgets import display
from pages.widgets.markup import plain
from pages.widgets.pacing import let_browser_paint
from posmi_core.analysis.metrics import accuracy_ceiling, accuracy_floor
from posmi_core.analysis.words import tag_table, word_table
from posmi_core.api.inspecting import translation_warnings
from posmi_core.corpus.advice import advice
from posmi_core.corpus.formats import FORMATS
from posmi_core.corpus.text import Corpus
from posmi_core.figures.corpus import frequency_figure, tag_share_figure
from posmi_core.figures.corpus_sample import sample_html
from posmi_core.figures.markup import isolated
from posmi_core.support.errors import counted

MOST_FILES, MOST_BARS = 20, 36


@st.cache_resource(max_entries=4, show_spinner=False)
def _statistics(digest: str, _corpus: Corpus) -> tuple[pd.DataFrame, pd.DataFrame | None, float]:
    text, gold = _corpus.text, _corpus.gold
    if gold is None:
        return word_table(_corpus), None, 0
    return word_table(_corpus), tag_table(text, gold), accuracy_ceiling(text, gold)


def show_sizes(corpus: Corpus) -> None:
    text, gold, cells = corpus.text, corpus.gold, st.columns(6)
    cells[0].metric("Sentences", f"{text.sentence_count:,}")
    cells[1].metric("Tokens", f"{len(text):,}")
    cells[2].metric("Word types", f"{len(text.words):,}", help="Distinct words, as written.")
    cells[3].metric("Gold tags", len(gold.names) if gold else "none", help="They only ever score.")
    if gold:
        ceiling = _statistics(corpus.digest, corpus)[2]
        help = "The accuracy of giving every token the commonest tag."
        cells[4].metric("Floor", f"{accuracy_floor(gold):.1f}%", help=help)
        help = "The best accuracy that is possible with one tag per word."
        cells[5].metric("Ceiling", f"{ceiling:.1f}%", help=help)
        if (tagged := int(gold.counts.sum())) < len(text):
            st.caption(f"Gold tags: {counted(tagged, 'token')}. All tokens train, and those score.")
    if corpus.layers:
        _show_layers(corpus)


def _show_layers(corpus: Corpus) -> None:
    """How much of the text has each layer."""
    layers, cells = corpus.layers, st.columns(6)
    counts = layers.token_counts(corpus.text.offsets)
    meanings = {
        "translated": "are in sentences with a translation",
        "glossed": "have a gloss",
        "segmented": "are cut into morphemes",
    }
    for cell, (name, meaning) in zip(cells, meanings.items(), strict=False):
        share = counts[name] / len(corpus.text)
        shown = f"{min(max(share, 0.01), 0.99 if share < 1 else 1):.0%}" if share else "none"
        cell.metric(name.title(), shown, help=f"{counts[name]:,} of the tokens {meaning}.")
    help = "The words that a word list gives a meaning."
    cells[3].metric(
        "Word list", f"{len(layers.meanings):,}" if layers.meanings else "none", help=help
    )


def show_reading(corpus: Corpus) -> None:
    """How each file was read, and a few sentences as posmi now holds them."""
    for warning in advice(corpus) + translation_warnings(corpus):
        st.warning(plain(warning), icon=":material/warning:")
    lines = []
    for source in corpus.sources[:MOST_FILES]:
        facts = []
        if source.format in FORMATS:
            facts = [f"Read as {FORMATS[source.format].title}", source.encoding]
            kind = "" if source.tiers else "column "
            facts += [f"tags from {kind}{source.tag_column}"] if source.tag_column else []
            facts += [counted(source.tokens, "token") + "."]
        notes = (note if note.endswith(".") else f"{note} ·" for note in source.notes)
        said = " ".join([", ".join(facts), *notes]).removesuffix(" ·")
        lines.append(f"<div><b>{isolated(source.file)}</b> · {isolated(said, 1_200)}</div>")
    if (unlisted := len(corpus.sources) - MOST_FILES) > 0:
        lines.append(f"<div>And {counted(unlisted, 'more file')}.</div>")
    st.html("".join(lines) + sample_html(corpus))


def show_distributions(corpus: Corpus) -> None:
    words, tags, _ = _statistics(corpus.digest, corpus)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Word frequencies", anchor=False)
        display.chart(frequency_figure(words), "word-frequencies")
        let_browser_paint()
        once = int((words["count"] == 1).sum())
        st.caption(f"{once / len(words):.0%} of the words occur once. The commonest:")
        display.word_table(words, "words")
    with right:
        st.subheader("Tag shares", anchor=False)
        if tags is None:
            st.caption(
                "This corpus has no gold tags, and training needs none. With them, this would "
                "show each tag's share, and runs would be scored for accuracy."
            )
        else:
            display.chart(tag_share_figure(tags.head(MOST_BARS)), "tag-shares")
            cut = f"The chart has the commonest {MOST_BARS}. " * (len(tags) > MOST_BARS)
            st.caption(cut + "Every tag, with its commonest words:")
            display.table(tags, "tags", config={"share": display.decimal("Share (%)")})
