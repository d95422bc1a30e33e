"""A file of trained networks, and what was measured of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field

from posmi_core.methods.universal import clustering, graph
from posmi_core.methods.universal.network import Network
from posmi_core.methods.universal.trust import Trust
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote

SHIPPED = Path(__file__).with_name("weights.safetensors")
KIND = "posmi universal weights"
REMEDY = "Train the weights again (`posmi train-weights`)."


class Card(BaseModel):
    consensus_version: int
    graph_version: int
    treebanks: dict[str, str]  # that it was trained on, each with its group
    unseen: list[list[str]] = Field(min_length=1)  # for each network, the groups that it lacked
    temperature: float = Field(gt=0)  # which divides the logits
    trust: Trust
    licence: str = ""


def find_group(name: str, groups: Iterable[str]) -> str:
    """In any letter case."""
    known = {group.casefold(): group for group in sorted(groups)}
    if (found := known.get(name.strip().casefold())) is None:
        listed = ", ".join(known.values())
        raise PosmiError(f"There is no group {quote(name)} of languages. Choose from {listed}.")
    return found


@dataclass(frozen=True)
class Weights:
    networks: list[Network]
    card: Card

    def without(self, group: str) -> "Weights":
        """Only the networks that have seen no language of a group, if one is named."""
        if not group:
            return self
        group = find_group(group, self.card.treebanks.values())
        kept = [number for number, unseen in enumerate(self.card.unseen) if group in unseen]
        card = self.card.model_copy(update={"unseen": [self.card.unseen[n] for n in kept]})
        return Weights([self.networks[n] for n in kept], card)

    def save(self, file: str | Path) -> None:
        arrays = {
            name: np.stack([network[name] for network in self.networks]).astype(np.float16)
            for name in self.networks[0]
        }
        disk.write_output(file, [disk.encode_arrays(arrays, {KIND: self.card.model_dump()})])


def load_weights(file: str | Path = "") -> Weights:
    """By default, the shipped ones."""
    path = Path(file) if file else SHIPPED
    if not path.is_file():
        raise PosmiError(f"There is no file {path} of weights. {REMEDY}")
    arrays, values = disk.load_arrays(path, remedy=f"Or it holds no weights. {REMEDY}")
    if not isinstance(values, dict) or KIND not in values:
        raise PosmiError(f"{path} holds no weights for the method universal. {REMEDY}")
    with disk.reading(path, REMEDY):
        card = Card.model_validate(values[KIND])
        networks: list[Network] = [
            {name: array[number].astype(np.float32) for name, array in arrays.items()}
            for number in range(len(card.unseen))
        ]
    if (card.consensus_version, card.graph_version) != (clustering.VERSION, graph.VERSION):
        raise PosmiError(f"{path} was trained for another version of posmi. {REMEDY}")
    return Weights(networks, card)
