"""The controls that say where in a file its text and its tags are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from pages.widgets.file_inputs import AUTOMATIC
from pages.widgets.messages import describe, show_error, without_flags
from posmi_core.corpus.files import FileLayout
from posmi_core.corpus.text import Source
from posmi_core.figures.markup import isolated
from posmi_core.support.errors import ChoiceError, TierError

NUMBERS = ("1", "2", "3", "4", "5")
HEADERS = {AUTOMATIC: None, "Yes": True, "No": False}
MOST_LISTED = 200


@dataclass
class Findings:
    """What the readings of a file have shown: its tiers or columns with samples, and any fault."""

    tiers: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    layer_tiers: dict[str, str] = field(default_factory=dict)  # if they are not the `tiers`
    problem: str | None = None
    choices: dict[str, str] = field(default_factory=dict)  # which the problem offers

    def note_success(self, sources: Iterable[Source] = ()) -> None:
        self.problem, self.choices = None, {}
        if sources := list(sources):
            self.tiers = {name: x for source in sources for name, x in source.tiers.items()}
            self.columns = {name: x for source in sources for name, x in source.columns.items()}
            self.layer_tiers = {name: x for s in sources for name, x in s.layer_tiers.items()}

    def note_failure(self, error: Exception) -> None:
        self.problem, self.choices = describe(error), {}
        if isinstance(error, ChoiceError):
            self.problem, self.choices = without_flags(error.question), error.choices
            (self.tiers if isinstance(error, TierError) else self.columns).update(error.choices)

    def show_problem(self) -> None:
        if self.problem:
            show_error(self.problem)
        if self.choices:
            show_samples(self.choices)


def show_samples(samples: Mapping[str, str]) -> None:
    rows = "".join(
        f'<tr><td class="tight"><b>{isolated(name)}</b></td><td>{isolated(sample, 90)}</td></tr>'
        for name, sample in list(samples.items())[:MOST_LISTED]
    )
    st.html(f'<div class="posmi-scroll"><table class="posmi-table">{rows}</table></div>')


def layout_inputs(key: str, found: Findings) -> tuple[FileLayout, str | None]:
    """Draw a row of controls for a file's tiers and columns. Return its layout and tag column."""
    tiers, columns = list(found.tiers)[:MOST_LISTED], list(found.columns)[:MOST_LISTED]
    cells = st.columns(4, vertical_alignment="bottom")
    chosen = cells[0].multiselect(
        "Tier",
        tiers,
        key=f"tier-{key}",
        accept_new_options=True,
        placeholder=AUTOMATIC,
        help="The tiers, markers or writing system that hold the language's own text, in a file "
        "from ELAN, Toolbox or FLEx. A name that you type may hold *, as in tx@*. "
        "A tier of morphemes is split at its breaks.",
        persist_state="session",
    )

    def column(at: int, label: str, options: Iterable[str], help: str) -> str | None:
        value = cells[at].selectbox(
            label,
            dict.fromkeys([AUTOMATIC, *options]),
            key=f"{label}-{key}",
            accept_new_options=True,
            help=help,
            persist_state="session",
        )
        return None if value == AUTOMATIC else value

    help = "The header or number of the column with a table's words, or its sentences."
    word = column(1, "Word column", [*columns, *NUMBERS], help)
    help = (
        "Where your own tags are: UPOS (coarse) or XPOS (fine) in CoNLL files, or else a column's "
        "header or number, or a tier. None reads the words alone."
    )
    others = () if tiers else NUMBERS if columns else ("UPOS", "XPOS", *NUMBERS)
    tag = column(2, "Tag column", [*tiers, *columns, *others, "None"], help)
    header = cells[3].selectbox(
        "The first row is a header",
        HEADERS,
        key=f"header-{key}",
        help="Whether a table begins with the names of its columns.",
        persist_state="session",
    )
    return FileLayout.of(chosen, word, HEADERS[header]), tag
