"""One token at a time: the questions that teach, and those that only measure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import streamlit as st

from pages.views.teach.status import show_curve, show_status
from pages.widgets.edit_controls import change, last_step_id, undo_button
from pages.widgets.state import remembered
from pages.widgets.tag_choices import Choice, answer_of, palette, relayed, verb_button
from pages.widgets.translations import equivalent_finder
from posmi_core.analysis.concordance import concordance, spread
from posmi_core.figures.concordance import concordance_table
from posmi_core.figures.markup import isolated
from posmi_core.figures.teaching import question_card, tag_buttons
from posmi_core.jobs.teaching import QUESTIONS, status_updater
from posmi_core.store.run import Run
from posmi_core.support.errors import quote
from posmi_core.teaching.batches import SKIPPED
from posmi_core.teaching.questions import Question, best_questions, spot_checks
from posmi_core.teaching.recording import record
from posmi_core.teaching.sheets import word_to_tag
from posmi_core.teaching.tag_names import offered_tags

OTHER_SENTENCES, MARKED = 5, 3
PAUSE = 3  # questions before a word is asked about again
UNNAMED = "This run has no tags yet. One trained with <b>Universal tags</b> needs fewer answers."


@dataclass
class _Asking:
    """What one tab is asking. A question and its buttons hold still until it is answered."""

    shown: Question | None = None
    answered: list[Question] = field(default_factory=list)
    skipped: list[tuple[Question, str | None]] = field(default_factory=list)  # with the last step
    spare: list[Question] = field(default_factory=list)  # for when all others were skipped
    turn: int = 0

    def skipped_positions(self) -> set[int]:
        return {question.position for question, _ in self.skipped}

    def question(self, run: Run, more: Callable[[], Iterable[Question]]) -> Question | None:
        """The one on show; or the last that was answered, if that has been undone; or a new one."""
        taken = run.corrections.asked_positions()
        while self.answered and self.answered[-1].position not in taken:
            self.shown = self.answered.pop()
        if self.shown is None or self.shown.position in taken:
            taken |= self.skipped_positions()
            self.shown = next((one for one in more() if one.position not in taken), None)
        return self.shown

    def act(self, run: Run, check: bool, choice: Choice) -> None:
        """A skipped check is stored, since it bears on the estimate. A skipped question is not."""
        self.turn += 1
        batch = answer_of(choice._replace(tag=choice.tag or SKIPPED), run, run.corpus.text)
        if check:
            batch = batch.as_checks(len(run.corpus.text))
        change(run, partial(record, batch=batch))
        if self.shown and self.shown.position == choice.token:
            if choice.token in run.corrections.asked_positions():
                self.answered.append(self.shown)
            else:
                self.skipped.append((self.shown, last_step_id(run)))
            self.shown = None

    def last_skipped(self, run: Run) -> str:
        """Return the word of the last question, if it was skipped and nothing was done since."""
        if not self.skipped or self.skipped[-1][1] != last_step_id(run):
            return ""
        text = run.corpus.text
        return quote(text.words[text.tokens[self.skipped[-1][0].position]], 30)

    def take_back_skip(self, run: Run) -> str:
        if not (word := self.last_skipped(run)):
            return ""
        self.shown, self.turn = self.skipped.pop()[0], self.turn + 1
        return f"Undone: Skipped {word}"


def undo_question(run: Run) -> None:
    """Draw an Undo that takes back a skip, if that is the last thing that this tab did."""
    asking = remembered(_Asking, run.id)
    skip = asking.last_skipped(run) and f"Skipped {asking.last_skipped(run)}"
    undo_button(run, "teach", shortcut="Z", unstored=(skip, partial(asking.take_back_skip, run)))


def _ask(run: Run, asking: _Asking, question: Question, check: bool) -> None:
    tags = offered_tags(run.corrections)
    likeliest = [tag for tag in question.likeliest[:MARKED] if tag in tags]
    buttons = tag_buttons(tags, run.cluster_names, always=not check, likeliest=likeliest)
    hint = (
        "These tokens are drawn at random, and the model never learns from them. "
        "Each that you skip widens the interval."
        if check
        else "A tag answers for this token, and <b>always</b> for every token of its word. "
        + ("The likeliest are blue." if run.corrections.tags() else UNNAMED)
    )
    head = f'<p>{verb_button("Skip", "s")}<span class="posmi-quiet">{hint}</span></p>'
    card = question_card(run.corpus, question.position, equivalent_finder(run.corpus))
    card = f'<div class="posmi-question" data-turn="{asking.turn}">{card}</div>'
    content = palette(head + card + buttons, question.position)
    relayed(content, "question", f"{run.id}-{check}", partial(asking.act, run, check))


def show_question(run: Run) -> None:
    asking = remembered(_Asking, run.id)
    with st.spinner("Reading the corpus"):
        status = status_updater(run).latest_status()

    def more() -> Iterable[Question]:
        words = run.corpus.text.tokens
        recent = {words[one.position] for one in asking.answered[-PAUSE:]}
        yield from sorted(status.questions, key=lambda one: words[one.position] in recent)
        yield from asking.spare
        asking.spare = best_questions(run.session, QUESTIONS, asking.skipped_positions())
        yield from asking.spare

    def open_ones() -> Iterable[Question]:
        session = run.session
        for one in more():
            if word_to_tag(session, session.text, one.position) not in session.corrections.moves:
                yield one

    if (question := asking.question(run, open_ones)) is None:
        st.success("Every token is answered or skipped.", icon=":material/check:")
        show_status(run)
        return
    place = st.container()  # above the question, so that it is on the screen however long that is
    _ask(run, asking, question, check=False)
    _show_others(run, question.position)
    with place:
        show_status(run, [question.position], skipped=asking.last_skipped(run))


def _show_others(run: Run, position: int) -> None:
    text = (corpus := run.corpus).text
    others = np.flatnonzero(text.tokens == text.tokens[position])
    shown = spread(others[others != position], OTHER_SENTENCES)
    word = f"<b>{isolated(text.words[text.tokens[position]])}</b>"
    if not len(shown):
        st.html(f"The corpus has {word} only here.")
        return
    lines = concordance(corpus, shown).drop(columns="gold_tag", errors="ignore")
    table = concordance_table(corpus, shown, lines, find=equivalent_finder(corpus))
    st.html(f"The corpus has {word} {len(others):,} times. Elsewhere:{table}")


def show_check(run: Run) -> None:
    asking, place = remembered(_Asking, f"{run.id}-check"), st.container()
    next_drawn = partial(spot_checks, run.session, 1)
    if question := asking.question(run, next_drawn):
        _ask(run, asking, question, check=True)
    else:
        st.success("Every token is answered, checked or skipped.", icon=":material/check:")
    show_curve(run)
    with place:
        show_status(run, curve=True)
