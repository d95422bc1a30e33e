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

__version__ = "0.2.0"

if TYPE_CHECKING:
    from posmi_core.analysis.metrics import Scores
    from posmi_core.api.dictionaries import contradicted, coverage, missing
    from posmi_core.api.editing import edit, refit, review_queue, suggest, undo
    from posmi_core.api.exploring import clusters, lexicon, neighbours
    from posmi_core.api.files import export, import_run, load_model, load_run
    from posmi_core.api.filling import fill
    from posmi_core.api.inspecting import inspect
    from posmi_core.api.plots import plot_bias, plot_confusion, plot_map, plot_training
    from posmi_core.api.profiles import inconsistencies, profile, search
    from posmi_core.api.tagging import evaluate, tag, tokens
    from posmi_core.api.teaching import answer, answers, ask, estimate
    from posmi_core.api.training import (
        experiment,
        fit,
        gradient_bias,
        resume,
        sweep_clusters,
        train,
    )
    from posmi_core.corpus.demo import demo_corpus
    from posmi_core.corpus.reading import join_corpora, read_corpus
    from posmi_core.corpus.sentences import corpus_from_sentences
    from posmi_core.corpus.text import Corpus, Text
    from posmi_core.methods import METHODS
    from posmi_core.methods.registration import register_method, register_objective
    from posmi_core.methods.settings import Settings
    from posmi_core.model.model import Model
    from posmi_core.store.run import Run
    from posmi_core.store.workspace import Workspace
    from posmi_core.support.errors import PosmiError

__all__ = [
    "METHODS",
    "Corpus",
    "Model",
    "PosmiError",
    "Run",
    "Scores",
    "Settings",
    "Text",
    "Workspace",
    "answer",
    "answers",
    "ask",
    "clusters",
    "contradicted",
    "corpus_from_sentences",
    "coverage",
    "demo_corpus",
    "edit",
    "estimate",
    "evaluate",
    "experiment",
    "export",
    "fill",
    "fit",
    "gradient_bias",
    "import_run",
    "inconsistencies",
    "inspect",
    "join_corpora",
    "lexicon",
    "load_model",
    "load_run",
    "missing",
    "neighbours",
    "plot_bias",
    "plot_confusion",
    "plot_map",
    "plot_training",
    "profile",
    "read_corpus",
    "refit",
    "register_method",
    "register_objective",
    "resume",
    "review_queue",
    "search",
    "suggest",
    "sweep_clusters",
    "tag",
    "tokens",
    "train",
    "undo",
]

_MODULES = {
    "analysis.metrics": ["Scores"],
    "api.editing": ["edit", "refit", "review_queue", "suggest", "undo"],
    "api.exploring": ["clusters", "lexicon", "neighbours"],
    "api.files": ["export", "import_run", "load_model", "load_run"],
    "api.inspecting": ["inspect"],
    "api.profiles": ["inconsistencies", "profile", "search"],
    "api.tagging": ["evaluate", "tag", "tokens"],
    "api.teaching": ["answer", "answers", "ask", "estimate"],
    "api.training": [
        "experiment",
        "fit",
        "gradient_bias",
        "resume",
        "sweep_clusters",
        "train",
    ],
    "corpus.demo": ["demo_corpus"],
    "corpus.reading": ["join_corpora", "read_corpus"],
    "corpus.sentences": ["corpus_from_sentences"],
    "corpus.text": ["Corpus", "Text"],
    "support.errors": ["PosmiError"],
    "api.dictionaries": ["contradicted", "coverage", "missing"],
    "api.filling": ["fill"],
    "methods": ["METHODS"],
    "methods.registration": ["register_method", "register_objective"],
    "methods.settings": ["Settings"],
    "model.model": ["Model"],
    "api.plots": ["plot_bias", "plot_confusion", "plot_map", "plot_training"],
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
