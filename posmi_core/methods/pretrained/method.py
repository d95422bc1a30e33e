"""The method's entry. Only loading it imports its training."""

from importlib import import_module

from posmi_core.methods.base import Duration, Method
from posmi_core.methods.pretrained.settings import PretrainedSettings

METHOD = Method(
    "pretrained",
    "Pretrained",
    "Starts from a consensus, then tags each token in its context by the vectors of a pretrained "
    "transformer. That has read outside text, so this is not from text alone.",
    PretrainedSettings,
    lambda: import_module(f"{__package__}.training").IMPLEMENTATION,
    duration=Duration(150, 0.2),
    version=3,
    all_cores=True,
    outside_text=True,
    gpu=True,
    own_vectors=True,
)
