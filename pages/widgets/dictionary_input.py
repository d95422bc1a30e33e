"""The one place where the app takes a user's dictionary. Each corpus keeps its own."""

from dataclasses import dataclass

import streamlit as st

from pages.widgets import selection
from pages.widgets.file_inputs import encoding_input, lasting_uploader
from pages.widgets.upload_results import result_of_upload
from posmi_core.corpus.dictionaries import read_entries
from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.files import FileLayout, Upload, column_key

LABEL = "Your dictionary: LIFT from FLEx, Toolbox, CLDF entries, or a table in CSV or xlsx"


@dataclass(frozen=True, eq=False)
class UploadedDictionary:
    """A dictionary, with its file and how that was read."""

    dictionary: Dictionary
    file: Upload
    encoding: str
    layout: FileLayout
    tag_column: str | None


def dictionary_input() -> UploadedDictionary | None:
    """Draw the uploader and its options, and return the dictionary if there is a readable one."""
    name = f"dictionary-{selection.get('corpus')}"
    if not (files := lasting_uploader(LABEL, name)):
        return None
    with (options := st.expander("How to read it")), st.columns(4)[0]:
        encoding = encoding_input(f"encoding-{name}-{files[0].file_id}")

    def read(file: Upload, layout: FileLayout, tag_column: str | None) -> UploadedDictionary:
        entries = read_entries(file, encoding, layout, column_key(tag_column))
        return UploadedDictionary(entries, file, encoding, layout, tag_column)

    return result_of_upload(name, files[0], read, (encoding,), options)
