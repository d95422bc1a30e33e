"""The user's answers that disagree with their other answers."""

import numpy as np

from posmi_core.analysis.inconsistencies.listing import Inconsistency, doubtful_tags
from posmi_core.corpus.text import UNTAGGED
from posmi_core.numerics.sparse import numbering
from posmi_core.teaching.session import Session


def answered_tags(session: Session) -> dict[int, str]:
    """The tag that the user gave each token of the corpus, in an answer or a spot check."""
    corrections = session.corrections
    given = {**corrections.checks, **corrections.answers}
    return {position: corrections.name_of(tag) for position, tag in given.items()}


def doubtful_answers(session: Session, count: int) -> list[Inconsistency]:
    """Each is judged by the other answers, and by the model as it was before it was taught."""
    answers = answered_tags(session)
    ids, index = numbering(answers.values())
    tags = np.full(len(session.text), UNTAGGED)
    tags[list(answers)] = ids
    return doubtful_tags(session.corpus, tags, list(index), count, clusters=session.baseline.labels)
