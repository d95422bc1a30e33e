"""Asking about a run's tokens, recording the answers, and estimating its accuracy."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from posmi_core.corpus.files import FileLike, Member, Upload
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.text import Corpus
from posmi_core.methods import IMPORTED
from posmi_core.model.model import Model
from posmi_core.store.asking import best_questions, spot_checks
from posmi_core.store.editing import editing
from posmi_core.store.run import Run
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching import sheets, sources
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.given import Given, from_corrections, from_sentences
from posmi_core.teaching.recording import offered_tags, record

SUGGESTIONS, MOST_QUESTIONS = 3, 100_000
Answers = FileLike | pd.DataFrame | Corpus | Run | Mapping[str, Any] | Iterable[Any]


def sheet_of(run: Run, table: pd.DataFrame, check: bool, xlsx: bool) -> bytes:
    return sheets.write_sheet(table, offered_tags(run.corrections), check, xlsx)


def ask(
    run: Run, count: int = 20, *, check: bool = False, output: str | os.PathLike[str] | None = None
) -> pd.DataFrame:
    """List the tokens whose tags would teach the run most.

    Args:
        run: A run that has a model.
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
    run.checkpoint()  # which says so if there is no model
    asked = (spot_checks if check else best_questions)(run, run.corrections, count)
    table = sheets.token_rows(run.corpus, np.array([one.position for one in asked], np.int64))
    table["suggestions"] = pd.Series([one.likeliest[:SUGGESTIONS] for one in asked], dtype=object)
    if output is not None:
        xlsx = Path(output).suffix.lower() == ".xlsx"
        disk.write_output(output, [sheet_of(run, table, check, xlsx)])
    return table


def as_given(
    run: Run, answers: Answers, check: bool, kind: str | None = None, **reading: Any
) -> Given:
    given = _read(run, answers, kind, reading)
    if not (given.tags() or given.checks):
        given.notices.append("There was no answer to take: no row has a tag.")
    return given.as_checks() if check else given


def _read(run: Run, answers: Answers, kind: str | None, reading: Mapping[str, Any]) -> Given:
    text = run.corpus.text
    if isinstance(answers, str | os.PathLike | Upload | Member):
        return sources.read_given(run.corpus, answers, kind, **reading)
    if isinstance(answers, Run):
        return from_corrections(text, answers.corpus.text, answers.corrections)
    if isinstance(answers, pd.DataFrame):
        return sources.from_frame(text, answers)
    if isinstance(answers, Mapping):
        return sources.from_mapping(answers)
    if isinstance(answers, Corpus):
        return from_sentences(text, answers)
    rows = list(answers)
    if all(isinstance(row, Mapping) for row in rows):
        return sources.from_frame(text, pd.DataFrame(rows)) if rows else Given()
    return from_sentences(text, corpus_from_sentences(rows))


def teach(run: Run, editor: Editor, given: Given) -> int:
    """Returns how many answers were new."""
    if given.elsewhere and run.record.method == IMPORTED:
        raise PosmiError(
            "This run holds another tool's labels and no model, so it can only learn from the "
            "sentences of its own corpus. A refit of it can learn from others."
        )
    return record(editor, run.corpus.text, given)


def coverage(run: Run) -> float:
    """The percentage of the corpus's tokens whose word is in the dictionary that it was given."""
    return float(100 * np.mean(run.corrections.token_choices(run.corpus.text)[1] > 0))


def answer(
    run: Run, answers: Answers, *, check: bool = False, kind: str | None = None, **reading: Any
) -> pd.DataFrame:
    """Teach a run. The answers are one step for `undo`, and tags that it lacks are added.

    Args:
        run: A run that is not training. It changes in place.
        answers: A DataFrame with the columns sentence, token and tag; a corpus with tags; a mapping
            from words to their tags; another run, for all that it was told; or a file, which is a
            filled sheet, tagged sentences or a dictionary.
        check: Only measure with them. They should be about tokens from `ask(run, check=True)`.
        kind: sheet, sentences or dictionary. By default a file's is recognised.
        reading: For a file, any arguments of `read_corpus`.

    Returns:
        One row: the run's id; how many answers it now has, and how many were added; how many tokens
        changed their label; how many are checked; and the dictionary's coverage, in percent.

    Example:
        >>> questions = posmi.ask(run, 2)
        >>> posmi.answer(run, questions.assign(tag=["NOUN", "VERB"]))["answers"].item()
        2
        >>> _ = posmi.undo(run)
    """
    given, before = as_given(run, answers, check, kind, **reading), run.labels()
    with editing(run) as editor:
        added = teach(run, editor, given)
    for notice in given.notices:
        warnings.warn(notice, stacklevel=2)
    row = {
        "run": run.id,
        "answers": run.corrections.answer_count,
        "added": added,
        "changed": int((run.labels() != before).sum()),
        "checked": len(run.corrections.checks),
        "coverage": coverage(run),
    }
    return pd.DataFrame([row])


def answers(run: Run) -> pd.DataFrame:
    """List all that a run has been told, in a table that `answer` takes back.

    Args:
        run: Any run.

    Returns:
        A row per answer, check, pinned word and class in a dictionary: sentence, token, word, tag,
        scope and context.

    Example:
        >>> list(posmi.answers(run))
        ['sentence', 'token', 'word', 'tag', 'scope', 'context']
    """
    return sheets.answer_rows(run.corpus, run.corrections)


def estimate(run: Run | Model, *, curve: bool = False) -> pd.DataFrame:
    """Estimate the accuracy on the tokens that were not answered, from those that were checked.

    Args:
        run: A run with checks, or a model that was exported from one.
        curve: Also give it for the run as it was after fewer answers, on the same checks.

    Returns:
        A row: accuracy, its 95% interval from low to high (all in percent), checked and answers.
        With `curve` there are several, and the last is the present one.

    Example:
        >>> _ = posmi.answer(run, posmi.ask(run, 30, check=True).assign(tag="NOUN"), check=True)
        >>> posmi.estimate(run)["checked"].item()
        30
        >>> _ = posmi.undo(run)
    """
    count = run.answers if isinstance(run, Model) else run.corrections.answer_count
    if (now := run.estimate()) is None:
        name = "this model" if isinstance(run, Model) else f"the run {quote(run.name)}"
        raise PosmiError(
            f"No token of {name} has been checked. Draw some at random (`posmi ask RUN --check`), "
            "and give their tags as a spot check (`posmi answer RUN FILE --check`)."
        )
    if curve and isinstance(run, Run):
        return run.tutor.curve(run.corrections)
    return pd.DataFrame([now._asdict() | {"answers": count}])
