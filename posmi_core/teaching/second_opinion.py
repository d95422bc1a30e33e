"""What a word's use, glosses and answered tokens say of its tag, without its own entry."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.corrections import Corrections, choice_matrix, labels_of_clusters
from posmi_core.teaching.corpus_features import CorpusFeatures

FREQUENT = 0.002, 0.01  # shares of all tokens
PENALTY = 1.0  # of the ridge regression
CHANCE_SHARE = 0.03  # of an opinion, that is taken to be a guess
ANSWERS_OF_OPINION = 0.5  # an opinion weighs as much as so many answered tokens of its word


def left_out_predictions(rows: Floats, targets: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Ridge regression. Return each row's prediction without that row, and those for other rows."""
    inverse = np.linalg.inv(rows.T @ rows + PENALTY * np.eye(rows.shape[1])).astype(rows.dtype)
    weights = inverse @ (rows.T @ targets)
    leverages = np.einsum("wf,wf->w", rows @ inverse, rows)[:, None]
    return (rows @ weights - leverages * targets) / (1 - leverages), others @ weights


def _frequency_bands(counts: Ints) -> Floats:
    """Return (V, 2) whether each word is frequent, and whether it is very frequent."""
    return np.asarray(counts[:, None] > counts.sum() * np.array(FREQUENT), np.float32)


class SecondOpinion:
    """Judges a source's entries by other evidence. Clusters with one name are one of T tags."""

    def __init__(
        self, corpus: CorpusFeatures, corrections: Corrections, answered: Mapping[int, Counter[int]]
    ) -> None:
        """answered: for some word ids, how many of their tokens were given each cluster."""
        self._corpus = corpus
        names, self._members = labels_of_clusters(corrections.names)
        tag_of = self._members.argmax(1)
        self._answers = np.zeros((len(corpus.text.words), len(names)), np.float32)  # (V, T)
        for word, counts in answered.items():
            np.add.at(self._answers[word], tag_of[list(counts)], list(counts.values()))
        of_clusters = corrections.of_clusters()
        edited = of_clusters.reroute(corpus.posteriors[:-1], *of_clusters.routes(corpus.text.words))
        self._prior = edited @ self._members  # (V, T)

    def likelihood_ratios(
        self, words: Ints, entries: Sequence[list[int]], learns_from_others: bool
    ) -> Floats:
        """Return (W,) how much likelier each entry is for its word than for any of these words.

        learns_from_others: whether the opinion of a word rests on the other entries too.
        """
        if not len(words):
            return np.zeros(0, np.float32)
        allowed = choice_matrix(entries, len(self._members)) @ self._members > 0
        shares = allowed / allowed.sum(1, keepdims=True, dtype=np.float32)
        chance, corpus = shares.mean(0), self._corpus
        taught = shares if learns_from_others else None

        use = np.hstack([corpus.likeness, corpus.posteriors])
        opinion = _among(self._predicted(use, self._prior, words, taught), chance)
        usual = np.broadcast_to(chance, self._prior.shape)
        for kinds in (corpus.gloss_kinds, _frequency_bands(corpus.text.counts)):
            if kinds is not None:
                by_kind = _among(self._predicted(kinds, usual, words, taught), chance)
                opinion *= by_kind / chance.clip(min=1e-9)
                opinion /= opinion.sum(1, keepdims=True)
        opinion = _among(ANSWERS_OF_OPINION * opinion + self._answers[words], chance, 0)
        ratios: Floats = (opinion * shares).sum(1) / (shares @ opinion.mean(0))
        return ratios

    def _predicted(
        self, features: Floats, start: Floats, words: Ints, entries: Floats | None
    ) -> Floats:
        """Return (W, T) scores for some words, from the answered words and the others' entries.

        features: (V, F) or longer. start: (V, T) the scores if there is nothing to learn from.
        """
        counts, targets = self._answers.sum(1), np.zeros_like(self._answers)
        if entries is not None:
            targets[words] = entries
        targets[counts > 0] = self._answers[counts > 0] / counts[counts > 0, None]
        known = np.flatnonzero(targets.any(1))
        changes = np.zeros_like(targets)
        left_out, changes[words] = left_out_predictions(
            features[known], targets[known] - start[known], features[words]
        )
        changes[known] = left_out
        scores: Floats = (start[words] + changes[words]).clip(min=0)
        return scores


def _among(scores: Floats, chance: Floats, guessed: float = CHANCE_SHARE) -> Floats:
    """Turn (W, T) scores into probabilities of the tags that a source uses.

    chance: (T,) how often it uses each. The scores of other tags are shared out by that.
    """
    is_used = chance > 0
    spare = scores[:, ~is_used].sum(1, keepdims=True) + guessed
    shares: Floats = scores * is_used + spare * chance
    shares /= shares.sum(1, keepdims=True)
    return shares
