"""The method's entry. A stored run is restored without loading the compiler."""

from collections.abc import Iterator

from posmi_core.corpus.text import Text
from posmi_core.methods.base import Cost, Implementation, Resources, Snapshot, State
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.consensus.tagger import ConsensusTagger


def train(
    text: Text, settings: ConsensusSettings, resources: Resources, state: State | None = None
) -> Iterator[Snapshot]:
    from posmi_core.methods.consensus import training

    return training.train(text, settings, resources, state)


def restore(
    text: Text, settings: ConsensusSettings, resources: Resources, state: State
) -> ConsensusTagger:
    return ConsensusTagger(text, ConsensusModel.from_arrays(state.arrays))


def cost(text: Text, settings: ConsensusSettings, resources: Resources) -> Cost:
    """Per word and cluster, a member keeps 2 bytes when finished and about 64 in training."""
    per_cell = 2 * settings.members + 64 * min(resources.threads, settings.members) + 100
    return Cost(len(text.words) * (2_500 + (settings.clusters + 15) * per_cell) + 60 * len(text))


def implementation(name: str) -> Implementation:
    return Implementation(train, restore, cost)
