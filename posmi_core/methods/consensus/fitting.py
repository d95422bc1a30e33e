"""From clusters of the training words to a model that can label any text."""

import numpy as np
from scipy.special import entr

from posmi_core.corpus.text import Floats
from posmi_core.methods.consensus.agreement import AgreedClusters
from posmi_core.methods.consensus.member import Classifier, ContextClassifier
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.problem import BOTH_SIDES, Problem
from posmi_core.numerics import lanes
from posmi_core.numerics.threads import together
from posmi_core.spelling.case import usual_forms

STEPS, RATE = 30, 0.2


def fit(problem: Problem, clusters: AgreedClusters, threads: int = 1) -> ConsensusModel:
    """Train the two classifiers that label unseen words, by spelling and by context."""
    counts, labels = problem.counts, clusters.posteriors.argmax(1)
    types, size = clusters.posteriors.shape
    targets = lanes.table(types, size)
    targets[np.arange(types), labels] = 1
    q = Classifier(problem.spelling, size)
    p = ContextClassifier(problem.context.at_places(2), problem.windows[BOTH_SIDES], size)

    def learn_spellings() -> None:
        """Each word counts once, since unseen words are like the rare ones."""
        for _ in range(STEPS):
            np.subtract(targets, q.softmax, out=q.gradient)
            q.ascend(RATE)

    def learn_contexts() -> None:
        p.count_labels(targets)
        label_counts = p.gradient.copy()
        for _ in range(STEPS):
            p.gradient[:] = label_counts
            p.learn(RATE)

    together([learn_contexts, learn_spellings], threads)
    sizes = np.bincount(labels, counts, size)
    entropy, loss = float(entr(sizes / sizes.sum()).sum()), p.cross_entropy(targets)
    posteriors, vectors = _with_punctuation(problem, clusters)
    confidence = np.ones(len(vectors), dtype=np.float32)
    confidence[problem.split.learned] = clusters.confidence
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
            "agreement": 100 * float(np.average(clusters.confidence, weights=counts)),
        },
    )


def _with_punctuation(problem: Problem, clusters: AgreedClusters) -> tuple[Floats, Floats]:
    """Posteriors and vectors for all forms. Punctuation gets columns of its own in both."""
    learned, punctuation, size = problem.split
    one_hot = np.eye(size, dtype=np.float32)[problem.split.punctuation_labels]
    directions = (one_hot + 1) / np.linalg.norm(one_hot + 1, axis=1, keepdims=True)

    def joined(of_words: Floats, of_punctuation: Floats) -> Floats:
        width = of_words.shape[1]
        rows = np.zeros((len(learned) + len(punctuation), width + size), dtype=np.float32)
        rows[learned, :width], rows[punctuation, width:] = of_words, of_punctuation
        return rows

    return joined(clusters.posteriors, one_hot), joined(clusters.vectors, directions)
