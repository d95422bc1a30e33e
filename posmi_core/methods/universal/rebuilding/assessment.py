"""Calibration and accuracy, on languages that the networks have not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from posmi_core.corpus.text import UNTAGGED, Floats, Ints
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.adaptation import adapt
from posmi_core.methods.universal.model import adapted_shares, logit_blocks
from posmi_core.methods.universal.network import Network, network_scores
from posmi_core.methods.universal.rebuilding.lessons import Prepared
from posmi_core.methods.universal.rebuilding.variants import WHOLE
from posmi_core.methods.universal.trust import Trust
from posmi_core.numerics.threads import single_blas

CONDITIONS = (WHOLE, "bare", "small", "small and bare")
TEMPERATURES = np.geomspace(0.25, 8, 21)
LEAST_GIVEN = 1e-4  # the share of the tokens below which a tag's precision says nothing


class Outcome(NamedTuple):
    lesson: Prepared
    confusion: Ints  # (17, 17) tokens, by the tag given and the right one
    confidence: Floats  # the mean, at each of TEMPERATURES

    @property
    def accuracy(self) -> float:
        return float(100 * self.confusion.trace() / self.confusion.sum())


def assess(networks: Sequence[Network], prepared: Prepared) -> Outcome:
    forms, tags, graph = prepared.load()
    with single_blas():
        scores = network_scores(networks, graph)
        both = np.stack([scores, adapt(forms, scores).scores])
    logits = np.concatenate(list(logit_blocks(forms, both, adapted_shares(forms))))
    logits, tags, size = logits[tags != UNTAGGED], tags[tags != UNTAGGED], len(UPOS)
    confusion = np.bincount(logits.argmax(1) * size + tags, minlength=size**2).reshape(size, size)
    some = logits[:: 1 + len(logits) // 4_000]
    sure = [100 * softmax(some / heat, axis=1).max(1).mean() for heat in TEMPERATURES]
    return Outcome(prepared, confusion, np.array(sure))


def calibrate(outcomes: Sequence[Outcome]) -> float:
    """The temperature at which the mean confidence is the mean accuracy."""
    confidence = np.mean([outcome.confidence for outcome in outcomes], axis=0)
    accuracy = np.mean([outcome.accuracy for outcome in outcomes])
    return float(np.interp(-accuracy, -confidence, TEMPERATURES))


def trust_in(outcomes: Sequence[Outcome]) -> Trust:
    """Each language counts the same."""
    whole = [outcome for outcome in outcomes if outcome.lesson.variant == WHOLE]
    accuracies = [outcome.accuracy for outcome in whole]
    shares = np.mean([outcome.confusion / outcome.confusion.sum() for outcome in whole], axis=0)
    pairs = zip(shares.diagonal().tolist(), shares.sum(1).tolist(), strict=True)
    return Trust(
        languages=len(whole),
        mean=float(np.mean(accuracies)),
        lowest=min(accuracies),
        highest=max(accuracies),
        precision=[100 * right / given if given > LEAST_GIVEN else None for right, given in pairs],
    )


def accuracy_table(outcomes: Sequence[Outcome], temperature: float) -> pd.DataFrame:
    """A row for each treebank and for their mean, with a column for each condition."""
    rows: dict[str, dict[str, object]] = {}
    for outcome in outcomes:
        name, group, variant, _ = outcome.lesson
        row = rows.setdefault(name, {"treebank": name, "group": group})
        row[variant.replace(" ", "_")] = outcome.accuracy
        if variant == WHOLE:
            row["confidence"] = np.interp(temperature, TEMPERATURES, outcome.confidence)
    table = pd.DataFrame(rows.values())
    mean = {"treebank": "mean", "group": ""} | table.mean(numeric_only=True).to_dict()
    return pd.concat([table, pd.DataFrame([mean])], ignore_index=True)
