"""All that is asked about the labels of one corpus, computed once."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.analysis.profiles.features import ProfileFeatures
from posmi_core.analysis.profiles.keyness import Keyness
from posmi_core.analysis.profiles.separation import separation
from posmi_core.analysis.profiles.similarity import LabelHabits
from posmi_core.analysis.words import commonest_words
from posmi_core.support.errors import PosmiError, counted

MEMBERS = 8  # typical words that are shown, and marginal ones


class LabelSize(NamedTuple):
    tokens: int
    words: int
    single_words: int  # that have the label only once; many of them mark an open class

    def __str__(self) -> str:
        return (
            f"{counted(self.tokens, 'token')} of {counted(self.words, 'word')}. Words that have "
            f"the label only once: {self.single_words:,} ({self.single_words / self.words:.0%})"
        )


class Profiles:
    """The features, members and likenesses of each label of a labelled corpus."""

    def __init__(self, labelled: LabelledCorpus) -> None:
        self.labelled, self.features = labelled, ProfileFeatures(labelled)
        self.keyness, self.habits = Keyness(self.features), LabelHabits(self.features)

    @cached_property
    def examples(self) -> dict[str, str]:
        """A few of each label's commonest words, by the label's name."""
        labelled = self.labelled
        lists = commonest_words(self.features.text, labelled.labels, len(labelled.names), each=3)
        return {labelled.names[label]: " ".join(lists[label]) for label in labelled.in_use}

    def size(self, label: int) -> LabelSize:
        counts = np.bincount(self.features.lowered.tokens[self.features.positions(label)])
        return LabelSize(int(counts.sum()), int((counts > 0).sum()), int((counts == 1).sum()))

    def typical_and_marginal(self, label: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The two ends of a label's `members`, each with its most extreme word first."""
        members = self.habits.members(label)
        typical = members.head(min(MEMBERS, (len(members) + 1) // 2))
        return typical, members.iloc[len(typical) :].iloc[::-1].head(MEMBERS)

    def separation_note(self, label: int, other: int) -> str:
        """How well the text alone tells two labels apart, or why no figure can be given."""
        try:
            return str(separation(self.features, label, other))
        except PosmiError as error:
            return str(error)
