"""Reading what was uploaded or pasted, and the controls that correct that reading."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.views.corpus.layer_inputs import LayerOptions, clear_layer_files, layer_inputs
from pages.widgets import actions, selection
from pages.widgets.file_inputs import (
    as_upload,
    clear_uploader,
    encoding_input,
    format_input,
    lasting_uploader,
)
from pages.widgets.layout_inputs import Findings, layout_inputs, show_samples
from pages.widgets.markup import plain
from pages.widgets.state import remembered, renew, widget_key
from posmi_core.corpus.files import FileLayout, InputFile, Upload
from posmi_core.corpus.reading import join_corpora, read_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, quote

Inputs = dict[str, Callable[[], Upload]]
"""A function that gives each file, by the file's id or the pasted text. None is copied in vain."""

Tab = Literal["upload", "paste"]


class _Options(NamedTuple):
    format: str | None
    encoding: str
    layout: FileLayout
    column: str | None
    tag_map: UploadedFile | None
    word_characters: str
    add_to: str | None  # a corpus's digest
    layers: LayerOptions


@dataclass
class _LastReading:
    inputs: tuple[str, ...] = ()
    options: _Options | None = None
    found: Findings = field(default_factory=Findings)
    stored: str | None = None  # the digest of the corpus that it added, if that was new
    name: str = ""  # which that corpus had at first
    base: str | None = None  # the corpus that was open before, which the text can be added to


def read_inputs(workspace: Workspace, inputs: Inputs, tab: Tab) -> bool:
    """Store the given text as a corpus, and choose that. Return whether it cannot be read."""
    last = remembered(_LastReading, tab)
    if last.inputs and (not inputs or (tab == "upload" and inputs.keys().isdisjoint(last.inputs))):
        renew(f"reading-{tab}")  # what was set for one file would misread the next
        clear_uploader(f"map-{tab}")
        clear_layer_files(tab)
        last.inputs, last.found = (), Findings()
    if not last.inputs:
        last.base = selection.get("corpus")
    if not inputs:
        return False
    options, found = _controls(workspace, tab, last), last.found
    if (last.inputs, last.options) != (tuple(inputs), options):
        with st.spinner("Reading"):
            actions.attempt(lambda: _store(workspace, inputs, options, last))
        st.rerun()
    found.show_problem()
    if (samples := found.tiers | found.layer_tiers or found.columns) and not found.choices:
        with st.expander(f"The file's {'tiers' if found.tiers else 'columns'}"):
            show_samples(samples)
    with suppress(PosmiError):  # an empty or binary file has no lines to show
        lines = InputFile(next(iter(inputs.values()))(), options.encoding).sample[:12]
        expanded = bool(found.problem) and not found.choices
        box = st.expander("The first lines, as they are in the file", expanded=expanded)
        box.code("\n".join(f"{n:>3}  {line[:200]}" for n, line in lines), language=None)
    return bool(found.problem)


def _controls(workspace: Workspace, tab: Tab, last: _LastReading) -> _Options:
    key, encoding = widget_key(f"reading-{tab}"), "utf-8"
    cells = iter(st.columns(4, vertical_alignment="bottom"))
    with next(cells):
        format = format_input(f"format-{key}")
    if tab == "upload":
        with next(cells):
            encoding = encoding_input(f"encoding-{key}")
    extra = next(cells).text_input(
        "Extra word characters",
        key=f"extra-{key}",
        help="What else counts as a letter, like an apostrophe at a word's edge.",
        persist_state="session",
    )
    with next(cells).popover("Tag map"):
        label = "Rename the tags by a file with an old and a new tag on each line"
        tag_map = next(iter(lasting_uploader(label, f"map-{tab}")), None)
    layout, column = layout_inputs(key, last.found)
    layers = layer_inputs(key, tab, last.found)
    title = selection.corpus_titles(workspace).get(last.base or "")
    joining = title and st.checkbox(
        plain(f"Add this text to {quote(title, 40)}"),
        key=f"join-{key}",
        help="Makes a new corpus of both. All of it trains, and only tagged tokens score.",
        persist_state="session",
    )
    base = last.base if joining else None
    return _Options(format, encoding, layout, column, tag_map, extra, base, layers)


def _read(workspace: Workspace, inputs: Inputs, options: _Options) -> Corpus:
    corpus = read_corpus(
        *(make() for make in inputs.values()),
        format=options.format,
        encoding=options.encoding,
        tier=options.layout.tiers,
        word_column=options.layout.word_column,
        header=options.layout.header,
        tag_column=options.column,
        tag_map=as_upload(options.tag_map) if options.tag_map else None,
        word_characters=options.word_characters,
        **options.layers.as_arguments(),
    )
    return join_corpora(workspace.corpus(options.add_to), corpus) if options.add_to else corpus


def _store(workspace: Workspace, inputs: Inputs, options: _Options, last: _LastReading) -> None:
    """Read and store the text. This replaces an earlier reading of the same text, if unused."""
    if last.inputs != tuple(inputs):
        last.stored = None
    elif last.options == options:  # a drawing that was cut short has read it
        return
    try:
        added = workspace.add_corpus(corpus := _read(workspace, inputs, options))
        if last.stored != corpus.digest:
            name = next((r.name for r in workspace.corpora() if r.digest == last.stored), last.name)
            if added and last.stored and name != last.name:
                workspace.rename_corpus(corpus.digest, name)
            if last.stored and not workspace.runs(last.stored):
                _discard(workspace, last.stored)
            last.stored, last.name = corpus.digest if added else None, corpus.name
        last.found.note_success(
            corpus.sources[-len(inputs) :] if options.add_to else corpus.sources
        )
        selection.choose_corpus(corpus.digest)
    except Exception as error:
        last.found.note_failure(error)
    last.inputs, last.options = tuple(inputs), options


def _discard(workspace: Workspace, digest: str) -> None:
    """Delete a reading that another has replaced, whose text is still in the box.

    It is erased for good only if the trash holds no run or experiment, which might need it.
    """
    before = workspace.trash()
    workspace.delete_corpus(digest)
    entries = workspace.trash()
    if all(entry.kind == "corpus" and not entry.runs for entry in entries):
        for id in {entry.id for entry in entries} - {entry.id for entry in before}:
            if (workspace.layout.trash / id / "corpora" / digest).exists():
                workspace.empty_trash([id])
