"""Roughly how long each method takes."""

from collections.abc import Mapping
from typing import Any

from posmi_core.methods import METHODS
from posmi_core.methods.consensus.settings import MEMBERS

NETWORK = 70.0, 0.05, 4_800
PACES: dict[str, tuple[float, float, int]] = {
    # On one core, for 100,000 tokens and 12 clusters with the defaults: the seconds, the power by
    # which they grow with the clusters, and the usual number of iterations.
    "consensus": (17, 0.55, 60),
    "variational": NETWORK,
    "generalized-brown": NETWORK,
    "joint-brown": NETWORK,
    "pretrained": (150, 0.2, 10**9),
    "brown": (0.2, 1, 1),
    "kmeans": (1, 0.3, 10**9),
    "hmm": (4, 1.3, 350),
    "bayesian-hmm": (33, 0.7, 2_000),
    "feature-hmm": (13, 1, 550),
    "anchor-hmm": (1, 1, 10**9),
    "contrastive-crf": (55, 1.1, 150),
    "crf-autoencoder": (10, 1, 10**9),
    "gaussian-crf-autoencoder": (10, 1, 10**9),
}


def usual_seconds(method: str, settings: Mapping[str, Any], tokens: int) -> float:
    seconds, power, usual = PACES[method]
    seconds *= (settings["clusters"] / 12) ** power * tokens / 100_000
    if (iterations := settings.get("iterations")) and usual < 10**9:
        steps = usual * tokens / 100_000 if METHODS[method].has_gradients else usual
        seconds *= iterations / steps
    elif "epochs" in settings:
        seconds *= settings["epochs"] / 4
    if method == "consensus":
        seconds *= MEMBERS[settings["effort"]] / MEMBERS["normal"]
    if method == "hmm" and settings["order"] == "trigram" and not settings["dictionary"]:
        seconds *= settings["clusters"]
    return float(seconds)
