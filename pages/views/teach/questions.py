"""One token at a time: the questions that teach, and those that only measure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import streamlit as st

from pages.views.teach.status import first_status, show_curve, show_status
from pages.widgets.edit_controls import change
from pages.widgets.state import remembered
from pages.widgets.tag_choices import Choice, answer_of, palette, relayed, verb_button
from pages.widgets.translations import equivalent_finder
from posmi_core.analysis.concordance import concordance, spread
from posmi_core.figures.concordance import concordance_table
from posmi_core.figures.markup import isolated
from posmi_core.figures.teaching import question_card, tag_buttons
from posmi_core.jobs.teaching import QUESTIONS
from posmi_core.store.run import Run
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.questions import Question, best_questions, spot_checks
from posmi_core.teaching.recording import record
from posmi_core.teaching.sheets import word_to_tag
from posmi_core.teaching.tag_names import offered_tags

OTHER_SENTENCES = 5
PAUSE = 3  # questions before a word is asked about again
UNNAMED = "This run has no tags yet. One trained with <b>Universal tags</b> needs fewer answers."


@dataclass
class _Asking:
    """What one tab is asking. A question and its buttons hold still until it is answered."""

    shown: Question | None = None  # with every tag on offer
    answered: list[Question] = field(default_factory=list)
    skipped: set[int] = field(default_factory=set)
    spare: list[Question] = field(default_factory=list)  # for when all others were skipped
    turn: int = 0

    def question(self, run: Run, more: Callable[[], Iterable[Question]]) -> Question | None:
        """The one on show; or the last that was answered, if that has been undone; or a new one."""
        taken = run.corrections.answers.keys() | run.corrections.checks.keys()
        while self.answered and self.answered[-1].position not in taken:
            self.shown = self.answered.pop()
        if self.shown is None or self.shown.position in taken:
            taken |= self.skipped
            self.shown = next((one for one in more() if one.position not in taken), None)
        return self.shown

    def act(self, run: Run, answer: Callable[[Choice], AnswerBatch], choice: Choice) -> None:
        self.turn += 1
        if choice.verb:
            self.skipped.add(choice.token)
        else:
            change(run, partial(record, batch=answer(choice)))
        if self.shown and self.shown.position == choice.token:
            self.answered += [self.shown] * (not choice.verb)
            self.shown = None


def _with_all_tags(run: Run, question: Question) -> Question:
    offered = offered_tags(run.corrections)
    likeliest = [tag for tag in question.likeliest if tag in offered]
    return question._replace(likeliest=list(dict.fromkeys([*likeliest, *offered])))


def _ask(run: Run, asking: _Asking, question: Question, check: bool) -> None:
    def answer(choice: Choice) -> AnswerBatch:
        batch = answer_of(choice, run, run.corpus.text)
        return batch.as_checks() if check else batch

    buttons = tag_buttons(question.likeliest, run.cluster_names, always=not check)
    named = not all(map(str.isdecimal, run.cluster_names))
    hint = (
        "These tokens are drawn at random, and the model never learns from them. "
        "If you skip the hard ones, the estimate will be too high."
        if check
        else "A tag answers for this token, and <b>always</b> for every token of its word. "
        + ("The likeliest tags come first." if named else UNNAMED)
    )
    foot = f'<p>{verb_button("Skip", "s")}<span class="posmi-quiet">{hint}</span></p>'
    card = question_card(run.corpus, question.position, equivalent_finder(run.corpus))
    content = f'<div class="posmi-question" data-turn="{asking.turn}">{card}</div>'
    content += palette(buttons + foot, question.position)
    relayed(content, "question", f"{run.id}-{check}", partial(asking.act, run, answer))


def show_question(run: Run) -> None:
    asking, status = remembered(_Asking, run.id), first_status(run)

    def more() -> Iterable[Question]:
        words = run.corpus.text.tokens
        recent = {words[one.position] for one in asking.answered[-PAUSE:]}
        yield from sorted(status.questions, key=lambda one: words[one.position] in recent)
        yield from asking.spare
        asking.spare = best_questions(run.session, QUESTIONS, asking.skipped)
        yield from asking.spare

    def open_ones() -> Iterable[Question]:
        session = run.session
        for one in more():
            if word_to_tag(session, session.text, one.position) not in session.corrections.moves:
                yield _with_all_tags(run, one)

    if (question := asking.question(run, open_ones)) is None:
        st.success("Every token is answered or skipped.", icon=":material/check:")
        show_status(run)
        return
    _ask(run, asking, question, check=False)
    place = st.container()
    _show_others(run, question.position)
    with place:
        show_status(run, [question.position])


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
    asking = remembered(_Asking, f"{run.id}-check")

    def more() -> Iterable[Question]:
        drawn = spot_checks(run.session, 1, asking.skipped)
        return (_with_all_tags(run, one) for one in drawn)

    if question := asking.question(run, more):
        _ask(run, asking, question, check=True)
    else:
        st.success("Every token is answered, checked or skipped.", icon=":material/check:")
    place = st.container()
    show_curve(run)
    with place:
        show_status(run, curve=True)
