"""Reading what was uploaded or pasted, and the controls that correct that reading."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import actions, selection
from pages.widgets.file_inputs import AUTOMATIC, ENCODINGS, as_upload, format_input
from pages.widgets.markup import plain
from pages.widgets.messages import describe
from pages.widgets.state import remembered
from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.reading import join_corpora, read_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.errors import PosmiError
from posmi_core.figures.style import shorten
from posmi_core.store.workspace import Workspace

TAG_COLUMNS = (AUTOMATIC, "UPOS", "XPOS", "2", "3", "4", "5", "None")

Given = dict[str, Callable[[], Upload]]  # by what identifies each, so that none is copied in vain
Source = Literal["upload", "paste"]


class _Options(NamedTuple):
    format: str | None
    encoding: str
    column: str
    tag_map: UploadedFile | None
    word_characters: str
    add_to: str | None  # a corpus's digest


@dataclass
class _LastReading:
    given: tuple[str, ...] = ()
    options: _Options | None = None
    problem: str | None = None
    stored: str | None = None  # the digest of the corpus that it added, if that was new
    base: str | None = None  # the corpus that was open before, which the text can be added to


def read_given(workspace: Workspace, given: Given, source: Source) -> bool:
    """Stores it as a corpus, and chooses that. Returns whether it cannot be read."""
    last = remembered(_LastReading, source)
    if not last.given:
        last.base = selection.get("corpus")
    if not given:
        last.given = ()
        return False
    options = _controls(workspace, source, last.base)
    if (last.given, last.options) != (tuple(given), options):
        with st.spinner("Reading"):
            actions.attempt(lambda: _store(workspace, given, options, last))
        st.rerun()
    if last.problem:
        st.error(plain(last.problem), icon=":material/error:")
    with suppress(PosmiError):  # an empty or binary file has no lines to show
        lines = InputFile(next(iter(given.values()))(), options.encoding).sample[:12]
        box = st.expander("The first lines, as they are in the file", expanded=bool(last.problem))
        box.code("\n".join(f"{n:>3}  {line[:200]}" for n, line in lines), language=None)
    return bool(last.problem)


def _controls(workspace: Workspace, source: Source, base: str | None) -> _Options:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        format, encoding = format_input(f"format-{source}"), "utf-8"
        if source == "upload":
            help = "Choose one, or type any other."
            encoding = st.selectbox("Encoding", ENCODINGS, accept_new_options=True, help=help)
        column = st.selectbox(
            "Tag column",
            TAG_COLUMNS,
            key=f"column-{source}",
            accept_new_options=True,
            help="Where the gold tags are: UPOS (coarse) or XPOS (fine) in CoNLL files, else a "
            "column's number or header. None reads the words alone.",
        )
        extra = st.text_input(
            "Extra word characters",
            key=f"extra-{source}",
            help="What else counts as a letter in raw text, like an apostrophe at a word's edge.",
        )
        tag_map = st.popover("Tag map").file_uploader(
            "Rename the tags by a file with an old and a new tag on each line", key=f"map-{source}"
        )
    title = selection.corpus_titles(workspace).get(base or "")
    joining = title and st.checkbox(
        plain(f"Add this text to {shorten(title)}"),
        key=f"join-{source}",
        help="Makes a new corpus of both. All of it trains, and only tagged tokens score.",
    )
    return _Options(format, encoding, column, tag_map, extra, base if joining else None)


def _read(workspace: Workspace, given: Given, options: _Options) -> Corpus:
    corpus = read_corpus(
        *(make() for make in given.values()),
        format=options.format,
        encoding=options.encoding,
        tag_column=None if options.column == AUTOMATIC else options.column,
        tag_map=as_upload(options.tag_map) if options.tag_map else None,
        word_characters=options.word_characters,
    )
    return join_corpora(workspace.corpus(options.add_to), corpus) if options.add_to else corpus


def _store(workspace: Workspace, given: Given, options: _Options, last: _LastReading) -> None:
    """Another reading of the same text takes the place of the last. Other text leaves that be."""
    if last.given != tuple(given):
        last.stored = None
    elif last.options == options:  # a drawing that was cut short has read it
        return
    try:
        added = workspace.add_corpus(corpus := _read(workspace, given, options))
        if last.stored != corpus.digest:
            if last.stored and not workspace.runs(last.stored):
                _discard(workspace, last.stored)
            last.stored = corpus.digest if added else None
        last.problem = None
        selection.choose_corpus(corpus.digest)
    except Exception as error:
        last.problem = describe(error)
    last.given, last.options = tuple(given), options


def _discard(workspace: Workspace, digest: str) -> None:
    """Past the trash, since the text is still in the box."""
    before = {entry.id for entry in workspace.trash()}
    workspace.delete_corpus(digest)
    for entry in workspace.trash():
        ours = (workspace.layout.trash / entry.id / "corpora" / digest).exists()
        if ours and entry.id not in before and not entry.runs:
            workspace.empty_trash([entry.id])
