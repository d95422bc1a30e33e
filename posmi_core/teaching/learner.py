"""From a user's answers to a Lesson, and to the labels that follow from it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.corrections import Corrections
from posmi_core.model.lesson import FLOOR, STAYS, YIELDS, Lesson, pool
from posmi_core.model.taught import Reading
from posmi_core.numerics.threads import single_blas
from posmi_core.teaching.evidence import Evidence, answered_marks, gather
from posmi_core.teaching.features import Features, tokens_at
from posmi_core.teaching.pupil import Pupil, word_means
from posmi_core.teaching.regression import TRUST, Fit, Problem, regress

VERSION = 1
"""Rises when the same answers stop giving the same lesson."""

LEAST_OWN_TAGS = 3  # before the user is taken to have another tag set than the method's


def tag_set(corrections: Corrections, evidence: Evidence) -> Ints:
    """(C,) each cluster's tag, YIELDS or STAYS.

    A cluster that no answer has used is provisional if it goes by a number, or if it has its
    method's name and most answers use tags that the method lacks. It yields to the user's tags once
    one of its tokens is given such a new tag, or two are given any name. A pin never does that,
    since it takes a word out of its cluster.
    """
    names, first = corrections.names, corrections.first_names
    every, kinds = np.arange(len(names)), pd.factorize(np.array(names, object))[0]
    used = np.isin(kinds, kinds[list(corrections.taught_clusters())])
    trained = np.isin(every, corrections.unmoved().routes(())[0])
    numbered = np.array([name == str(at) for at, name in enumerate(names)])
    foreign = ~np.isin(kinds, kinds[trained]) & ~numbered
    labels, allowed = evidence.labels[~evidence.pinned], evidence.allowed[~evidence.pinned]
    new, named = allowed[:, foreign].any(1), allowed[:, ~numbered].any(1)
    provisional = numbered & ~used
    if (used & foreign).sum() >= LEAST_OWN_TAGS and 2 * new.sum() > len(new):
        provisional |= ~used & [first[at : at + 1] == (name,) for at, name in enumerate(names)]
    votes = np.bincount(labels + 1, named * (1.0 + new), len(names) + 1)[1:]
    yielding = provisional & (votes >= 2)
    staying = provisional & trained & ~np.isin(every, evidence.labels) & yielding.any()
    open_ = (used | trained) & ~yielding & ~staying & np.isin(every, corrections.clusters)
    tags: Ints = np.where(staying, STAYS, YIELDS)
    tags[open_] = pd.factorize(kinds[open_])[0]
    return tags


def learn(pupil: Pupil, corrections: Corrections) -> Lesson:
    with single_blas():
        evidence = gather(pupil, corrections)
        tags = tag_set(corrections, evidence)
        members = (tags[:, None] == np.arange(size := int(tags.max()) + 1)).astype(np.float32)
        allowed = (evidence.allowed @ members).clip(max=1)
        fallback = evidence.weights @ allowed > 0 if len(allowed) else np.ones(size)
        fallback = (fallback / fallback.sum()).astype(np.float32)
        if len(allowed):
            prior = np.log(evidence.edited @ pool(tags, fallback) + FLOOR)
            features = Features(pupil, evidence.tokens, size)
            fit = regress(features, Problem(prior, allowed, evidence.weights))
        else:
            features = Features(pupil, tokens_at(pupil, np.zeros(1, np.intp)), size)
            dense, sparse = (
                np.zeros((x.shape[1], size), np.float32) for x in (features.dense, features.sparse)
            )
            fit = Fit(dense, sparse, TRUST)
        marks, answers = answered_marks(pupil.text, corrections)
        parts = features.lesson_parts(fit.dense, fit.sparse)
    return Lesson(tags, fallback, fit.trust, **parts, marks=marks, answers=answers)


class Outcome(NamedTuple):
    """What a lesson makes of the pupil's corpus."""

    labels: Ints  # (N,)
    sure: Floats  # (N,) the probability of each label
    posteriors: Floats  # (V, C) the mean over each word's tokens


def apply(pupil: Pupil, corrections: Corrections, lesson: Lesson | None) -> Outcome:
    text, labels, sure = pupil.text, list[Ints](), list[Floats]()
    edited = (
        Reading(lesson, text.words, corrections, text).blocks(pupil.blocks())
        if lesson
        else corrections.edited_blocks(text, pupil.blocks())
    )

    def blocks() -> Iterator[Floats]:
        for own, block in edited:
            labels.append(own)
            sure.append(block[np.arange(len(own)), own].astype(np.float16))
            yield block

    with single_blas():
        posteriors = word_means(text, blocks())
    return Outcome(np.concatenate(labels), np.concatenate(sure), posteriors)
