"""A class for each blank entry of a dictionary, learned from the entries that have one."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.dictionaries.entries import Dictionary, Entry
from posmi_core.corpus.text import Floats
from posmi_core.corpus.upos import UPOS, universal_tag
from posmi_core.model.edits import Forget
from posmi_core.numerics.sparse import Sparse
from posmi_core.numerics.threads import single_blas
from posmi_core.teaching.entry_evidence import EntryEvidence, word_forms
from posmi_core.teaching.session import Session

MOST_CLASSES, MOST_EXAMPLES = 100, 10_000  # that are learned from
INVERSE_PENALTY, STEPS = 3.0, 100  # of the regression
# Blank entries whose label is named as a class count, all together, as so many entries of it.
LABEL_WEIGHT, MOST_PER_LABEL = 5.0, 200
SIBLING_ODDS = 0.2  # a second entry for a word usually exists because its class differs
LEAST_FAMILIARITY = 0.25  # up to this, an entry is like none that has a class, and stays blank
USE_FLOOR, GLOSS_FLOOR = 0.02, 0.05  # so that neither rules out a tag by itself


class WordGuess(NamedTuple):
    tag: str
    probability: float
    tokens: int  # how many the texts have of the entry
    is_familiar: bool = True  # if not, its true class may be none of those that were known


def guess_entries(
    session: Session, dictionary: Dictionary, entries: Sequence[Entry]
) -> list[WordGuess | None]:
    """Guess among the dictionary's own classes; or, if it has none, among the model's labels.

    An affix or a phrase gets None, unless the texts have it as a word.
    """
    forms = word_forms(session)

    def word_of(entry: Entry) -> str:
        return entry.word_in(forms) or entry.headword * (entry.kind == "word")

    if not (asked := list(filter(word_of, entries))):
        return [None] * len(entries)
    common = {name for name, _ in dictionary.classes.most_common(MOST_CLASSES)}
    classed = [e for e in dictionary.entries if common.intersection(e.classes) and word_of(e)]
    examples = classed[:: 1 + len(classed) // MOST_EXAMPLES]
    session, rows = _without_entries(session, list(map(word_of, classed))), [*examples, *asked]
    evidence = EntryEvidence(session, dictionary, rows, list(map(word_of, rows)))
    if examples:
        siblings = defaultdict[str, set[str]](set)
        for entry in classed:
            siblings[word_of(entry)].update(entry.classes)
        choices = _among_classes(evidence, examples, common, siblings)
    else:
        choices = _among_labels(evidence)
    best, counts = choices.probabilities.argmax(1), evidence.counts[len(examples) :]
    columns = best, choices.probabilities.max(1), counts, choices.familiarity > LEAST_FAMILIARITY
    found = (
        WordGuess(choices.names[at], round(min(1, probability), 3), count, is_familiar)
        for at, probability, count, is_familiar in zip(*(c.tolist() for c in columns), strict=True)
    )
    return [next(found) if word_of(entry) else None for entry in entries]


def _without_entries(session: Session, words: list[str]) -> Session:
    """Forget entries that were taught before, whose labels would only repeat their classes."""
    taught = [word for word in dict.fromkeys(words) if word in session.corrections.listed]
    has_corpus = session.baseline.corpus_if_any is not None
    return session.trial([Forget(words=taught)]) if taught and has_corpus else session


class _Case(NamedTuple):
    """A row of the evidence to learn from."""

    row: int
    name: str  # of its class
    weight: float


class _ClassProbabilities(NamedTuple):
    """For A entries that are asked about."""

    names: list[str]  # (K,)
    probabilities: Floats  # (A, K)
    familiarity: Floats  # (A,) the chance that the right answer is among the names at all


def _among_classes(
    evidence: EntryEvidence,
    examples: list[Entry],
    classes: set[str],
    siblings: dict[str, set[str]],
) -> _ClassProbabilities:
    """Learn from the first rows of the evidence, which are the examples, and judge the rest.

    siblings: the classes that other entries give each word.
    """
    size, features = len(examples), evidence.features()
    named = _labels_named_as_classes(evidence, classes)
    cases = [
        _Case(row, name, 1 / len(entry.classes))
        for row, entry in enumerate(examples)
        for name in entry.classes
        if name in classes
    ]
    labels = np.where(evidence.counts[size:] > 0, evidence.shares[size:].argmax(1), -1)
    for label, name in named.items():
        rows = (size + np.flatnonzero(labels == label)[:MOST_PER_LABEL]).tolist()
        cases += [_Case(row, name, LABEL_WEIGHT / max(len(rows), 2)) for row in rows]
    names, probabilities = _regressed(features, cases, first_asked=size)
    is_taken = [[name in siblings.get(w, ()) for name in names] for w in evidence.words[size:]]
    probabilities = _normalised(probabilities * np.where(is_taken, SIBLING_ODDS, 1))
    known_labels = _known_share(evidence.shares[:size])
    known_labels[list(named)] = 1
    familiarity = np.maximum(
        evidence.shares[size:] @ known_labels,
        evidence.gloss_tags[size:] @ _known_share(evidence.gloss_tags[:size]),
    )
    return _ClassProbabilities(names, probabilities * familiarity[:, None], familiarity)


def _labels_named_as_classes(evidence: EntryEvidence, classes: set[str]) -> dict[int, str]:
    """Return the class that each label in use is named after, in any letter case."""
    by_name = {name.casefold(): name for name in sorted(classes)}
    in_use = np.unique(evidence.shares.argmax(1)).tolist()
    names = {label: evidence.labels[label].casefold() for label in in_use if evidence.is_tag[label]}
    return {label: by_name[name] for label, name in names.items() if name in by_name}


def _regressed(features: Sparse, cases: list[_Case], first_asked: int) -> tuple[list[str], Floats]:
    """Return the classes, and (A, K) their probabilities under a logistic regression."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    rows, targets, weights = map(list, zip(*cases, strict=True))
    training, asked = features[rows], features[first_asked:]
    if len(set(targets)) == 1:
        return targets[:1], np.ones((asked.shape[0], 1), np.float32)
    used = np.unique(training.indices)
    with single_blas(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression = LogisticRegression(C=INVERSE_PENALTY, max_iter=STEPS, tol=1e-3)
        regression.fit(training[:, used], targets, sample_weight=weights)
    return regression.classes_.tolist(), regression.predict_proba(asked[:, used])


def _known_share(examples: Floats) -> Floats:
    """For each column, the chance that a new entry there has a class that was seen already.

    With n examples that belong most to the column, it is taken to be n / (n + 1).
    """
    counts = np.bincount(examples[examples.any(1)].argmax(1), minlength=examples.shape[1])
    return (counts / (counts + 1)).astype(np.float32)


def _among_labels(evidence: EntryEvidence) -> _ClassProbabilities:
    """Take the model's own labels. A gloss has a say where those are universal tags."""
    names, shares = evidence.labels, evidence.shares
    tags = list(map(universal_tag, names))
    if any(tags):
        by_gloss = [evidence.gloss_tags[:, UPOS.index(tag or "X")] for tag in tags]
        weighed = _normalised((shares + USE_FLOOR) * (np.stack(by_gloss, 1) + GLOSS_FLOOR))
        shares = np.where(evidence.gloss_tags.any(1, keepdims=True), weighed, shares)
    is_named = evidence.is_tag
    is_class = is_named if is_named.any() else ~is_named  # a number is no class beside names
    familiarity = shares @ is_class
    is_open = is_class | (familiarity <= LEAST_FAMILIARITY)[:, None]
    return _ClassProbabilities(names, shares * is_open, familiarity)


def _normalised(rows: Floats) -> Floats:
    return np.asarray(rows / rows.sum(1, keepdims=True), np.float32)
