"""From clusters of the training words to a model that can label any text."""

import numpy as np
from scipy.special import entr

from posmi_core.corpus.text import Floats
from posmi_core.methods.consensus.agreement import Verdict
from posmi_core.methods.consensus.member import (
    Classifier,
    ContextClassifier,
    cross_entropy,
    learn_contexts,
)
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.problem import BOTH_SIDES, Linear, Problem
from posmi_core.numerics import lanes
from posmi_core.spelling.case import usual_forms

STEPS, RATE = 30, 0.2
SPELLING_PENALTY = 1.0


def fit(problem: Problem, verdict: Verdict) -> ConsensusModel:
    counts, labels = problem.counts, verdict.posteriors.argmax(1)
    types, size = verdict.posteriors.shape
    targets = lanes.table(types, size)
    targets[np.arange(types), labels] = 1
    view = problem.view(BOTH_SIDES)
    q = Classifier(Linear.evenly(problem.spelling, SPELLING_PENALTY), size)
    p = ContextClassifier(view.linear, size)
    for _ in range(STEPS):
        np.subtract(targets, q.softmax, out=q.gradient)  # by type: unseen words are like rare ones
        q.ascend(RATE)
        learn_contexts(view, p, targets, RATE)
    sizes = np.bincount(labels, counts, size)
    entropy, loss = float(entr(sizes / sizes.sum()).sum()), cross_entropy(view, p, targets)
    posteriors, vectors = _with_marks(problem, verdict)
    confidence = np.ones(len(vectors), dtype=np.float32)
    confidence[problem.roles.learned] = verdict.confidence
    sums = posteriors.T @ vectors
    return ConsensusModel(
        forms=list(problem.forms.words),
        kept=problem.kept,
        word_forms=usual_forms(problem.text, problem.forms),
        posteriors=posteriors,
        vectors=vectors.astype(np.float16),
        confidence=confidence,
        centres=sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-12),
        shares=((sizes + 1) / (sizes + 1).sum()).astype(np.float32),
        alternations=problem.alternations,
        spelling_names=problem.spelling_names,
        spelling_weights=q.weights[:, :size].copy(),
        context_names=problem.context_names,
        context_weights=p.weights[:, :size].reshape(2, -1, size).copy(),
        whole_affixes=True,
        measures={
            "objective": entropy - loss,
            "entropy": entropy,
            "cross_entropy": loss,
            "agreement": 100 * float(np.average(verdict.confidence, weights=counts)),
        },
    )


def _with_marks(problem: Problem, verdict: Verdict) -> tuple[Floats, Floats]:
    """Rows for all forms. Punctuation gets clusters, and directions, of its own."""
    learned, marks, size = problem.roles
    own = np.eye(size, dtype=np.float32)[np.arange(len(marks)).clip(max=size - 1)]
    apart = (own + 1) / np.linalg.norm(own + 1, axis=1, keepdims=True)

    def joined(words: Floats, punctuation: Floats) -> Floats:
        rows = np.zeros((len(learned) + len(marks), words.shape[1] + size), dtype=np.float32)
        rows[learned, : words.shape[1]], rows[marks, words.shape[1] :] = words, punctuation
        return rows

    return joined(verdict.posteriors, own), joined(verdict.vectors, apart)
