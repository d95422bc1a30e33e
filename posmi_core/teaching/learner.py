"""From a user's answers to the weights that spread them to other tokens."""

import numpy as np
import pandas as pd

from posmi_core.corpus.text import Ints
from posmi_core.model.corrections import Corrections
from posmi_core.model.decoding import Vocabulary
from posmi_core.model.weights import FLOOR, REPLACED, UNTOUCHED, LearnedWeights, tag_shares
from posmi_core.numerics.threads import single_blas
from posmi_core.teaching.corpus_features import CorpusFeatures
from posmi_core.teaching.evidence import TrainingRows, answered_tokens, gather
from posmi_core.teaching.regression import PRIOR_WEIGHT, Fit, Targets, regress
from posmi_core.teaching.token_features import TokenFeatures, tokens_at

VERSION = 2
"""Rises when the same answers stop giving the same weights."""

LEAST_NEW_TAGS = 3  # before the user is taken to have another tag set than the method's


def tag_set(corrections: Corrections, evidence: TrainingRows) -> Ints:
    """Return (C,) the tag that the regression has for each cluster, or REPLACED, or UNTOUCHED.

    A cluster that no answer has used is provisional if it goes by a number, or if it has its
    method's name and most answers use tags that the method lacks. The user's tags replace it once
    one of its tokens is given such a new tag, or two are given any name. A pin never does that,
    since it takes a word out of its cluster.
    """
    names, first_names = corrections.names, corrections.first_names
    clusters, name_ids = np.arange(len(names)), pd.factorize(np.array(names, object))[0]
    of_clusters = Corrections(first_names, corrections.cluster_edits())
    trained = np.isin(
        clusters, np.setdiff1d(of_clusters.routes()[0], corrections.from_file.replaced)
    )
    used = np.isin(name_ids, name_ids[list(corrections.taught_clusters())])
    numbered = np.array([name == str(at) for at, name in enumerate(names)])
    new = ~np.isin(name_ids, name_ids[trained]) & ~numbered

    labels, allowed = evidence.labels[~evidence.pinned], evidence.allowed[~evidence.pinned]
    gives_new_tag, gives_name = allowed[:, new].any(1), allowed[:, ~numbered].any(1)
    provisional = numbered & ~used
    if (used & new).sum() >= LEAST_NEW_TAGS and 2 * gives_new_tag.sum() > len(labels):
        provisional |= ~used & [
            first_names[at : at + 1] == (name,) for at, name in enumerate(names)
        ]
    votes = np.bincount(labels + 1, gives_name * (1.0 + gives_new_tag), len(names) + 1)[1:]
    replaced = provisional & (votes >= 2)
    untouched = provisional & trained & ~np.isin(clusters, evidence.labels) & replaced.any()

    predicted = (used | trained) & ~replaced & ~untouched & np.isin(clusters, corrections.clusters)
    tags: Ints = np.where(untouched, UNTOUCHED, REPLACED)
    tags[predicted] = pd.factorize(name_ids[predicted])[0]
    return tags


def learn(
    corpus: CorpusFeatures, vocabulary: Vocabulary, corrections: Corrections
) -> LearnedWeights:
    with single_blas():
        evidence, tokens = gather(corpus, vocabulary, corrections)
        tags = tag_set(corrections, evidence)
        tag_count = int(tags.max()) + 1
        members = (tags[:, None] == np.arange(tag_count)).astype(np.float32)  # (C, T)
        allowed = (evidence.allowed @ members).clip(max=1)
        answered = evidence.weights @ allowed > 0 if len(allowed) else np.ones(tag_count)
        fallback = (answered / answered.sum()).astype(np.float32)
        if len(allowed):
            prior = np.log(evidence.edited @ tag_shares(tags, fallback) + FLOOR)
            features = TokenFeatures(corpus, tokens, tag_count)
            fit = regress(features, Targets(prior, allowed, evidence.weights))
        else:  # every answered token had been checked, so all weights are zero
            features = TokenFeatures(corpus, tokens_at(corpus, np.zeros(1, np.intp)), tag_count)
            dense = np.zeros((features.dense.shape[1], tag_count), np.float32)
            sparse = np.zeros((features.sparse.shape[1], tag_count), np.float32)
            fit = Fit(dense, sparse, PRIOR_WEIGHT)
        keys, clusters = answered_tokens(corpus.text, corrections)
        return LearnedWeights(
            tags,
            fallback,
            fit.prior_weight,
            **features.weight_tables(fit.dense, fit.sparse),
            answered_tokens=keys,
            answered_clusters=clusters,
        )
