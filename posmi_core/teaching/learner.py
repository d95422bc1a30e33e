"""From a user's answers to the weights that spread them to other tokens."""

from collections.abc import Mapping

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.corrections import Corrections, choice_matrix
from posmi_core.model.decoding import Vocabulary
from posmi_core.model.weights import FLOOR, REPLACED, UNTOUCHED, LearnedWeights, tag_shares
from posmi_core.numerics.sparse import numbered, numbering
from posmi_core.numerics.threads import single_blas
from posmi_core.teaching.corpus_features import CorpusFeatures
from posmi_core.teaching.evidence import TrainingRows, answered_tokens, training_rows
from posmi_core.teaching.regression import PRIOR_WEIGHT, VARIANCE, Fit, Targets, regress
from posmi_core.teaching.reliability import WeighedEntry, weigh_sources
from posmi_core.teaching.token_features import TokenFeatures, Tokens, tokens_at

VERSION = 3
"""Rises when the same answers stop giving the same weights."""

LEAST_NEW_TAGS = 3  # before the user is taken to have another tag set than the method's
# The first answers are learned from with caution. After so many, these have half their full size:
HALF_REACH = 10.0  # the importance of what different words have in common
HALF_VARIANCE = 3.0  # the variance of all weights

# The logits are scaled so that the probabilities are calibrated. That changes no label.
FIRST_SCALE, LAST_SCALE, HALF_SCALE = 1.25, 0.95, 15.0

UNLISTED_USES = 0.05  # the share of its word's tokens that even a right entry does not cover


def tag_set(corrections: Corrections, evidence: TrainingRows) -> Ints:
    """Return (C,) the tag that the regression has for each cluster, or REPLACED, or UNTOUCHED.

    A cluster that no answer has used is provisional if it goes by a number, or if it has its
    method's name and most answers use tags that the method lacks. The user's tags replace it once
    two of its tokens are given any name. One that is given a new tag is enough, unless the user
    names whole clusters, and so meant that token alone. A pin never counts, since it takes a word
    out of its cluster.
    """
    names, first_names = corrections.names, corrections.first_names
    clusters, name_ids = np.arange(len(names)), numbering(names)[0]
    usual_route = corrections.of_clusters().routes()[0]
    trained = np.isin(clusters, np.setdiff1d(usual_route, corrections.from_file.replaced))
    used = np.isin(name_ids, name_ids[list(corrections.taught_clusters())])
    is_numbered = corrections.numbered()
    new = ~np.isin(name_ids, name_ids[trained]) & ~is_numbered

    labels, allowed = evidence.labels[~evidence.pinned], evidence.allowed[~evidence.pinned]
    gives_new_tag, gives_name = allowed[:, new].any(1), allowed[:, ~is_numbered].any(1)
    provisional = is_numbered & ~used
    if (used & new).sum() >= LEAST_NEW_TAGS and 2 * gives_new_tag.sum() > len(labels):
        provisional |= ~used & [
            first_names[at : at + 1] == (name,) for at, name in enumerate(names)
        ]
    names_clusters = any(
        corrections.is_named(at) and names[at] != first for at, first in enumerate(first_names)
    )
    is_enough = gives_new_tag & (not names_clusters)
    votes = np.bincount(labels + 1, gives_name * (1.0 + is_enough), len(names) + 1)[1:]
    replaced = provisional & (votes >= 2)
    untouched = provisional & trained & ~np.isin(clusters, evidence.labels) & replaced.any()

    predicted = (used | trained) & ~replaced & ~untouched & np.isin(clusters, corrections.clusters)
    tags: Ints = np.where(untouched, UNTOUCHED, REPLACED)
    tags[predicted] = numbering(name_ids[predicted].tolist())[0]
    return tags


def _entry_logits(
    entries: Mapping[str, WeighedEntry], members: Floats, tokens: Tokens, allowed: Floats
) -> Floats:
    """Return (L, T) what each entry adds to the logits of its word's tokens.

    It favours the listed tags, and equally any that a training row of the word allows.
    members: (C, T) each cluster's tag. tokens, allowed: the rows, and their (B, T) tags.
    """
    of_words = np.zeros((len(tokens.spellings) + 1, members.shape[1]), bool)
    rows, row_tags = np.nonzero(allowed)
    of_words[tokens.words[rows], row_tags] = True
    id_of = numbered(tokens.spellings if entries else ())
    listed = choice_matrix([entry.clusters for entry in entries.values()], len(members))
    is_favoured = (listed @ members > 0) | of_words[[id_of.get(word, -1) for word in entries]]
    beliefs = np.array([entry.belief for entry in entries.values()])
    logits = np.log1p(beliefs / (1 - beliefs + UNLISTED_USES))
    return np.where(is_favoured, logits[:, None], 0).astype(np.float16)


def _saturation(answers: float, half: float) -> float:
    """Rises from 0 to 1 with the number of answers, and is one half at `half`."""
    return answers / (answers + half)


def learn(
    corpus: CorpusFeatures, vocabulary: Vocabulary, corrections: Corrections
) -> LearnedWeights:
    with single_blas():
        sources = weigh_sources(corpus, corrections)
        evidence, tokens = training_rows(corpus, vocabulary, corrections, sources)
        tags = tag_set(corrections, evidence)
        tag_count, answers = int(tags.max()) + 1, float(evidence.weights.sum())
        members = (tags[:, None] == np.arange(tag_count)).astype(np.float32)  # (C, T)
        allowed = (evidence.allowed @ members).clip(max=1)
        answered = evidence.weights @ allowed > 0 if len(allowed) else np.ones(tag_count)
        fallback = (answered / answered.sum()).astype(np.float32)
        if len(allowed):
            prior = np.log(evidence.edited @ tag_shares(tags, fallback) + FLOOR)
            features = TokenFeatures(corpus, tokens, tag_count, _saturation(answers, HALF_REACH))
            variance = VARIANCE * _saturation(answers, HALF_VARIANCE)
            fit = regress(features, Targets(prior, allowed, evidence.weights), variance)
        else:  # no answer is one to learn from, so all weights are zero
            features = TokenFeatures(corpus, tokens_at(corpus, np.zeros(1, np.intp)), tag_count)
            dense = np.zeros((features.dense.shape[1], tag_count), np.float32)
            sparse = np.zeros((features.sparse.shape[1], tag_count), np.float32)
            fit = Fit(dense, sparse, PRIOR_WEIGHT)
        scale = FIRST_SCALE + (LAST_SCALE - FIRST_SCALE) * _saturation(answers, HALF_SCALE)
        keys, clusters = answered_tokens(corpus.text, corrections)
        entries = dict(sorted(sources.entries.items()))
        return LearnedWeights(
            tags,
            fallback,
            scale * fit.prior_weight,
            **features.weight_tables(scale * fit.dense, scale * fit.sparse),
            answered_tokens=keys,
            answered_clusters=clusters,
            entry_words=list(entries),
            entry_logits=scale * _entry_logits(entries, members, tokens, allowed),
        )
