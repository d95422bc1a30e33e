"""The method's entry. Only loading it imports its training."""

from importlib import import_module

from posmi_core.methods.base import Method
from posmi_core.methods.universal import sketch
from posmi_core.methods.universal.settings import UniversalSettings

METHOD = Method(
    "universal",
    "Universal tags",
    "A first draft of real parts of speech (NOUN, VERB, ADP…) for each token. A small network "
    "reads a consensus of your text. It has learned what word classes look like from other "
    "languages.",
    UniversalSettings,
    lambda: import_module(f"{__package__}.training").IMPLEMENTATION,
    curves=sketch.CURVES,
    duration=sketch.DURATION._replace(seconds=sketch.DURATION.seconds + 3),
    all_cores=True,
    outside_text=True,
    universal_tags=True,
    gpu=True,
    own_vectors=True,
)
