"""Asking about tokens, taking the answers, and estimating the accuracy of a run or a model."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from posmi_core.api.editing import editing
from posmi_core.corpus.files import FileLike
from posmi_core.corpus.text import Corpus
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching import sheets
from posmi_core.teaching.changes import describe_sources
from posmi_core.teaching.estimate_curve import estimate_curve
from posmi_core.teaching.questions import best_questions, spot_checks
from posmi_core.teaching.recording import record
from posmi_core.teaching.sources import read_answers
from posmi_core.teaching.tag_names import offered_tags

SUGGESTIONS, MOST_QUESTIONS = 3, 100_000
Answers = FileLike | pd.DataFrame | Corpus | Run | Model | Mapping[str, Any] | Iterable[Any]


def ask(
    run: Run | Model,
    count: int = 20,
    *,
    check: bool = False,
    output: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """List the tokens whose tags would teach the run most.

    Args:
        run: A run or a model.
        count: How many to list. None has been answered or checked before.
        check: Draw them at random, and suggest nothing, for `answer(..., check=True)`.
        output: Also write a sheet to fill in, as xlsx if the name ends so, and otherwise as CSV.

    Returns:
        A row per token: sentence and token (both from 1), word, context, any reference and
        translation, and suggestions, which lists the likeliest tags.

    Example:
        >>> list(posmi.ask(run, 5))
        ['sentence', 'token', 'word', 'context', 'suggestions']
    """
    if not 1 <= count <= MOST_QUESTIONS:
        raise PosmiError(f"Ask for 1 to {MOST_QUESTIONS:,} tokens.")
    session = session_of(run)
    asked = (spot_checks if check else best_questions)(session, count)
    table = sheets.token_rows(session.corpus, np.array([one.position for one in asked], np.int64))
    table["suggestions"] = pd.Series([one.likeliest[:SUGGESTIONS] for one in asked], dtype=object)
    if output is not None:
        tags, xlsx = offered_tags(session.corrections), Path(output).suffix.lower() == ".xlsx"
        disk.write_output(output, [sheets.write_sheet(table, tags, check, xlsx)])
    return table


def answer(
    run: Run | Model,
    answers: Answers,
    *,
    check: bool = False,
    kind: str | None = None,
    read_tags: Mapping[str, str] | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Teach a run. The answers are one step for `undo`, and tags that it lacks are added.

    Args:
        run: A model, or a run that is not training. It changes in place.
        answers: A DataFrame with the columns sentence, token and tag; a corpus with tags; a mapping
            from words to their tags; another run, for all that it was told; or a file, which is a
            filled sheet, tagged sentences or a dictionary. A warning says if it fits badly.
        check: Only measure with them. They should be about tokens from `ask(run, check=True)`.
        kind: sheet, sentences or dictionary. By default a file's or a DataFrame's is recognised.
        read_tags: What to take some of their tags for, or "" to leave one out. By default `n` is
            the run's `Noun`, `?` is no answer, and `NOUN/VERB` is either. Warnings say so.
        reading: For a file, any arguments of `read_corpus`.

    Returns:
        One row: the id of a run; how many answers it now has; how many answers and checks were
        new to it (added); how many tokens changed their label; how many are checked; and the
        percentage of the tokens whose word a dictionary has listed (coverage).

    Example:
        >>> questions = posmi.ask(run, 2)
        >>> posmi.answer(run, questions.assign(tag=["NOUN", "VERB"]))["answers"].item()
        2
        >>> _ = posmi.undo(run)
    """
    source = session_of(answers) if isinstance(answers, Run | Model) else answers
    batch = read_answers(session_of(run).corpus, source, check, kind, **reading)
    batch.confirmed = dict(read_tags or {})
    with editing(run) as editor:
        before, before_labels = editor.session, editor.session.labels
        added = record(editor, batch)
    session = session_of(run)
    for notice in batch.notices + describe_sources(before, session, only_doubtful=True):
        warnings.warn(notice, stacklevel=2)
    listed = session.labelling.decoder.entry_numbers(list(session.corrections.listed))
    row = {
        "run": run.id if isinstance(run, Run) else None,
        "answers": session.corrections.answer_count,
        "added": added,
        "changed": int((session.labels != before_labels).sum()),
        "checked": len(session.corrections.checks),
        "coverage": float(100 * np.mean(listed >= 0)),
    }
    return pd.DataFrame([row])


def answers(run: Run | Model) -> pd.DataFrame:
    """List all that a run has been told, in a table that `answer` takes back.

    Args:
        run: A run or a model.

    Returns:
        A row per answer, check, pinned word and class in a dictionary: sentence, token, word, tag,
        scope and context.

    Example:
        >>> list(posmi.answers(run))
        ['sentence', 'token', 'word', 'tag', 'scope', 'context']
    """
    return sheets.answer_rows(session_of(run))


def estimate(run: Run | Model, *, curve: bool = False) -> pd.DataFrame:
    """Estimate the accuracy on the tokens that were not answered, from those that were checked.

    Args:
        run: A run or a model with checks, or the model in a file that was saved with some.
        curve: Also give it for the run as it was after fewer answers, on the same checks.

    Returns:
        A row: accuracy, its 95% interval from low to high (all in percent), checked and answers.
        Then how many checks were skipped, and the same three figures for new text of the same
        kind: new_text_accuracy, new_text_low and new_text_high.
        With `curve` there are several rows of the first five, and the last is the present one.

    Example:
        >>> _ = posmi.answer(run, posmi.ask(run, 30, check=True).assign(tag="NOUN"), check=True)
        >>> posmi.estimate(run)["checked"].item()
        30
        >>> _ = posmi.undo(run)
    """
    session = session_of(run)
    if (now := session.estimate) is None:
        name = "this model" if isinstance(run, Model) else f"the run {quote(run.name)}"
        raise PosmiError(
            f"No token of {name} has been checked. Draw some at random (`posmi ask RUN --check`), "
            "and give their tags as a spot check (`posmi answer RUN FILE --check`)."
        )
    if curve:
        return estimate_curve(session)
    table = pd.DataFrame([now._asdict()])
    table.insert(4, "answers", session.corrections.answer_count)
    return table
