"""The user's own text, given back with classes."""

import streamlit as st

from pages.widgets.file_inputs import encoding_input, format_input, lasting_uploader
from pages.widgets.filled_files import show_filled
from pages.widgets.navigation import link_to
from pages.widgets.upload_results import result_of_upload
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.exports.filling import FilledFile, fill_file
from posmi_core.exports.filling.fillers import FILLERS
from posmi_core.store.run import Run


def show_filling(run: Run) -> None:
    label = "A text from FLEx, ELAN or Toolbox, or a table of words or sentences"
    if not (files := lasting_uploader(label, "to-fill")):
        link_to("lexicon", "A dictionary is filled on the Lexicon page", "Your dictionary")
        return
    file, cells = files[0], st.columns(4)
    with cells[0]:
        titles = {name: filler.title for name, filler in FILLERS.items()}
        format = format_input(f"format-fill-{file.file_id}", titles)
    with cells[1]:
        encoding = encoding_input(f"encoding-fill-{file.file_id}")

    def fill(upload: Upload, layout: FileLayout, tag_column: str | None) -> FilledFile:
        return fill_file(run, upload, layout, format, encoding, tag_column)

    if filled := result_of_upload("fill", file, fill, (run.revision, format, encoding)):
        show_filled(filled, file.name)
