"""Words in place of tokens: which to review, and a new model of what a run has learned."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from posmi_core.analysis.lexicon import Lexicon
from posmi_core.analysis.metrics import commonest_label
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import Edit, Learn, Merge, Move
from posmi_core.numerics.sparse import count_pairs
from posmi_core.spelling.features import PUNCTUATION

NEARNESS, LEAST_DOUBT = 0.5, 0.1  # the share of a word's doubt that its vector decides, and a floor


def learning_from_moves(corrections: Corrections) -> Corrections:
    """With every moved word pinned, and similar words following."""
    edits = [*corrections.edits, *_pins(corrections, corrections.moves), Learn()]
    return Corrections(corrections.first_names, edits, corrections.casing)


def doubtful_words(learned: Lexicon, pins: Collection[str], count: int) -> pd.DataFrame:
    """The unpinned words with the most tokens at risk, with their likeliest cluster and doubt."""
    text, names = learned.corpus.text, pd.factorize(np.array(learned.names, object))[0]
    pooled = learned.beliefs(NEARNESS) @ np.eye(names.max() + 1)[names]
    doubt = (1 - pooled[np.arange(len(pooled)), names[learned.clusters]]).clip(0, 1)
    order = np.argsort(-text.counts * (LEAST_DOUBT + doubt), kind="stable")[: count + len(pins)]
    best = [word for word in order.tolist() if text.words[word] not in pins][:count]
    columns = {"count": text.counts[best], "cluster": learned.clusters[best], "doubt": doubt[best]}
    return pd.DataFrame({"word": [text.words[word] for word in best], **columns})


def refitted_model(learned: Lexicon, settings: ConsensusSettings) -> ConsensusModel:
    """The last stage of a consensus, which works on forms: words with opening capitals folded."""
    from posmi_core.methods.consensus.agreement import WordClusters
    from posmi_core.methods.consensus.fitting import fit
    from posmi_core.methods.consensus.problem import Problem

    text = learned.corpus.text
    forms = (problem := Problem(text, settings)).forms
    shares = count_pairs(forms.tokens, text.tokens, (len(forms.words), len(text.words)))
    shares.data /= np.repeat(forms.counts, np.diff(shares.indptr))
    labels = commonest_label(forms, learned.labels)[0]
    posteriors = shares @ learned.posteriors
    posteriors[np.arange(len(labels)), labels] = posteriors.max(1) + 1e-3  # the label must lead
    posteriors /= posteriors.sum(1, keepdims=True)
    vectors, sure = unit_rows(shares @ learned.vectors), shares @ learned.posteriors.max(1)
    model = fit(problem, WordClusters(posteriors, vectors, sure.clip(max=1)))
    marks = [row for row, form in enumerate(forms.words) if PUNCTUATION.fullmatch(form)]
    # Unseen marks join the most kinds of mark, and in a tie the rarest.
    kinds = Counter(labels[marks[::-1]].tolist()).most_common(1)
    return replace(model, mark_cluster=kinds[0][0] if kinds else None)


def _pins(corrections: Corrections, words: Iterable[str]) -> list[Move]:
    pins: dict[int, list[str]] = {}
    for word in sorted(words):
        pins.setdefault(corrections.moves[word], []).append(word)
    return [Move(cluster=cluster, words=own, pinned=True) for cluster, own in pins.items()]


def inheritance(corrections: Corrections) -> list[Edit]:
    merges = [Merge(cluster=cluster, into=into) for cluster, into in corrections.merged.items()]
    return [*merges, *_pins(corrections, corrections.pins), *corrections.answer_edits()]
