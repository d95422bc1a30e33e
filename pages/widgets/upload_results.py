"""Making something of an uploaded file, again whenever the user changes how it is read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets.file_inputs import as_upload
from pages.widgets.layout_inputs import Findings, layout_inputs
from pages.widgets.state import remembered
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.corpus.text import Corpus

T = TypeVar("T")


@dataclass
class _LastResult:
    file_id: str = ""
    request: tuple[object, ...] = ()
    value: Any = None
    found: Findings = field(default_factory=Findings)


def result_of_upload(
    name: str,
    file: UploadedFile,
    compute: Callable[[Upload, FileLayout, str | None], T],
    depends_on: tuple[object, ...],
    controls: DeltaGenerator | None = None,
) -> T | None:
    """Draw the controls for a file's tiers and columns, and return what `compute` makes of it.

    If that fails, show why and return None. Either outcome is kept, under the name, until the
    file, a control or `depends_on` changes.

    compute: takes the file, its layout and its tag column.
    controls: the container in which to draw the controls.
    """
    last = remembered(_LastResult, name)
    if last.file_id != file.file_id:
        last.file_id, last.request, last.found = file.file_id, (), Findings()
    found = last.found
    offered = [*found.tiers, *found.columns]
    with controls or st.container():
        layout, tag_column = layout_inputs(f"{name}-{file.file_id}", found)
    if last.request != (request := (layout, tag_column, *depends_on)):
        with st.spinner("Reading"):
            try:
                last.value = compute(as_upload(file), layout, tag_column)
                found.note_success(last.value.sources if isinstance(last.value, Corpus) else ())
            except Exception as error:
                last.value = None
                found.note_failure(error)
            last.request = request
    if offered != [*found.tiers, *found.columns]:
        st.rerun()  # so that the controls offer them
    found.show_problem()
    value: T | None = last.value
    return value
