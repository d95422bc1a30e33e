"""Teaching a run a file's answers, once the user has seen which tags that would add."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from pages.widgets import actions
from pages.widgets.edit_controls import change_and_learn, last_step_id
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors, notify
from pages.widgets.state import remembered
from pages.widgets.subjects import Subject
from posmi_core.store.run import Run
from posmi_core.support.errors import counted, quote
from posmi_core.teaching.abbreviations import spelling_key
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.changes import describe_sources
from posmi_core.teaching.recording import record
from posmi_core.teaching.tag_names import TagMatch, match_tags, offered_tags

MOST_SHOWN = 40


@dataclass
class _UnconfirmedBatch:
    """A batch that has been read, and whose tags the user has yet to confirm."""

    batch: AnswerBatch | None = None
    afterwards: Callable[[], object] = str
    number: int = 0  # so that each batch has fields of its own


def _to_confirm(run: Run, batch: AnswerBatch) -> dict[str, TagMatch]:
    """Return the tags that are new, or are taken for another. The doubtful ones come first."""
    found = [
        (tag, match)
        for tag, match in match_tags(batch, run.corrections).items()
        if len(match.names) == 1
        and (match.is_new or spelling_key(tag) != spelling_key(match.names[0]))
    ]
    return dict(sorted(found, key=lambda pair: pair[1].perhaps is None))


def _apply(run: Run, batch: AnswerBatch, afterwards: Callable[[], object]) -> str:
    batch = replace(batch, notices=list(batch.notices))
    before, said = run.session, change_and_learn(run, partial(record, batch=batch))
    for notice in batch.notices + describe_sources(before, run.session):
        notify(notice, "info")
    afterwards()
    return said or "The run has these answers already." * bool(batch.tags() or batch.checks)


def teach_batch(
    run: Run, key: str, batch: AnswerBatch, afterwards: Callable[[], object] = str
) -> str:
    """An action. It teaches the batch at once, unless there are tags for `review_tags` to show."""
    waiting = remembered(_UnconfirmedBatch, f"{key}-{run.id}")
    waiting.batch = batch if _to_confirm(run, batch) else None
    waiting.afterwards, waiting.number = afterwards, waiting.number + 1
    return "" if waiting.batch else _apply(run, batch, afterwards)


def review_tags(run: Run, key: str) -> None:
    """Draw the tags of the batch that is waiting, if there is one, with a button to teach it."""
    waiting = remembered(_UnconfirmedBatch, f"{key}-{run.id}")
    if (batch := waiting.batch) is None:
        return
    matches, about = _to_confirm(run, batch), f"{key}-{waiting.number}-{last_step_id(run)}"
    with st.container(border=True):
        st.subheader(plain(f"Check the tags of {batch.source or 'these answers'}"), anchor=False)
        more = f" {len(matches) - MOST_SHOWN:,} rarer ones are not shown." * (
            len(matches) > MOST_SHOWN
        )
        st.caption(
            f"Nothing has been taught yet. The run has none of these as they are spelled.{more}"
        )
        buttons = st.container()  # above the fields, which may fill the screen
        with st.container(horizontal=True):
            shown = list(matches.items())[:MOST_SHOWN]
            confirmed = {tag: _tag_field(run, tag, match, about) for tag, match in shown}

        def apply() -> str:
            said = _apply(run, replace(batch, confirmed=confirmed), waiting.afterwards)
            waiting.batch = None
            return said

        with buttons, friendly_errors(), st.container(horizontal=True):
            actions.submit(
                "Teach with these tags",
                f"confirm-{about}",
                apply,
                Subject.of(run),
                doing="Learning",
                type="primary",
            )
            actions.button("Cancel", f"cancel-{about}", partial(setattr, waiting, "batch", None))


def _tag_field(run: Run, tag: str, match: TagMatch, about: str) -> str:
    """Return the name to read a tag as, or "" to leave its answers out."""
    offered, (name,) = offered_tags(run.corrections), match.names
    options = dict.fromkeys([name, *filter(None, [match.perhaps]), tag, *offered, ""])
    label = f"{quote(tag)}, {counted(match.uses, 'time')}"
    label += f". Is it {quote(match.perhaps)}?" if match.perhaps else ""

    def title(option: str) -> str:
        if not option:
            return "Leave these out"
        return option if option in offered or run.corrections.labelled(option) else f"New: {option}"

    return st.selectbox(plain(label), options, 0, title, f"tag-{about}-{tag}", width=205)
