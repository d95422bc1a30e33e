"""The method's entry. A stored run is restored without loading the compiler."""

from collections.abc import Iterator, Mapping
from typing import Any

from posmi_core.corpus.text import Text
from posmi_core.methods.base import (
    Cost,
    Duration,
    Implementation,
    Method,
    Resources,
    Snapshot,
)
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.settings import MEMBERS, MOST_LABELS, ConsensusSettings, fineness
from posmi_core.methods.consensus.tagger import ConsensusTagger
from posmi_core.methods.state import State

VECTORS_VERSION = 2
"""Rises only when the columns of the word vectors change their meaning. `universal` reads them."""


def train(
    text: Text, settings: ConsensusSettings, resources: Resources, state: State | None = None
) -> Iterator[Snapshot]:
    from posmi_core.methods.consensus import training

    return training.train(text, settings, resources, state, steps(text, settings))


def steps(text: Text, settings: ConsensusSettings) -> int:
    """A run's steps: all its members', and a few members' worth for the final clustering."""
    closing = -(-settings.clusters // MOST_LABELS) + round(fineness(settings.clusters))
    return (sum(settings.rounds(len(text.words))) + closing) * settings.member_steps


def restore(
    text: Text, settings: ConsensusSettings, resources: Resources, state: State
) -> ConsensusTagger:
    return ConsensusTagger(
        text, ConsensusModel.from_arrays(state.arrays, V=len(text.words), K=settings.clusters)
    )


def cost(text: Text, settings: ConsensusSettings, resources: Resources) -> Cost:
    """Per word and cluster, a member keeps 2 bytes when finished and about 64 in training."""
    rounds = settings.rounds(len(text.words))
    labels = min(settings.clusters, MOST_LABELS) + 15
    per_word = labels * (2 * sum(rounds) + 64 * min(resources.threads, max(rounds)))
    return Cost(
        len(text.words) * (2_500 + per_word + 100 * (settings.clusters + 15)) + 60 * len(text)
    )


def _work(settings: Mapping[str, Any], tokens: int) -> float:
    """As a multiple of what the defaults take."""
    usual = MEMBERS["normal"] * ConsensusSettings.model_fields["iterations"].default
    return float(MEMBERS[settings["effort"]] * settings["iterations"] / usual)


METHOD = Method(
    "consensus",
    "Consensus",
    "Many small models each maximise the variational objective on the whole corpus, and their "
    "results are pooled. The most accurate from your text alone, in seconds.",
    ConsensusSettings,
    lambda: Implementation(train, restore, cost),
    curves=("member_objective", "halves_agreement"),
    duration=Duration(10, 0.55, _work),
    version=3,
    all_cores=True,
    gpu=True,
    own_vectors=True,
)
