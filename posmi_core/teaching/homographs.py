"""Which of its word's listed tags a token has, by its cluster and its own gloss."""

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.teaching.corpus_features import CorpusFeatures

LEAST_LIKELIHOOD = 0.2  # of a tag that stays allowed, as a share of the likeliest one's
GLOSS_CONTRADICTS = 0.05  # the same share, by its gloss alone, at which a token has no listed tag
LEAST_COUNT = 20  # tokens of a word, for it to be taken to have a homograph that is not listed
ROWS_OF_PRIOR = 0.5  # a tag's rows are smoothed with so many average ones


def _likelihood_ratios(kinds: Floats, shares: Floats) -> Floats:
    """Return (B, C) how much likelier each row's kind is under each cluster than overall.

    kinds: (B, K) probabilities, or zeros where nothing is known. shares: (B, C) weighted tags.
    """
    usual = kinds.T @ shares.sum(1) + 1e-6
    usual /= usual.sum()
    by_cluster = shares.T @ kinds + ROWS_OF_PRIOR * usual  # (C, K)
    by_cluster /= by_cluster.sum(1, keepdims=True)
    ratios: Floats = kinds @ (by_cluster / usual).T + (1 - kinds.sum(1, keepdims=True)).clip(min=0)
    return ratios


def token_choices(corpus: CorpusFeatures, positions: Ints, listed: np.ndarray) -> np.ndarray:
    """Return (B, C) the clusters that some tokens may have, given those listed for their words.

    The unlikely ones go, or a regression would give every token the tag that most words have.
    A token whose gloss speaks against all of them is of a homograph that the dictionary lacks.
    """
    words = corpus.text.tokens[positions]
    shares = listed / (listed.sum(1) ** 2 * np.bincount(words)[words])[:, None]
    likelihoods, allowed = _likelihood_ratios(corpus.at(positions)[1], shares), listed.copy()
    if (gloss_kinds := corpus.gloss_kinds_at(positions)) is not None:
        likelihoods *= _likelihood_ratios(gloss_kinds, shares)
        # Here all grammatical labels are one kind, since a word's own may be its alone.
        of_words, of_labels = np.hsplit(gloss_kinds, 2)
        coarse = np.column_stack([of_words, of_labels.sum(1)])
        by_gloss = _likelihood_ratios(coarse, shares) * listed.any(0)
        by_gloss /= by_gloss.max(1, keepdims=True)
        is_contradicted = (by_gloss * listed).max(1) < GLOSS_CONTRADICTS
        is_other_word = is_contradicted & (corpus.text.counts[words] >= LEAST_COUNT)
        allowed[is_other_word] = by_gloss[is_other_word] >= LEAST_LIKELIHOOD
    likelihoods *= allowed
    return np.asarray(allowed & (likelihoods >= LEAST_LIKELIHOOD * likelihoods.max(1)[:, None]))
