"""The rule that sets punctuation apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Ints
from posmi_core.spelling.features import PUNCTUATION


class Roles(NamedTuple):
    """Which forms the members learn to label. Punctuation takes the last clusters by rule."""

    learned: Ints  # form ids
    marks: Ints  # form ids, commonest first
    mark_clusters: int


def assign_roles(forms: Sequence[str], clusters: int, separate: bool) -> Roles:
    is_mark = np.array([separate and PUNCTUATION.fullmatch(form) is not None for form in forms])
    count = min(int(is_mark.sum()), max(1, clusters // 10))
    if clusters - count < 2 or is_mark.all():  # nothing would be left to learn
        is_mark[:], count = False, 0
    return Roles(np.flatnonzero(~is_mark), np.flatnonzero(is_mark), count)
