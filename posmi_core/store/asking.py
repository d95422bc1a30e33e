"""What to ask a user about a run, and which tags to offer."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.model.corrections import Corrections
from posmi_core.store.run import Run
from posmi_core.teaching import questions

LEAST_LIKELY = 0.01  # to be suggested, where the tag or the token's own is only a number


class Question(NamedTuple):
    position: int
    likeliest: list[str]  # the tags in order, or none for a spot check


def best_questions(
    run: Run,
    corrections: Corrections,
    count: int,
    skipped: Collection[int] = (),
    pending: Collection[int] = (),
) -> list[Question]:
    """pending: positions that are about to be answered."""
    text, outcome, names = run.corpus.text, run.tutor.outcome(corrections), corrections.names
    doubt = 1 - outcome.sure.astype(np.float32)
    numbered = np.array([name == str(at) for at, name in enumerate(names)])
    numbered[list(corrections.taught_clusters())] = False
    doubt[numbered[outcome.labels]] = 1  # a number is no answer, however sure
    choices, listed = corrections.token_choices(text)
    free = corrections.token_targets(text) < 0
    free &= ((choices.sum(1) > 1) | (np.arange(len(choices)) == 0))[listed]
    known = np.array([*corrections.answers, *pending], np.int64)
    free[known] = free[[*corrections.checks, *skipped]] = False
    positions = questions.best_questions(run.tutor.pupil, doubt, known, np.flatnonzero(free), count)
    if not len(positions):
        return []
    guesses = zip(positions.tolist(), *run.tutor.guesses(corrections, positions), strict=True)
    return [Question(at, _ranked(corrections, *guess)) for at, *guess in guesses]


def spot_checks(
    run: Run, corrections: Corrections, count: int, skipped: Collection[int] = ()
) -> list[Question]:
    taken = np.array([*corrections.answers, *corrections.checks, *skipped], np.int64)
    positions = questions.random_questions(len(run.corpus.text), taken, count)
    return [Question(position, []) for position in positions.tolist()]


def _ranked(corrections: Corrections, label: int, probabilities: Floats) -> list[str]:
    """The token's own tag first, and then the likeliest."""
    sums, named = dict[str, float](), corrections.names[label] != str(label)
    for cluster in corrections.clusters:
        name, share = corrections.names[cluster], float(probabilities[cluster]) + (cluster == label)
        if (named and name != str(cluster)) or share >= LEAST_LIKELY:
            sums[name] = sums.get(name, 0) + share
    return sorted(sums, key=sums.__getitem__, reverse=True)
