"""Adding a corpus: the upload, the controls that correct its reading, and the demo."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from pages.views.corpus.treebanks import download_control
from pages.widgets import selection
from pages.widgets.file_inputs import AUTOMATIC, ENCODINGS, as_upload, format_input
from pages.widgets.frame import friendly_errors
from pages.widgets.markup import plain
from pages.widgets.navigation import go_to
from posmi_core.corpus.demo import demo_corpus
from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.reading import join_corpora, read_corpus
from posmi_core.errors import PosmiError, explain
from posmi_core.figures.style import shorten
from posmi_core.store.importing import import_run
from posmi_core.store.workspace import Workspace

TAG_COLUMNS = (AUTOMATIC, "UPOS", "XPOS", "2", "3", "4", "5", "None")

Given = dict[str, Callable[[], Upload]]  # by what identifies each, so that none is copied in vain


def add_corpus(workspace: Workspace, first_visit: bool) -> bool:
    """Returns whether text has been given that could not be read."""
    with st.container(border=True):
        left, right = st.columns([3, 1], gap="large", vertical_alignment="center")
        round = st.session_state.get("uploads", 0)
        upload, paste, download = left.tabs(["Upload", "Paste", "Download"])
        with download:
            download_control(workspace)
        files = upload.file_uploader(
            "Upload one or several files, to be read as one corpus",
            accept_multiple_files=True,
            key=f"upload-{round}",
            help="CoNLL, tables, word/TAG, trees, JSON Lines or plain text; also as .gz or .zip.",
        )
        pasted = paste.text_area("Paste text in any script", key=f"paste-{round}", height=140)
        paste.button("Read it")  # leaving the box sends its text
        given: Given = {file.file_id: partial(as_upload, file) for file in files}
        if pasted.strip():
            given[pasted] = partial(Upload, "Pasted text", pasted.encode(errors="replace"))
        if right.button(
            "Try the demo",
            icon=":material/auto_awesome:",
            type="primary" if first_visit and not given else "secondary",
        ):
            corpus = demo_corpus()
            workspace.add_corpus(corpus)
            selection.choose_corpus(corpus.digest)
            clear_upload()
            st.rerun()
        right.caption("A synthetic corpus, with no download.")
        with right:
            _import_control(workspace)
        if not given:
            for key in ("reading", "draft", "base"):
                st.session_state.pop(key, None)
            return False
        return not _read(workspace, given, pasted_only=not files)


def clear_upload() -> None:
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1


def _read(workspace: Workspace, given: Given, pasted_only: bool) -> bool:
    one, two, three, five, four = st.columns([3, 2, 2, 3, 2], vertical_alignment="bottom")
    with one:
        format = format_input()
    encoding = two.selectbox(
        "Encoding",
        ENCODINGS,
        accept_new_options=True,
        help="Choose one, or type any other.",
        disabled=pasted_only,
    )
    column = three.selectbox(
        "Tag column",
        TAG_COLUMNS,
        accept_new_options=True,
        help="Where the gold tags are: UPOS (coarse) or XPOS (fine) in CoNLL files, else a "
        "column's number or header. None reads the words alone.",
    )
    with four.popover("Tag map", width="stretch"):
        tag_map = st.file_uploader(
            "Rename the tags by a file with an old and a new tag on each line"
        )

    extra = five.text_input(
        "Extra word characters",
        help="What else counts as a letter in raw text, such as an apostrophe at a word's edge.",
    )
    names = selection.corpus_titles(workspace)
    base = st.session_state.setdefault("base", selection.get("corpus") or "")
    joining = base in names and st.checkbox(
        plain(f"Add this text to {shorten(names[base])}"),
        help="Makes a new corpus of both. All of it trains, and only tagged tokens score.",
    )
    encoding = "utf-8" if pasted_only else encoding
    request = list(given), format, encoding, column, tag_map and tag_map.file_id, extra, joining
    if st.session_state.get("reading", (None,))[0] != request:
        try:
            with st.spinner("Reading"):
                corpus = read_corpus(
                    *(make() for make in given.values()),
                    format=format,
                    encoding=encoding,
                    tag_column=None if column == AUTOMATIC else column,
                    tag_map=as_upload(tag_map) if tag_map else None,
                    word_characters=extra,
                )
                corpus = join_corpora(workspace.corpus(base), corpus) if joining else corpus
                added = workspace.add_corpus(corpus)
        except (PosmiError, OSError) as error:
            st.session_state["reading"] = request, explain(error)
        else:
            st.session_state["reading"] = request, None
            _replace_draft(workspace, corpus.digest, added)
            selection.choose_corpus(corpus.digest)
            st.rerun()

    if problem := st.session_state["reading"][1]:
        st.error(plain(problem), icon=":material/error:")
    with suppress(PosmiError):  # an empty or binary file has no lines to show
        lines = InputFile(next(iter(given.values()))(), encoding).sample[:12]
        opening = st.expander("The first lines, as they are in the file", expanded=bool(problem))
        opening.code("\n".join(f"{n:>3}  {line[:200]}" for n, line in lines), language=None)
    return not problem


def _replace_draft(workspace: Workspace, digest: str, added: bool) -> None:
    """A corrected reading takes the place of the one that this upload stored a moment ago."""
    draft = st.session_state.get("draft")
    if draft != digest:
        if draft and not workspace.runs(draft):
            workspace.delete_corpus(draft)
        st.session_state["draft"] = digest if added else None


def _import_control(workspace: Workspace) -> None:
    with st.popover("Import a run", icon=":material/upload:", type="tertiary"), friendly_errors():
        key = f"import-{st.session_state.get('imports', 0)}"
        label = "A run that posmi exported; or, for the chosen corpus, another tool's output"
        help = "Another tool's output is a Brown paths file, or a label for each token."
        if file := st.file_uploader(label, key=key, help=help):
            corpus = workspace.corpus(digest) if (digest := selection.get("corpus")) else None
            run = import_run(as_upload(file), corpus, workspace=workspace)
            st.session_state["imports"] = st.session_state.get("imports", 0) + 1
            selection.choose_corpus(run.record.corpus)
            selection.choose("run", run.id)
            go_to("lexicon")
