"""The one place where the app takes a user's dictionary. Each corpus keeps its own."""

from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from pages.widgets import selection
from pages.widgets.file_inputs import as_upload, encoding_input, lasting_uploader
from pages.widgets.layout_inputs import Findings, layout_inputs
from pages.widgets.state import remembered
from posmi_core.corpus.dictionaries import read_entries
from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.files import FileLayout, Upload

LABEL = "Your dictionary: LIFT from FLEx, Toolbox, CLDF entries, or a table in CSV or xlsx"


class DictionaryFile(NamedTuple):
    """An upload, and how the user has asked for it to be read."""

    id: str
    encoding: str
    layout: FileLayout
    tag_column: str | None


@dataclass
class LoadedDictionary:
    request: DictionaryFile | None = None
    upload: Upload | None = None
    dictionary: Dictionary | None = None  # unless it could not be read
    found: Findings = field(default_factory=Findings)


def _name() -> str:
    return f"dictionary-{selection.get('corpus')}"


def loaded_dictionary() -> LoadedDictionary:
    """Return what `dictionary_input` has last read for the chosen corpus. It draws nothing."""
    return remembered(LoadedDictionary, _name())


def dictionary_input() -> Dictionary | None:
    """Draw the uploader and its options, and return the dictionary if there is a readable one."""
    loaded = loaded_dictionary()
    if not (files := lasting_uploader(LABEL, _name())):
        loaded.request = loaded.upload = loaded.dictionary = None
        return None
    file = files[-1]
    if not (loaded.request and loaded.request.id == file.file_id):
        loaded.upload, loaded.found = as_upload(file), Findings()
    with st.expander("How to read it"):
        layout, tag_column = layout_inputs(key := f"dictionary-{file.file_id}", loaded.found)
        with st.columns(4)[0]:
            encoding = encoding_input(f"encoding-{key}")
    if loaded.request != (request := DictionaryFile(file.file_id, encoding, layout, tag_column)):
        try:
            column = tag_column and tag_column.strip().lower()
            loaded.dictionary = read_entries(as_upload(file), encoding, layout, column)
            loaded.found.note_success()
        except Exception as error:
            loaded.dictionary = None
            loaded.found.note_failure(error)
        loaded.request = request
        st.rerun()  # the controls may have names to offer now
    loaded.found.show_problem()
    return loaded.dictionary
