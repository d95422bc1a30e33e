"""The text to tag, typed or uploaded. Both are read alike, and only the one that shows is used."""

import streamlit as st

from pages.views.tagger.own_file import show_filling
from pages.widgets.file_inputs import as_upload, encoding_input, format_input, lasting_uploader
from pages.widgets.layout_inputs import Findings, layout_inputs
from pages.widgets.markup import plain
from pages.widgets.state import remembered
from posmi_core.corpus.advice import splitting_warnings
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.corpus.formats import FORMATS
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.splitting import Splitting
from posmi_core.corpus.text import Corpus
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError


def text_input(run: Run) -> Corpus | None:
    """At first it is one of the corpus's own sentences."""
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
    like = trained_on.splitting
    if uploading.open and file:
        with uploading:
            corpus = _read_upload(file.file_id, format, encoding, like, as_upload(file))
    elif typing.open and typed.strip():
        text = Upload("The text", typed.encode(errors="replace"))
        corpus = _read(typed, format, "utf-8", FileLayout(), None, like, text)
    else:
        return None
    titles = dict.fromkeys(FORMATS[source.format].title for source in corpus.sources)
    right.caption(f"Read as {', '.join(titles)}.")
    for warning in splitting_warnings(corpus):
        st.warning(plain(warning), icon=":material/warning:")
    return corpus


def _read_upload(
    key: str, format: str | None, encoding: str, like: Splitting, file: Upload
) -> Corpus:
    """Ends the page if it cannot be read."""
    found, corpus = remembered(Findings, key), None
    offered = [*found.tiers, *found.columns]
    layout, column = layout_inputs(key, found)
    try:
        corpus = _read(key, format, encoding, layout, column, like, file)
        found.note_success(corpus.sources)
    except PosmiError as error:
        found.note_failure(error)
    if offered != [*found.tiers, *found.columns]:
        st.rerun()
    if corpus is None:
        found.show_problem()
        st.stop()
    return corpus


@st.cache_resource(max_entries=2, show_spinner="Reading")
def _read(
    key: str,
    format: str | None,
    encoding: str,
    layout: FileLayout,
    tag_column: str | None,
    like: Splitting,
    _file: Upload,
) -> Corpus:
    return read_corpus(
        _file,
        format=format,
        encoding=encoding,
        tier=layout.tiers,
        word_column=layout.word_column,
        header=layout.header,
        tag_column=tag_column,
        like=like,
    )
