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
    from posmi_core.api import (
        experiment,
        gradient_bias,
        load_run,
        resume,
        sweep_clusters,
        tag,
        train,
    )
    from posmi_core.corpus.builder import corpus_from_sentences
    from posmi_core.corpus.demo import demo_corpus
    from posmi_core.corpus.reading import join_corpora, read_corpus
    from posmi_core.corpus.text import Corpus, Text
    from posmi_core.errors import PosmiError
    from posmi_core.exports import export
    from posmi_core.methods import METHODS
    from posmi_core.plots import plot_bias, plot_confusion, plot_map, plot_training
    from posmi_core.queries import clusters, evaluate, lexicon, neighbours
    from posmi_core.store.editing import edit, undo
    from posmi_core.store.importing import import_run
    from posmi_core.store.refitting import refit, review_queue
    from posmi_core.store.run import Run
    from posmi_core.store.workspace import Workspace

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
    "edit",
    "evaluate",
    "experiment",
    "export",
    "gradient_bias",
    "import_run",
    "join_corpora",
    "lexicon",
    "load_run",
    "neighbours",
    "plot_bias",
    "plot_confusion",
    "plot_map",
    "plot_training",
    "read_corpus",
    "refit",
    "resume",
    "review_queue",
    "sweep_clusters",
    "tag",
    "train",
    "undo",
]

_MODULES = {
    "analysis.metrics": ["Scores"],
    "api": ["experiment", "gradient_bias", "load_run", "resume", "sweep_clusters", "tag", "train"],
    "corpus.builder": ["corpus_from_sentences"],
    "corpus.demo": ["demo_corpus"],
    "corpus.reading": ["join_corpora", "read_corpus"],
    "corpus.text": ["Corpus", "Text"],
    "errors": ["PosmiError"],
    "methods": ["METHODS"],
    "plots": ["plot_bias", "plot_confusion", "plot_map", "plot_training"],
    "queries": ["clusters", "evaluate", "lexicon", "neighbours"],
    "exports": ["export"],
    "store.importing": ["import_run"],
    "store.editing": ["edit", "undo"],
    "store.refitting": ["refit", "review_queue"],
    "store.run": ["Run"],
    "store.workspace": ["Workspace"],
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
