"""The network's entry for each objective. Only loading one imports torch."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from posmi_core.methods.base import Duration, Method
from posmi_core.methods.network.settings import NetworkSettings


def _work(settings: Mapping[str, Any], tokens: int) -> float:
    """As a multiple of four epochs in batches of 80."""
    steps = settings["iterations"]
    return float(steps * 80 / max(tokens, 1) if steps else settings["epochs"]) / 4


def network_method(
    name: str, title: str, summary: str, function: Callable[[Any, Any], Any] | None = None
) -> Method:
    """function: a registered objective. Without one, the name is a key of `OBJECTIVES`."""
    return Method(
        name,
        title,
        summary,
        NetworkSettings,
        lambda: import_module(f"{__package__}.training").implementation(function or name),
        curves=("batch_objective", "objective", "entropy", "cross_entropy"),
        duration=Duration(35, 0.05, _work),
        has_gradients=True,
        all_cores=True,
        gpu=True,
        own_vectors=True,
        objective=function,
    )


VARIATIONAL = network_method(
    "variational",
    "Variational",
    "Maximises H(Z) − H(q, p): use every cluster, and let the context predict the word's cluster. "
    "It learns well from small minibatches.",
)
GENERALIZED_BROWN = network_method(
    "generalized-brown",
    "Generalized Brown",
    "The paper's equation 4. It rewards each classifier for being confident and varied, but "
    "nothing in it asks the two to agree.",
)
JOINT_BROWN = network_method(
    "joint-brown",
    "Joint Brown",
    "The mutual information between the two classifiers' labels, which is Brown's objective when "
    "clusters are hard. A minibatch estimates it poorly.",
)
