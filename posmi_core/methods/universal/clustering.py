"""All that `universal` takes from `consensus`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.base import Cost, Resources, Snapshot
from posmi_core.methods.consensus.method import METHOD as CONSENSUS
from posmi_core.methods.consensus.method import VECTORS_VERSION
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal.settings import UniversalSettings

CLUSTERS = 17
VERSION, DURATION, CURVES = VECTORS_VERSION, CONSENSUS.duration, CONSENSUS.curves


class WordClusters(NamedTuple):
    """The vector and the cluster that a consensus gives each of V forms, and how sure it is."""

    vectors: Floats  # (V, D) of length 1
    labels: Ints  # (V,) below CLUSTERS
    confidence: Floats  # (V,)

    @classmethod
    def of(cls, consensus: Tagger, text: Text, forms: Text) -> "WordClusters":
        confidence = consensus.confidence()
        assert confidence is not None
        written = np.empty(len(forms.words), np.intp)
        written[forms.tokens] = text.tokens  # one of the words that each form stands for
        labels = consensus.word_posteriors(Text.of_words(forms.words)).argmax(1)
        return cls(consensus.word_vectors(forms.words), labels, confidence[written])


def consensus_settings(text: Text, settings: UniversalSettings) -> Settings:
    shared = settings.model_dump(include={"seed", "effort", "iterations"})
    return CONSENSUS.settings.parse(shared | {"clusters": min(CLUSTERS, max(2, len(text.words)))})


def consensus_snapshots(
    text: Text, settings: UniversalSettings, resources: Resources, state: State | None = None
) -> Iterator[Snapshot]:
    return CONSENSUS.load().train(text, consensus_settings(text, settings), resources, state)


def consensus_cost(text: Text, settings: UniversalSettings, resources: Resources) -> Cost:
    return CONSENSUS.load().cost(text, consensus_settings(text, settings), resources)
