"""The user's answers that disagree with their other answers."""

import numpy as np

from posmi_core.analysis.inconsistencies.inconsistency import Inconsistency
from posmi_core.analysis.inconsistencies.listing import list_suspects
from posmi_core.analysis.inconsistencies.slips import Progress, Suspects
from posmi_core.corpus.text import UNTAGGED, Floats, Ints
from posmi_core.model.edits import TagTokens
from posmi_core.numerics.sparse import numbering
from posmi_core.teaching.session import Session

FOLDS = 5
SLIP_RATE = 0.05  # of answers, before any evidence
UNSEEN_TAG = 0.05  # probability that is added to a tag which no other answer has; less if some do


def answered_tags(session: Session) -> dict[int, str]:
    """The tag that the user gave each token of the corpus, in an answer or a spot check."""
    corrections = session.corrections
    given = {**corrections.checks, **corrections.answers}
    return {position: corrections.name_of(tag) for position, tag in given.items()}


def _held_out_probabilities(session: Session, positions: Ints, progress: Progress) -> Floats:
    """(A, C) the clusters of some tokens, each as learned without its fold of the answers."""
    probabilities = np.zeros((len(positions), len(session.names)))
    for fold in range(min(FOLDS, len(positions))):
        tokens = positions[fold::FOLDS]
        withdrawn = TagTokens(positions=tokens.tolist(), clusters=[None] * len(tokens))
        probabilities[fold::FOLDS] = session.trial([withdrawn]).labelling.at(tokens, obey=False)[1]
        progress((fold + 1) / FOLDS)
    return probabilities


def doubtful_answers(
    session: Session, count: int, progress: Progress = lambda done: None
) -> list[Inconsistency]:
    """The `count` answers that the model finds least likely when it learns from the others."""
    answers = answered_tags(session)
    positions, (given, index) = np.array(list(answers)), numbering(answers.values())
    if (size := len(index)) < 2:
        return []
    names = list(index)
    has_name = np.array(
        [[cluster_name == name for name in names] for cluster_name in session.names]
    )
    expected = _held_out_probabilities(session, positions, progress) @ has_name  # (A, tags)
    rows = np.arange(len(positions))
    if_right = (1 - SLIP_RATE) * (expected[rows, given] + UNSEEN_TAG / np.bincount(given)[given])
    expected[rows, given] = 0
    if_slip = SLIP_RATE * expected.sum(1) / (size - 1)
    tags = np.full(len(session.text), UNTAGGED)
    tags[positions] = given
    suspects = Suspects(positions, if_slip / (if_slip + if_right), expected.argmax(1))
    return list_suspects(session.corpus, tags, names, suspects, count, "answer")
