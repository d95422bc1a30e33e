"""A model that has learned from the corrections to another."""

from collections import Counter
from dataclasses import replace

import numpy as np

from posmi_core.analysis.lexicon import Lexicon
from posmi_core.analysis.metrics import commonest_label
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.model.corrections import Corrections, Edit, Merge, Move
from posmi_core.numerics.sparse import count_pairs
from posmi_core.spelling.features import PUNCTUATION
from posmi_core.teaching.propagation import propagate


def refitted_model(
    unmoved: Lexicon, corrections: Corrections, settings: ConsensusSettings
) -> ConsensusModel:
    """The last stage of a consensus, which works on forms: words with opening capitals folded."""
    from posmi_core.methods.consensus.agreement import Verdict
    from posmi_core.methods.consensus.fitting import fit
    from posmi_core.methods.consensus.problem import Problem

    text, outcome = unmoved.corpus.text, propagate(unmoved, corrections)
    forms = (problem := Problem(text, settings)).forms
    shares = count_pairs(forms.tokens, text.tokens, (len(forms.words), len(text.words)))
    shares.data /= np.repeat(forms.counts, np.diff(shares.indptr))
    labels, posteriors = (
        commonest_label(forms, outcome.labels[text.tokens])[0],
        shares @ outcome.posteriors,
    )
    posteriors[np.arange(len(labels)), labels] = posteriors.max(1) + 1e-3  # the label must lead
    posteriors /= posteriors.sum(1, keepdims=True)
    model = fit(
        problem,
        Verdict(posteriors, unit_rows(shares @ unmoved.vectors), shares @ outcome.confidence),
    )
    marks = [row for row, form in enumerate(forms.words) if PUNCTUATION.fullmatch(form)]
    # Unseen marks join the most kinds of mark, and in a tie the rarest.
    kinds = Counter(labels[marks[::-1]].tolist()).most_common(1)
    return replace(model, mark_cluster=kinds[0][0] if kinds else None)


def inheritance(corrections: Corrections) -> list[Edit]:
    merges = [Merge(cluster=cluster, into=into) for cluster, into in corrections.merged.items()]
    pins: dict[int, list[str]] = {}
    for word in sorted(corrections.pins):
        pins.setdefault(corrections.moves[word], []).append(word)
    moves = [Move(cluster=cluster, words=words, pinned=True) for cluster, words in pins.items()]
    return [*merges, *moves, *corrections.answer_edits()]
