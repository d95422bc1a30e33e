"""The rule that gives punctuation marks clusters of their own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Ints
from posmi_core.spelling.features import PUNCTUATION


class FormSplit(NamedTuple):
    """The forms that the members learn to label, and those that take the last clusters by rule."""

    learned: Ints  # form ids
    punctuation: Ints  # form ids, commonest first
    punctuation_clusters: int

    @property
    def punctuation_labels(self) -> Ints:
        """From 0. Each of the commonest marks has a cluster, and the rest share the last."""
        return np.arange(len(self.punctuation)).clip(max=self.punctuation_clusters - 1)


def split_off_punctuation(forms: Sequence[str], clusters: int, separate: bool) -> FormSplit:
    """Punctuation gets a tenth of the clusters, if `separate` and enough is left to learn."""
    is_mark = np.array(
        [separate and not form.isalnum() and bool(PUNCTUATION.fullmatch(form)) for form in forms]
    )
    count = min(int(is_mark.sum()), max(1, clusters // 10))
    if clusters - count < 2 or is_mark.all():
        is_mark[:], count = False, 0
    return FormSplit(np.flatnonzero(~is_mark), np.flatnonzero(is_mark), count)
