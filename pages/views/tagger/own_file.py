"""The user's own text, given back with classes."""

from dataclasses import dataclass, field
from pathlib import PurePath

import streamlit as st
from streamlit import column_config as columns

from pages.widgets import display
from pages.widgets.file_inputs import as_upload, encoding_input, format_input, lasting_uploader
from pages.widgets.layout_inputs import Findings, layout_inputs
from pages.widgets.markup import plain
from pages.widgets.messages import without_flags
from pages.widgets.navigation import link_to
from pages.widgets.state import remembered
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


@dataclass
class _LastFilling:
    file: str = ""
    request: tuple[object, ...] = ()
    filled: FilledFile | None = None
    found: Findings = field(default_factory=Findings)


def show_filling(run: Run) -> None:
    label = "A text from FLEx, ELAN or Toolbox, or a table of words or sentences"
    if not (files := lasting_uploader(label, "own-file")):
        link_to("lexicon", "A dictionary is filled on the Lexicon page", "Your dictionary")
        return
    file, last = files[0], remembered(_LastFilling)
    if last.file != file.file_id:
        last.file, last.found = file.file_id, Findings()
    key, cells = f"fill-{file.file_id}", st.columns(4)
    with cells[0]:
        format = format_input(f"format-{key}", {n: filler.title for n, filler in FILLERS.items()})
    with cells[1]:
        encoding = encoding_input(f"encoding-{key}")
    layout, tag_column = layout_inputs(key, last.found)
    request = (file.file_id, run.revision, format, encoding, layout, tag_column)
    if last.request != request:
        with st.spinner("Filling"):
            try:
                last.filled = fill_file(run, as_upload(file), layout, format, encoding, tag_column)
                last.found.note_success()
            except Exception as error:
                last.filled = None
                last.found.note_failure(error)
            last.request = request
        st.rerun()  # the controls may have names to offer now
    last.found.show_problem()
    if last.filled:
        _show_filled(last.filled, PurePath(file.name))


def _show_filled(filled: FilledFile, given: PurePath) -> None:
    name = f"{given.stem}-posmi{given.suffix}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            plain(f"Download {shorten(name, 50)}"),
            lambda: filled.data,
            name,
            on_click="ignore",
            type="primary",
            icon=":material/download:",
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
