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
from posmi_core.methods.universal.rebuilding.examples import StoredGraph
from posmi_core.methods.universal.rebuilding.variants import WHOLE
from posmi_core.methods.universal.trust import Trust
from posmi_core.numerics.threads import single_blas

CONDITIONS = (WHOLE, "bare", "small", "small and bare")
TEMPERATURES = np.geomspace(0.25, 8, 21)


class Assessment(NamedTuple):
    """How some networks did on one corpus."""

    corpus: StoredGraph
    confusion: Ints  # (17, 17) tokens, by the tag given and the right one
    confidence: Floats  # the mean, at each of TEMPERATURES

    @property
    def accuracy(self) -> float:
        return float(100 * self.confusion.trace() / self.confusion.sum())


def assess(networks: Sequence[Network], stored: StoredGraph) -> Assessment:
    forms, tags, graph = stored.load()
    with single_blas():
        scores = network_scores(networks, graph)
        both = scores, adapt(forms, scores).scores
    logits = np.concatenate(list(logit_blocks(forms, both, adapted_shares(forms))))
    logits, tags, size = logits[tags != UNTAGGED], tags[tags != UNTAGGED], len(UPOS)
    confusion = np.bincount(logits.argmax(1) * size + tags, minlength=size**2).reshape(size, size)
    some = logits[:: 1 + len(logits) // 4_000]
    sure = [100 * softmax(some / temperature, axis=1).max(1).mean() for temperature in TEMPERATURES]
    return Assessment(stored, confusion, np.array(sure))


def calibrate(assessments: Sequence[Assessment]) -> float:
    """The temperature at which the mean confidence is the mean accuracy."""
    confidence = np.mean([assessed.confidence for assessed in assessments], axis=0)
    accuracy = np.mean([assessed.accuracy for assessed in assessments])
    return float(np.interp(-accuracy, -confidence, TEMPERATURES))


def trust_in(assessments: Sequence[Assessment]) -> Trust:
    """Each language counts the same."""
    return Trust.of(
        [assessed.confusion for assessed in assessments if assessed.corpus.variant == WHOLE]
    )


def accuracy_table(assessments: Sequence[Assessment], temperature: float) -> pd.DataFrame:
    """A row for each treebank and for their mean, with a column for each condition."""
    rows: dict[str, dict[str, object]] = {}
    for assessed in assessments:
        name, group, variant, _ = assessed.corpus
        row = rows.setdefault(name, {"treebank": name, "group": group})
        row[variant.replace(" ", "_")] = assessed.accuracy
        if variant == WHOLE:
            row["confidence"] = np.interp(temperature, TEMPERATURES, assessed.confidence)
    table = pd.DataFrame(rows.values())
    mean = {"treebank": "mean", "group": ""} | table.mean(numeric_only=True).to_dict()
    return pd.concat([table, pd.DataFrame([mean])], ignore_index=True)
