"""The user's own text, given back with classes."""

from pathlib import PurePath

import streamlit as st
from streamlit import column_config as columns

from pages.widgets import display
from pages.widgets.file_inputs import encoding_input, format_input, lasting_uploader
from pages.widgets.markup import plain
from pages.widgets.messages import without_flags
from pages.widgets.navigation import link_to
from pages.widgets.upload_results import result_of_upload
from posmi_core.corpus.files import FileLayout, Upload
from posmi_core.exports.filling import FilledFile, fill_file
from posmi_core.exports.filling.filler import PROBABILITY, TAG
from posmi_core.exports.filling.fillers import FILLERS
from posmi_core.figures.style import shorten
from posmi_core.store.run import Run

MOST_ROWS = 5_000
COLUMNS = {
    "line": columns.NumberColumn("Line", help="In the file that you gave."),
    "word": columns.TextColumn("Word"),
    TAG: columns.TextColumn("Guess"),
    PROBABILITY: columns.NumberColumn("Model's probability", format="%.2f"),
}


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
        _show_filled(filled, PurePath(file.name))


def _show_filled(filled: FilledFile, given: PurePath) -> None:
    name = f"{given.stem}-posmi{given.suffix}"
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download_button(
            plain(f"Download {shorten(name, 50)}"), lambda: filled.data, name, type="primary"
        )
        st.caption(
            f"Read as {filled.title}. Guesses added: {len(filled.guesses):,}. "
            f"Classes that were there, and stay: {filled.kept:,}."
        )
    for note in filled.notes:
        st.info(plain(without_flags(note)), icon=":material/info:")
    if filled.guesses:
        display.table(filled.table().head(MOST_ROWS), "guesses", config=COLUMNS)
        if len(filled.guesses) > MOST_ROWS:
            st.caption(f"These are the first {MOST_ROWS:,}. The file has them all.")
