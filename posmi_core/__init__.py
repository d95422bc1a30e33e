"""Find the parts of speech of any language from text alone.

    import posmi_core as posmi

    run = posmi.train(posmi.read_corpus("corpus.conllu"))
    print(posmi.tag(run, "Words that it has never seen work too."))
    print(posmi.evaluate(run))
    posmi.plot_confusion(run).show()

Names load on first use, so that reading a corpus never imports torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from posmi_core.analysis.metrics import Scores
    from posmi_core.api import gradient_bias, load_run, resume, tag, train
    from posmi_core.corpus.builder import corpus_from_sentences
    from posmi_core.corpus.demo import demo_corpus
    from posmi_core.corpus.reading import read_corpus
    from posmi_core.corpus.text import Corpus, Text
    from posmi_core.errors import PosmiError
    from posmi_core.methods import METHODS
    from posmi_core.plots import plot_bias, plot_confusion, plot_map, plot_training
    from posmi_core.workspace.queries import clusters, evaluate, neighbours
    from posmi_core.workspace.run import Run
    from posmi_core.workspace.store import Workspace

__all__ = [
    "METHODS",
    "Corpus",
    "PosmiError",
    "Run",
    "Scores",
    "Text",
    "Workspace",
    "clusters",
    "corpus_from_sentences",
    "demo_corpus",
    "evaluate",
    "gradient_bias",
    "load_run",
    "neighbours",
    "plot_bias",
    "plot_confusion",
    "plot_map",
    "plot_training",
    "read_corpus",
    "resume",
    "tag",
    "train",
]

_MODULES = {
    "analysis.metrics": ["Scores"],
    "api": ["gradient_bias", "load_run", "resume", "tag", "train"],
    "corpus.builder": ["corpus_from_sentences"],
    "corpus.demo": ["demo_corpus"],
    "corpus.reading": ["read_corpus"],
    "corpus.text": ["Corpus", "Text"],
    "errors": ["PosmiError"],
    "methods": ["METHODS"],
    "plots": ["plot_bias", "plot_confusion", "plot_map", "plot_training"],
    "workspace.queries": ["clusters", "evaluate", "neighbours"],
    "workspace.run": ["Run"],
    "workspace.store": ["Workspace"],
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
