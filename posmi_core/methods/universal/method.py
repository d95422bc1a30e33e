"""The method's entry. Only loading it imports its training."""

from importlib import import_module

from posmi_core.methods.base import Method
from posmi_core.methods.universal import clustering
from posmi_core.methods.universal.settings import UniversalSettings

METHOD = Method(
    "universal",
    "Universal tags",
    "A first draft of real parts of speech (NOUN, VERB, ADP…) for each token. A small network "
    "reads a consensus of your text. It has learned what word classes look like from other "
    "languages, and it uses any translations and glosses that your text has.",
    UniversalSettings,
    lambda: import_module(f"{__package__}.training").IMPLEMENTATION,
    curves=clustering.CURVES,
    duration=clustering.DURATION._replace(seconds=clustering.DURATION.seconds + 3),
    version=2,
    all_cores=True,
    outside_text=True,
    universal_tags=True,
    uses_layers=True,
    gpu=True,
    own_vectors=True,
)
