"""The controls that say how a file is read."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats import FORMATS

AUTOMATIC = "Automatic"
ENCODINGS = ("utf-8", "latin-1", "cp1252", "utf-16", "cp1251", "shift_jis", "gb18030")


def as_upload(file: UploadedFile) -> Upload:
    return Upload(file.name, file.getvalue())


def format_input(key: str) -> str | None:
    titles = {None: AUTOMATIC} | {name: entry.title for name, entry in FORMATS.items()}
    return st.selectbox(
        "Format",
        titles,
        format_func=titles.__getitem__,
        key=key,
        placeholder=AUTOMATIC,
        help="For text without tags: in raw text posmi finds the sentences and the words; with a "
        "sentence to a line, only the words; and tokenised text is split at its spaces alone.",
    )
