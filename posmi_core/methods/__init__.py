"""The table of methods. Importing it does not import torch."""

from dataclasses import dataclass
from importlib import import_module

from posmi_core.errors import PosmiError, quote
from posmi_core.methods.base import Implementation
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.pretrained.settings import PretrainedSettings
from posmi_core.methods.rivals import settings as rivals
from posmi_core.methods.settings import Settings


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str
    settings: type[Settings]
    module: str  # has a function `implementation(name)`
    curves: tuple[str, ...]  # the measures of its own that are worth watching
    version: int = 1  # rises when the same settings stop giving the same labels
    has_gradients: bool = False  # whether its taggers offer `classifiers`
    all_cores: bool = False  # whether it takes every core unless told otherwise, or one
    outside_text: bool = False  # whether it has learned from text beyond the corpus
    rival: bool = False  # whether it is a classic method, which has no GPU path

    def load(self) -> Implementation:
        loaded: Implementation = import_module(f"{__name__}.{self.module}").implementation(
            self.name
        )
        return loaded


BOUND = ("objective", "entropy", "cross_entropy")


def _rival(
    name: str, title: str, summary: str, settings: type[Settings], *curves: str, **more: bool
) -> Method:
    module = "rivals." + name.removeprefix("gaussian-").replace("-", "_")
    return Method(name, title, summary, settings, module, curves, 1, rival=True, **more)


METHODS = {
    method.name: method
    for method in (
        Method(
            "consensus",
            "Consensus",
            "Many small models each maximise the variational objective on the whole corpus, and "
            "their opinions are pooled. The most accurate from your text alone, in seconds.",
            ConsensusSettings,
            "consensus.method",
            (*BOUND, "agreement"),
            all_cores=True,
        ),
        Method(
            "variational",
            "Variational",
            "Maximises H(Z) − H(q, p): use every cluster, and let the context predict the "
            "word's cluster. It learns well from small minibatches.",
            NetworkSettings,
            "network.training",
            ("batch_objective", *BOUND),
            has_gradients=True,
        ),
        Method(
            "generalized-brown",
            "Generalized Brown",
            "The paper's equation 4. It rewards each classifier for being confident and varied, "
            "but nothing in it asks the two to agree.",
            NetworkSettings,
            "network.training",
            ("batch_objective", *BOUND),
            has_gradients=True,
        ),
        Method(
            "joint-brown",
            "Joint Brown",
            "The mutual information between the two classifiers' labels, which is Brown's "
            "objective when clusters are hard. A minibatch estimates it poorly.",
            NetworkSettings,
            "network.training",
            ("batch_objective", *BOUND),
            has_gradients=True,
        ),
        Method(
            "pretrained",
            "Pretrained",
            "Starts from a consensus, then tags each token in its context by the vectors of a "
            "pretrained transformer. That has read outside text, so this is not from text alone.",
            PretrainedSettings,
            "pretrained.training",
            (),
            all_cores=True,
            outside_text=True,
        ),
        _rival(
            "brown",
            "Brown",
            "Merges word classes so as to keep the most information between neighbours. "
            "It also gives a tree of the clusters.",
            rivals.BrownSettings,
            "class_information",
        ),
        _rival(
            "kmeans",
            "k-means",
            "Clusters word vectors, from a file or from the corpus.",
            rivals.KMeansSettings,
            "squared_error",
        ),
        _rival(
            "hmm",
            "HMM",
            "A hidden Markov model, trained by Baum-Welch (EM) for the greatest likelihood.",
            rivals.HmmSettings,
            "log_likelihood",
        ),
        _rival(
            "bayesian-hmm",
            "Bayesian HMM",
            "An HMM whose parameters are integrated out under sparse priors, by Gibbs sampling.",
            rivals.BayesianHmmSettings,
            *("log_likelihood", "temperature", "alpha", "beta"),
        ),
        _rival(
            "feature-hmm",
            "Feature HMM",
            "An HMM that emits words by their spelling features, trained by L-BFGS.",
            rivals.FeatureHmmSettings,
            "log_likelihood",
        ),
        _rival(
            "anchor-hmm",
            "Anchor HMM",
            "Finds a word that belongs to each tag alone, and reads all others as their mixtures.",
            rivals.AnchorHmmSettings,
            "bigram_likelihood",
        ),
        _rival(
            "contrastive-crf",
            "Contrastive CRF",
            "Learns to prefer each sentence to its slight corruptions. Made for a tag dictionary.",
            rivals.ContrastiveCrfSettings,
            *("contrast", "variance"),
            all_cores=True,
        ),
        _rival(
            "crf-autoencoder",
            "CRF autoencoder",
            "A CRF's tags must regenerate each word's Brown class.",
            rivals.CrfAutoencoderSettings,
            *("log_likelihood", "reconstruction"),
        ),
        _rival(
            "gaussian-crf-autoencoder",
            "Gaussian autoencoder",
            "A CRF's tags must regenerate each word's vector.",
            rivals.GaussianAutoencoderSettings,
            *("log_likelihood", "reconstruction"),
        ),
    )
}

IMPORTED = Method(
    "imported", "Imported", "Another tool's labels.", Settings, "imported", (), rival=True
)
"""What a stored run may have as its method, though nothing can be trained by it."""

DEFAULT_METHOD = "consensus"

COMMON_SETTINGS = ("epochs", "batch_size", "iterations", "effort")
"""Any method accepts these, so that one command suits all. One that lacks them says so."""


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise PosmiError(f"There is no method {quote(name)}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]


def stored_method(name: str) -> Method:
    return IMPORTED if name == IMPORTED.name else find_method(name)
