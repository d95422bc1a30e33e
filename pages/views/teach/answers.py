"""All that the run has been told, to look through, change and withdraw."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.views.teach.status import show_status
from pages.widgets import actions, display
from pages.widgets.edit_controls import change
from pages.widgets.subjects import Subject
from pages.widgets.tag_choices import Choice, palette, relayed
from posmi_core.api.teaching import answers
from posmi_core.corpus.metadata import REFERENCE, TRANSLATION
from posmi_core.figures.teaching import question_card, sentence_line, tag_buttons
from posmi_core.model.edits import USER
from posmi_core.store.run import Revision, Run
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.matching import Row
from posmi_core.teaching.recording import record, withdraw
from posmi_core.teaching.sheets import ALWAYS, CHECK, ELSEWHERE, HERE
from posmi_core.teaching.sources import from_frame
from posmi_core.teaching.tag_names import offered_tags

MOST_ROWS = 20_000
COLUMNS: dict[str, Any] = {name: name.title() for name in (*Row._fields, REFERENCE, TRANSLATION)}


@st.cache_resource(max_entries=2, show_spinner=False)
def _table(key: int, _revision: Revision) -> pd.DataFrame:
    return answers(_revision.run)


def show_answers(run: Run) -> None:
    if (every := _table(hash(revision := run.revision), revision)).empty:
        st.info("There is no answer yet. Begin under Questions.", icon=":material/info:")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            "Search",
            placeholder="A word or a tag",
            icon=":material/search:",
            width=240,
            key="answers-search",
            persist_state="session",
        ).strip()
        scope = st.segmented_control(
            "Scope", list(every["scope"].unique()), key=f"scope-{run.id}", persist_state="session"
        )
    rows = every[every["scope"] == scope] if scope else every
    if query:
        found = rows["word"].str.contains(query, case=False, regex=False)
        rows = rows[found | (rows["tag"].str.casefold() == query.casefold())]
    rows, key = rows[::-1][:MOST_ROWS], hash((revision, query, scope))
    event = st.dataframe(
        rows,
        key=f"answers-{key}",  # a new key clears the selection
        hide_index=True,
        height=30 * min(max(len(rows), 1), 8) + 36,
        row_height=30,
        placeholder="–",
        column_config=COLUMNS,
        on_select="rerun",
        selection_mode="multi-row",
    )
    chosen = rows.iloc[event["selection"]["rows"]]
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download(every, "answers", label="All answers, as CSV")
        actions.button(
            "Withdraw",
            f"withdraw-{hash((key, *chosen.index))}",
            partial(change, run, partial(_withdraw, run, chosen)),
            Subject.of(run),
            icon=":material/delete:",
            disabled=chosen.empty,
        )
        cut = f" {MOST_ROWS:,} are shown." * (len(rows) == MOST_ROWS)
        st.caption(f"Tick one to change its tag, or several to withdraw them.{cut}")
    with st.container():
        if len(chosen) == 1:
            _show_one(run, chosen, f"{key}-{chosen.index[0]}")
    show_status(run)


def _batch(run: Run, rows: pd.DataFrame) -> AnswerBatch:
    return from_frame(run.corpus.text, rows)


def _withdraw(run: Run, rows: pd.DataFrame, editor: Editor) -> None:
    withdraw(editor, _batch(run, rows))


def _show_one(run: Run, chosen: pd.DataFrame, about: str) -> None:
    old, row = _batch(run, chosen), chosen.iloc[0]
    positions = [*old.answers, *old.checks]

    def replace(choice: Choice, editor: Editor) -> None:
        scope = row["scope"]
        if positions and scope != CHECK:
            scope = ALWAYS if choice.always else HERE
        _withdraw(run, chosen, editor)
        editor.summary.clear()
        new = _batch(run, chosen.assign(tag=choice.tag, scope=scope))
        new.on_screen, new.source = True, USER
        for word, classes in new.listed.items():  # an entry keeps its other classes
            classes += map(editor.corrections.name_of, editor.corrections.listed.get(word, ()))
        record(editor, new)

    if positions:
        card = question_card(run.corpus, positions[0])
    elif row["scope"] == ELSEWHERE:
        card = sentence_line(next(iter(old.elsewhere)), int(row["token"]) - 1)
    else:
        card = sentence_line([row["word"]], 0)
    tags = list(dict.fromkeys([*offered_tags(run.corrections), row["tag"]]))
    buttons = tag_buttons(tags, run.cluster_names, None, bool(old.answers), [row["tag"]])
    content = f'<div class="posmi-question">{card}</div>{palette(buttons, 0)}'
    relayed(content, "answer", about, lambda choice: change(run, partial(replace, choice)))
