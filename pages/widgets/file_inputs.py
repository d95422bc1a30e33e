"""Uploads, and the controls that say how a file is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import actions
from pages.widgets.markup import plain
from pages.widgets.state import remembered, renew, widget_key
from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats import FORMATS
from posmi_core.figures.style import shorten

AUTOMATIC = "Automatic"
ENCODINGS = ("utf-8", "latin-1", "cp1252", "utf-16", "cp1251", "shift_jis", "gb18030")


@dataclass
class _Uploaded:
    files: list[UploadedFile] = field(default_factory=list)
    kept: bool = False  # whether they outlive the uploader that took them


def as_upload(file: UploadedFile) -> Upload:
    return Upload(file.name, file.getvalue())


def lasting_uploader(label: str, name: str, **options: Any) -> list[UploadedFile]:
    """Streamlit empties an uploader when the user leaves the page. This keeps its files."""
    held = remembered(_Uploaded, name)
    held.kept |= widget_key(name) not in st.session_state
    given = st.file_uploader(label, key=widget_key(name), **options)
    if given or not held.kept:
        held.files = given if isinstance(given, list) else [given] if given else []
        held.kept = False
    elif held.files:
        more = f" and {len(held.files) - 1:,} more" * (len(held.files) > 1)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/draft: {plain(shorten(held.files[0].name, 60))}{more}")
            actions.button(
                "Close",
                f"close-{name}",
                lambda: clear_uploader(name),
                held.files[0].file_id,
                icon=":material/close:",
                type="tertiary",
                help="Puts the file away. What has been stored from it stays.",
            )
    return held.files


def clear_uploader(name: str) -> None:
    remembered(_Uploaded, name).files = []
    renew(name)


def format_input(key: str, titles: Mapping[str, str] | None = None) -> str | None:
    """A choice of a corpus's formats, or of others whose `titles` are given by their names."""
    help = (
        "For text without tags: in raw text posmi finds the sentences and the words; with a "
        "sentence to a line, only the words; and tokenised text is split at its spaces alone."
    )
    titled = titles or {name: entry.title for name, entry in FORMATS.items()}
    options: dict[str | None, str] = {None: AUTOMATIC} | dict(titled)
    return st.selectbox(
        "Format",
        options,
        format_func=options.__getitem__,
        key=key,
        placeholder=AUTOMATIC,
        help=None if titles else help,
        persist_state="session",
    )


def encoding_input(key: str) -> str:
    return st.selectbox(
        "Encoding",
        ENCODINGS,
        key=key,
        accept_new_options=True,
        help="Choose one, or type any other.",
        persist_state="session",
    )
