"""Adding a corpus: the upload, the controls that correct its reading, and the demo."""

from contextlib import suppress

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import selection
from pages.widgets.markup import plain
from posmi_core.corpus.demo import demo_corpus
from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.formats import FORMATS
from posmi_core.corpus.reading import read_corpus
from posmi_core.errors import PosmiError, explain
from posmi_core.workspace.store import Workspace

AUTOMATIC = "Automatic"
ENCODINGS = ("utf-8", "latin-1", "cp1252", "utf-16", "cp1251", "shift_jis", "gb18030")
TAG_COLUMNS = (AUTOMATIC, "UPOS", "XPOS", "2", "3", "4", "5", "None")


def as_upload(file: UploadedFile) -> Upload:
    return Upload(file.name, file.getvalue())


def add_corpus(workspace: Workspace, first_visit: bool) -> bool:
    """Returns whether files have been uploaded that could not be read."""
    with st.container(border=True):
        left, right = st.columns([3, 1], gap="large", vertical_alignment="center")
        files = left.file_uploader(
            "Upload one or several files, to be read as one corpus",
            accept_multiple_files=True,
            key=f"upload-{st.session_state.get('uploads', 0)}",
            help="CoNLL-U, CoNLL-X, word and tag columns, word/TAG, or text without tags.",
        )
        if right.button(
            "Try the demo",
            icon=":material/auto_awesome:",
            type="primary" if first_visit and not files else "secondary",
        ):
            corpus = demo_corpus()
            workspace.add_corpus(corpus)
            selection.choose_corpus(corpus.digest)
            clear_upload()
            st.rerun()
        right.caption("A synthetic corpus, with no download.")
        if not files:
            st.session_state.pop("reading", None)
            st.session_state.pop("draft", None)
            return False
        return not _read(workspace, files)


def clear_upload() -> None:
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1


def _read(workspace: Workspace, files: list[UploadedFile]) -> bool:
    one, two, three, four = st.columns(4, vertical_alignment="bottom")
    titles = {None: AUTOMATIC} | {name: entry.title for name, entry in FORMATS.items()}
    format = one.selectbox("Format", titles, format_func=titles.__getitem__, placeholder=AUTOMATIC)
    encoding = two.selectbox(
        "Encoding", ENCODINGS, accept_new_options=True, help="Choose one, or type any other."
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

    request = (
        [file.file_id for file in files],
        format,
        encoding,
        column,
        tag_map and tag_map.file_id,
    )
    if st.session_state.get("reading", (None,))[0] != request:
        try:
            with st.spinner("Reading"):
                corpus = read_corpus(
                    *map(as_upload, files),
                    format=format,
                    encoding=encoding,
                    tag_column=None if column == AUTOMATIC else column,
                    tag_map=as_upload(tag_map) if tag_map else None,
                )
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
        lines = InputFile(as_upload(files[0]), encoding).sample[:12]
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
