"""A corpus with a label on its tokens, from a model, the gold tags or a dictionary."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.morphology import word_structures
from posmi_core.corpus.text import UNTAGGED, Corpus, Ints
from posmi_core.support.errors import PosmiError, quote

Origin = Literal["model", "gold", "dictionary"]
AMBIGUOUS = -2  # a form that a dictionary lists under several classes
MOST_LISTED = 50  # labels in a message


@dataclass(frozen=True, eq=False)
class LabelledCorpus:
    """Labels that are in use have distinct names. A token may have no label."""

    corpus: Corpus
    labels: Ints  # (N,) indices into names, or UNTAGGED
    names: Sequence[str]
    origin: Origin

    @classmethod
    def of_clusters(
        cls, corpus: Corpus, clusters: Ints, names: Sequence[str], apart: Container[str] = ()
    ) -> "LabelledCorpus":
        """Clusters of one name are one label, but for those whose numbers are in `apart`."""
        titles = [
            f"{cluster} {name}" if str(cluster) in apart and names.count(name) > 1 else name
            for cluster, name in enumerate(names)
        ]
        first_of_name = np.array([titles.index(title) for title in titles], np.int16)
        return cls(corpus, first_of_name[clusters], titles, "model")

    @classmethod
    def of_gold(cls, corpus: Corpus) -> "LabelledCorpus":
        if corpus.gold is None:
            raise PosmiError(f"The corpus {quote(corpus.name)} has no gold tags.")
        return cls(corpus, corpus.gold.tags, corpus.gold.names, "gold")

    @classmethod
    def of_dictionary(cls, corpus: Corpus, dictionary: Dictionary) -> "LabelledCorpus":
        """A token has its word's class, or its stem's if the dictionary lacks the whole word.

        A word that is listed under several classes has no label, since that would be a guess.
        """
        text, names = corpus.text, tuple(dictionary.classes)
        classes: dict[str, set[str]] = defaultdict(set)
        for entry in dictionary.entries:
            for form in (entry.headword, *entry.spellings):
                classes[form.lower() if entry.capitalised else form].update(entry.classes)

        def label_of(form: str) -> int:
            listed = classes.get(form) or classes.get(form.lower())
            if not listed:
                return UNTAGGED
            return names.index(min(listed)) if len(listed) == 1 else AMBIGUOUS

        labels = np.array([label_of(word) for word in text.words], np.int32)[text.tokens]
        if morphemes := corpus.layers.morphemes:
            stems = [structure.stem for structure in word_structures(corpus.layers)]
            of_stems = np.array([label_of(stem) for stem in stems], np.int32)[morphemes.ids]
            labels = np.where(labels == UNTAGGED, of_stems, labels)
        if labels.max() < 0:
            raise dictionary.error("it gives a class to none of this corpus's words.")
        return cls(corpus, labels.clip(min=UNTAGGED), names, "dictionary")

    @cached_property
    def counts(self) -> Ints:
        """(K,) how many tokens have each label."""
        return np.bincount(self.labels[self.labels != UNTAGGED], minlength=len(self.names))

    @cached_property
    def in_use(self) -> list[int]:
        """The labels that some token has, the commonest first."""
        order: list[int] = np.argsort(-self.counts, kind="stable").tolist()
        return order[: np.count_nonzero(self.counts)]

    def find(self, reference: str) -> int:
        """The label in use that has this name, in any letter case, or this cluster's number."""
        exact = [label for label in self.in_use if self.names[label] == reference]
        by_number = [label for label in self.in_use if str(label) == reference]
        any_case = [
            label for label in self.in_use if self.names[label].casefold() == reference.casefold()
        ]
        if found := exact or (by_number if self.origin == "model" else []) or any_case:
            return found[0]
        listed = [self.names[label] for label in self.in_use[:MOST_LISTED]]
        listed += ["…"] * (len(self.in_use) > MOST_LISTED)
        message = f"No token has the label {quote(reference)}. The labels are {', '.join(listed)}."
        if self.origin == "model" and self.corpus.gold and reference in self.corpus.gold.names:
            message += " It is a gold tag: ask for those (--gold)."
        raise PosmiError(message)
