"""The controls that add translations and word lists to a text, and choose its layers' tiers."""

from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets.file_inputs import AUTOMATIC, as_upload, clear_uploader, lasting_uploader
from pages.widgets.layout_inputs import MOST_LISTED, Findings

NONE = "None"


class LayerOptions(NamedTuple):
    translations: tuple[UploadedFile, ...]
    word_lists: tuple[UploadedFile, ...]
    translation_tiers: tuple[str, ...]
    gloss_tier: str | None
    morpheme_tier: str | None

    def as_arguments(self) -> dict[str, Any]:
        """These options as `read_corpus` takes them."""
        return {
            "translation": list(map(as_upload, self.translations)),
            "word_list": list(map(as_upload, self.word_lists)),
            "translation_tier": self.translation_tiers,
            "gloss_tier": self.gloss_tier,
            "morpheme_tier": self.morpheme_tier,
        }


def layer_inputs(key: str, tab: str, found: Findings) -> LayerOptions:
    """Draw the controls. `key` names both the tab and the text that it now holds."""
    choices = [*list(found.layer_tiers or found.tiers or found.columns)[:MOST_LISTED], NONE]
    cells = st.columns(4, vertical_alignment="bottom")
    translation_tiers = cells[0].multiselect(
        "Translation tier",
        choices,
        key=f"translation-tier-{key}",
        accept_new_options=True,
        placeholder=AUTOMATIC,
        help="The tiers, markers or columns with each sentence's free translation.",
        persist_state="session",
    )

    def tier(cell: int, label: str, help: str) -> str | None:
        chosen = cells[cell].selectbox(
            label,
            [AUTOMATIC, *choices],
            key=f"{label}-{key}",
            accept_new_options=True,
            help=help,
            persist_state="session",
        )
        return None if chosen == AUTOMATIC else chosen

    gloss_tier = tier(1, "Gloss tier", "The tier, marker or column with each word's gloss.")
    help = "The tier, marker or column that cuts each word into morphemes."
    morpheme_tier = tier(2, "Morpheme tier", help)
    with cells[3].popover("Translation or word list", icon=":material/translate:"):
        translations = lasting_uploader(
            "A translation: USFM, matched by verse, or plain text, matched by line",
            f"translation-{tab}",
            accept_multiple_files=True,
            help="Empty lines count, and a line of <range> joins a verse to the one above.",
        )
        word_lists = lasting_uploader(
            "A word list: words with their meanings",
            f"word-list-{tab}",
            accept_multiple_files=True,
            help="A table with a column such as Gloss, or a dictionary in LIFT, Toolbox or CLDF.",
        )
    files = tuple(translations), tuple(word_lists)
    return LayerOptions(*files, tuple(translation_tiers), gloss_tier, morpheme_tier)


def clear_layer_files(tab: str) -> None:
    """Put away the translations and word lists that were given for a tab's last text."""
    clear_uploader(f"translation-{tab}")
    clear_uploader(f"word-list-{tab}")
