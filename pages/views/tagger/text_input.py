"""The text to tag, typed or uploaded. Both are read alike, and only the one that shows is used."""

import streamlit as st

from pages.views.tagger.filling import show_filling
from pages.widgets.file_inputs import encoding_input, format_input, lasting_uploader
from pages.widgets.markup import plain
from pages.widgets.upload_results import result_of_upload
from posmi_core.corpus.advice import splitting_warnings
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.corpus.formats import FORMATS
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.store.run import Run


def text_input(run: Run) -> Corpus | None:
    """Draw the tabs, and return the open one's text. At first that is a sentence of the corpus."""
    trained_on = run.corpus
    left, right = st.columns([3, 1], gap="medium", vertical_alignment="center")
    typing, uploading, filling = left.tabs(
        ["Type", "Upload", "Fill your own file"], key="tagger-source", on_change="rerun"
    )
    with typing:
        example = " ".join(trained_on.text.spell(0, min(trained_on.text.offsets[1], 60)))[:1_000]
        key = f"to-tag-{trained_on.digest}"
        typed = st.text_area("Type or paste text", example, 130, key=key, persist_state="session")
        st.button("Tag", type="primary", icon=":material/sell:")  # leaving the box sends its text
    with uploading:
        file = next(iter(lasting_uploader("Upload a file", "to-tag")), None)
        with st.container(width=200):
            encoding = encoding_input("to-tag-encoding")
    filling.caption("Your text comes back as it was, with classes added and marked as guesses.")
    if filling.open:
        show_filling(run)
        return None
    with right:
        format = format_input("format")

    def read(upload: Upload, layout: FileLayout, tag_column: str | None) -> Corpus:
        return read_corpus(
            upload,
            format=format,
            encoding=encoding,
            tier=layout.tiers,
            word_column=layout.word_column,
            header=layout.header,
            tag_column=tag_column,
            like=like,
        )

    like, corpus = trained_on.splitting, None
    if uploading.open and file:
        with uploading:
            corpus = result_of_upload("to-tag", file, read, (format, encoding, like))
    elif typing.open and typed.strip():
        text = Upload("The text", typed.encode(errors="replace"))
        corpus = read_corpus(text, format=format, like=like)
    if corpus is None:
        return None
    titles = dict.fromkeys(FORMATS[source.format].title for source in corpus.sources)
    right.caption(f"Read as {', '.join(titles)}.")
    for warning in splitting_warnings(corpus):
        st.warning(plain(warning), icon=":material/warning:")
    return corpus
