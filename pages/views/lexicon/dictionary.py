"""The user's own dictionary beside the texts: what it covers, lacks and may have wrong."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit import column_config as columns

from pages.widgets import actions, display
from pages.widgets.dictionary_input import UploadedDictionary, dictionary_input
from pages.widgets.filled_files import show_filled
from pages.widgets.markup import plain
from pages.widgets.messages import describe, without_flags
from pages.widgets.state import remembered
from pages.widgets.subjects import Subject
from pages.widgets.tag_review import review_tags, teach_batch
from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.dictionary import read_dictionary
from posmi_core.exports.filling import FilledFile, fill_file
from posmi_core.exports.filling.fillers import DICTIONARIES
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.batches import from_dictionary
from posmi_core.teaching.dictionary_comparison import Comparison

MOST_ROWS = 1_000
COLUMNS = {
    "listed": columns.TextColumn("In the dictionary"),
    "class": columns.TextColumn("Used as", help="The class whose words it is used most like."),
    "probability": columns.NumberColumn("Model's probability", format="%.2f"),
    "example": columns.TextColumn("Example", width="large"),
    "translation": columns.TextColumn("Translation", width="large"),
    "line": None,  # these are in the download only
    "sentence": None,
    "reference": None,
}


class _Report(NamedTuple):
    dictionary: Dictionary
    is_new: bool
    coverage: dict[str, float]
    missing: pd.DataFrame
    contradicted: pd.DataFrame
    filled: FilledFile | str  # or why it cannot be


@dataclass
class _LastReport:
    about: tuple[object, ...] = ()
    report: _Report | None = None


def _report(run: Run, uploaded: UploadedDictionary) -> _Report:
    dictionary, format = uploaded.dictionary, DICTIONARIES[uploaded.dictionary.format]
    comparison = Comparison(run.session, dictionary)
    try:
        filled: FilledFile | str = fill_file(
            run, uploaded.file, uploaded.layout, format, uploaded.encoding, uploaded.tag_column
        )
    except PosmiError as error:
        filled = describe(error)
    lists = comparison.missing(MOST_ROWS), comparison.contradicted(MOST_ROWS)
    return _Report(dictionary, comparison.is_new, comparison.coverage(), *lists, filled)


def show_dictionary(run: Run) -> None:
    if not (uploaded := dictionary_input()):
        st.caption(
            "Teach the run your own classes. See how much of the text the dictionary covers, which "
            "words it lacks and which classes may be wrong, and get it back with a guess for each "
            "entry that has no class."
        )
        return
    last, about = remembered(_LastReport), (uploaded, run.revision)
    if last.about != about:
        with st.spinner("Comparing it with the texts"):
            last.report, last.about = _report(run, uploaded), about
    if report := last.report:
        _figures(report)
        _teach_button(run, report, uploaded.file.name, hash(about))
        review_tags(run, "dictionary")
        _lists(report)
        _guesses(report, uploaded.file.name)


def _figures(report: _Report) -> None:
    figures = {
        "Entries": ("{entries:,}", "With affixes and phrases."),
        "With a class": ("{with_class:,}", "Guesses that posmi added do not count."),
        "Found in the texts": ("{in_texts:,}", "Entries whose headword the corpus has."),
        "Text with an entry": ("{listed:.0f}%", "Of all tokens, punctuation included."),
        "Text with a class": ("{coverage:.0f}%", "The tokens whose entry has a class."),
    }
    for cell, (label, (value, help)) in zip(st.columns(5), figures.items(), strict=True):
        cell.metric(label, value.format_map(report.coverage), help=help)
    aside = "Set aside, unless the text has them as words: affixes and clitics, {affixes:,}; "
    aside = (aside + "phrases, {phrases:,}.").format_map(report.coverage)
    st.caption(plain(without_flags(" ".join([*report.dictionary.notes, aside]))))


def _teach(run: Run, dictionary: Dictionary, name: str) -> str:
    batch = from_dictionary(read_dictionary(dictionary, run.corpus.text), name)
    return teach_batch(run, "dictionary", batch)


def _teach_button(run: Run, report: _Report, file_name: str, seen: int) -> None:
    actions.button(
        "Teach the run these classes",
        f"teach-dictionary-{seen}",
        partial(_teach, run, report.dictionary, file_name),
        Subject.of(run),
        icon=":material/school:",
        help="The run then tags in the dictionary's classes. The lists do not wait for that.",
        disabled=not report.is_new,
    )


def _guesses(report: _Report, file_name: str) -> None:
    st.subheader("Guesses for entries that have no class", anchor=False)
    dictionary, filled = report.dictionary, report.filled
    if isinstance(filled, str):
        st.caption(plain(filled))
    else:
        show_filled(filled, file_name, already_said=[*dictionary.notes, dictionary.summary])


def _lists(report: _Report) -> None:
    _list(report.missing, "missing", "Frequent words that it lacks", "It has every word.")
    _list(
        report.contradicted,
        "contradicted",
        "Entries that the texts contradict",
        "The texts contradict none. Only words that occur three times or more are judged.",
    )


def _list(rows: pd.DataFrame, name: str, title: str, nothing: str) -> None:
    st.subheader(title, anchor=False)
    if rows.empty:
        st.caption(nothing)
    else:
        display.word_table(rows, name, config=COLUMNS)
