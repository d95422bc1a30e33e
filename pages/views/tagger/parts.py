"""The parts of the Tagger page."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import display
from pages.widgets.file_inputs import ENCODINGS, as_upload, format_input
from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats.writers import Output, write_tagged
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.figures.cards import tagged_sentence
from posmi_core.queries import tag_tokens
from posmi_core.store.run import Run

MOST_TOKENS = 3_000
FILES: dict[Output, str] = {"tsv": "TSV", "conllu": "CoNLL-U"}


def text_input(run: Run) -> Corpus | None:
    """A file, or else what is typed. At first that is one of the corpus's own sentences."""
    own = run.corpus
    left, right = st.columns([3, 2], gap="medium")
    example = " ".join(own.text.spell(0, min(own.text.offsets[1], 60)))[:1_000]
    key = f"to-tag-{own.digest}"
    typed = left.text_area("Type or paste text", example, 170, key=key, persist_state="session")
    left.button("Tag", type="primary", icon=":material/sell:")  # leaving the box sends its text
    with right:
        file = st.file_uploader("Or upload a file")
        first, second = st.columns(2)
        with first:
            format = format_input()
        encoding = second.selectbox(
            "Encoding", ENCODINGS, accept_new_options=True, disabled=not file
        )
    if not file and not typed.strip():
        return None
    upload = as_upload(file) if file else Upload("The text", typed.encode(errors="replace"))
    options = (format, encoding) if file else (format or "text", "utf-8")
    return _read(file.file_id if file else typed, *options, own.word_characters, upload)


@st.cache_resource(max_entries=2, show_spinner="Reading")
def _read(key: str, format: str | None, encoding: str, extra: str, _file: Upload) -> Corpus:
    return read_corpus(_file, format=format, encoding=encoding, word_characters=extra)


@st.cache_resource(max_entries=2, show_spinner=False)
def _tokens(revision: int, digest: str, _run: Run, _corpus: Corpus) -> pd.DataFrame:
    return tag_tokens(_run, _corpus.text)


def show_tagged(run: Run, corpus: Corpus) -> None:
    tokens, names = _tokens(hash(run.revision), corpus.digest, run, corpus), run.cluster_names

    def written(to: Output) -> str:
        return "".join(write_tagged(corpus, tokens["cluster"].to_numpy(), names, to))

    with st.container(horizontal=True, vertical_alignment="center"):
        for to, title in FILES.items():
            st.download_button(
                title,
                partial(written, to),
                f"posmi-tagged.{to}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
        display.download(tokens, "tagged", label="CSV, with confidence")
        cut = f" The first {MOST_TOKENS:,} are shown." * (len(tokens) > MOST_TOKENS)
        st.caption(
            f"{len(tokens):,} tokens.{cut} The percentage is the model's confidence. "
            f"A dashed border marks a word that the corpus lacks ({tokens['unseen'].mean():.0%})."
        )
    st.html(
        "".join(tagged_sentence(own) for _, own in tokens.head(MOST_TOKENS).groupby("sentence"))
    )
