"""All that is asked about the labels of one corpus, computed once."""

from typing import NamedTuple

import numpy as np

from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.analysis.profiles.features import ProfileFeatures
from posmi_core.analysis.profiles.keyness import Keyness
from posmi_core.analysis.profiles.similarity import LabelHabits


class LabelSize(NamedTuple):
    tokens: int
    words: int
    single_words: int  # that have the label only once; many of them mark an open class

    def __str__(self) -> str:
        return (
            f"{self.tokens:,} tokens of {self.words:,} different words, of which "
            f"{self.single_words:,} ({self.single_words / self.words:.0%}) have the label only once"
        )


class Profiles:
    def __init__(self, labelled: LabelledCorpus) -> None:
        self.labelled, self.features = labelled, ProfileFeatures(labelled)
        self.keyness, self.habits = Keyness(self.features), LabelHabits(self.features)

    def size(self, label: int) -> LabelSize:
        counts = np.bincount(self.features.lowered.tokens[self.features.positions(label)])
        return LabelSize(int(counts.sum()), int((counts > 0).sum()), int((counts == 1).sum()))
