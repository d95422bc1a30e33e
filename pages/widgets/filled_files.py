"""A file of the user's that has been given back with guesses."""

from collections.abc import Container
from pathlib import PurePath

import streamlit as st
from streamlit import column_config as columns

from pages.widgets import display
from pages.widgets.markup import plain
from pages.widgets.messages import without_flags
from posmi_core.exports.filling import FilledFile
from posmi_core.exports.filling.filler import PROBABILITY, TAG
from posmi_core.figures.style import shorten

COLUMNS = {
    "line": columns.NumberColumn("Line", help="In the file that you gave."),
    TAG: columns.TextColumn("Guess"),
    PROBABILITY: columns.NumberColumn("Model's probability", format="%.2f"),
}


def show_filled(filled: FilledFile, file_name: str, already_said: Container[str] = ()) -> None:
    """Draw its download, the notes on it but for those already said, and its guesses."""
    given = PurePath(file_name)
    name = f"{given.stem}-posmi{given.suffix}"
    with st.container(horizontal=True, vertical_alignment="center"):
        label = plain(f"Download {shorten(name, 50)}")
        display.download_button(
            label, lambda: filled.data, name, type="primary" if filled.guesses else "secondary"
        )
        st.caption(
            f"Read as {filled.title}. Guesses added: {len(filled.guesses):,}. "
            f"Classes that were there, and stay: {filled.kept:,}."
        )
    if notes := [plain(without_flags(note)) for note in filled.notes if note not in already_said]:
        st.info("\n\n".join(notes), icon=":material/info:")
    if filled.guesses:
        display.word_table(filled.table(), "guesses", config=COLUMNS)
