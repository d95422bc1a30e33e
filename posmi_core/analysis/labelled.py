"""A corpus with a label on its tokens, from a model, the gold tags or a dictionary."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from posmi_core.corpus.dictionaries.entries import Dictionary, Entry
from posmi_core.corpus.morphology import WordStructure, morphemes_of, word_structures
from posmi_core.corpus.text import UNTAGGED, Corpus, Ints
from posmi_core.support.errors import PosmiError, quote

Origin = Literal["model", "gold", "dictionary"]
MOST_LISTED = 50  # labels in a message


def _with_gloss(entries: Sequence[Entry], glosses: Sequence[str]) -> list[Entry]:
    """The entries that have one of some glosses, in whatever letter case and punctuation."""

    def letters(gloss: str) -> str:
        return "".join(filter(str.isalnum, gloss.lower()))

    wanted = set(map(letters, glosses)) - {""}
    return [entry for entry in entries if wanted.intersection(map(letters, entry.glosses))]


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

        Of homographs, the entry with the token's gloss counts. Where that leaves several classes,
        the token has no label, since that would be a guess.
        """
        text, layers, names = corpus.text, corpus.layers, tuple(dictionary.classes)
        entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in (entry for entry in dictionary.entries if entry.classes):
            for form in (entry.headword, *entry.spellings):
                entries[form.lower() if entry.capitalised else form].append(entry)
        structures = word_structures(layers) or [WordStructure()]
        glosses = layers.glosses.values if layers.glosses else ("",)

        def label_of(word: str, structure: WordStructure, gloss: str) -> int:
            stem_gloss = morphemes_of(gloss)[len(structure.prefixes) :][:1]
            homographs = entries.get(word) or entries.get(word.lower()) or []
            of_stem = entries.get(structure.stem, [])
            candidates = (
                _with_gloss(homographs, [gloss])
                or _with_gloss(of_stem, stem_gloss)
                or homographs
                or of_stem
            )
            classes = {name for entry in candidates for name in entry.classes}
            return names.index(classes.pop()) if len(classes) == 1 else UNTAGGED

        cut_ids = layers.morphemes.ids if layers.morphemes else 0
        gloss_ids = layers.glosses.ids if layers.glosses else 0
        shape = len(text.words), len(structures), len(glosses)
        triples = np.ravel_multi_index((text.tokens, cut_ids, gloss_ids), shape)
        codes, kinds = np.unique(triples, return_inverse=True)
        distinct = zip(*np.unravel_index(codes, shape), strict=True)
        labels = [label_of(text.words[w], structures[m], glosses[g]) for w, m, g in distinct]
        if max(labels) == UNTAGGED:
            raise dictionary.error("it gives a class to none of this corpus's words.")
        return cls(corpus, np.array(labels, np.int32)[kinds], names, "dictionary")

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
