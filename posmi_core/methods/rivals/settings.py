from typing import Any, Literal

from pydantic import Field

from posmi_core.methods.settings import DICTIONARY_FILE, VECTORS_FILE, Settings

Order = Literal["bigram", "trigram"]
Decoding = Literal["posterior", "viterbi"]

HISTORY = {"bigram": 1, "trigram": 2}  # how many tags a tag depends on
MOST_ITERATIONS = 10**9


def _iterations(default: int | None, description: str) -> Any:
    return Field(default, ge=1, le=MOST_ITERATIONS, title="Iterations", description=description)


def _order(default: str, more: str = "") -> Any:
    return Field(
        default, title="Order", description="A tag depends on one tag before, or two." + more
    )


def _decoding(default: Decoding) -> Any:
    description = "Give each token its likeliest tag, or each sentence its likeliest sequence."
    return Field(default, title="Decoding", description=description)


def _spelling(default: bool, description: str) -> Any:
    return Field(default, title="Use spelling", description=description)


def _penalty(default: float) -> Any:
    description = "Each weight w costs this times w², against the summed objective."
    return Field(default, ge=0, le=10**6, title="Penalty", description=description)


def _vectors() -> Any:
    return Field(
        None,
        title="Word vectors",
        description="A GloVe or word2vec text file. Without one, vectors come from the corpus.",
        json_schema_extra=VECTORS_FILE,
    )


class DictionarySettings(Settings):
    dictionary: str | None = Field(
        None,
        title="Tag dictionary",
        description="The tags that each word may take: a file with a word and a tag on each line, "
        "or gold for those that the corpus gives it. The run is then weakly supervised.",
        json_schema_extra=DICTIONARY_FILE,
    )
    cutoff: int = Field(
        1,
        ge=1,
        title="Dictionary cut-off",
        description="Words that the corpus has fewer times than this may take any tag.",
    )


class BrownSettings(Settings):
    exchange: bool = Field(
        False,
        title="Refine by exchange",
        description="After merging, move single words between clusters until no move helps.",
    )


class KMeansSettings(Settings):
    iterations: int | None = _iterations(None, "By default, until no word moves, or 300.")
    weighting: Literal["types", "tokens"] = Field(
        "tokens", title="Weighting", description="Count each word once, or as often as it occurs."
    )
    normalise: bool = Field(
        True, title="Normalise", description="Scale each of a file's vectors to length 1."
    )
    embeddings: str | None = _vectors()


class HmmSettings(DictionarySettings):
    order: Order = _order("bigram")
    iterations: int | None = _iterations(
        None, "By default, until the likelihood settles, or 1,000."
    )
    decoding: Decoding = _decoding("posterior")


class BayesianHmmSettings(DictionarySettings):
    order: Order = _order("trigram")
    iterations: int = _iterations(2_000, "Sweeps of the sampler over the corpus.")
    sampling: Literal["token", "word"] = Field(
        "token", title="Sampling", description="A tag for each token, or one for all of a word's."
    )
    priors: Literal["fixed", "inferred", "inferred-per-tag"] = Field(
        "inferred-per-tag",
        title="Priors",
        description="Keep α and β as given, or sample them too, with one β or one for each tag.",
    )
    alpha: float = Field(
        0.003,
        ge=1e-6,
        le=1e6,
        title="Transition prior α",
        description="The Dirichlet prior on transitions, or where it starts. Small is sparse.",
    )
    beta: float = Field(
        1.0,
        ge=1e-6,
        le=1e6,
        title="Emission prior β",
        description="The Dirichlet prior on each tag's words, or where it starts.",
    )
    first_temperature: float = Field(
        2.0, ge=0.01, le=100, title="First temperature", description="Above 1, the sampler roams."
    )
    last_temperature: float = Field(
        0.08,
        ge=0.01,
        le=100,
        title="Last temperature",
        description="Below 1, it settles. With both at 1 there is no annealing.",
    )
    decoding: Decoding = _decoding("posterior")


class FeatureHmmSettings(Settings):
    iterations: int | None = _iterations(None, "Steps of L-BFGS: until it settles, or 1,000.")
    penalty: float = _penalty(0.5)
    decoding: Decoding = _decoding("posterior")


class AnchorHmmSettings(Settings):
    iterations: int = _iterations(1, "Rounds of EM for the transitions.")
    candidates: int = Field(
        300,
        ge=2,
        title="Candidates",
        description="Anchors are chosen among this many of the commonest words.",
    )
    spelling: bool = _spelling(
        True, "Add capitals, hyphens, digits and endings to a word's contexts."
    )
    decoding: Decoding = _decoding("posterior")


class ContrastiveCrfSettings(DictionarySettings):
    order: Literal["auto", "bigram", "trigram"] = _order(
        "auto", " auto takes trigrams with a dictionary, and bigrams without."
    )
    iterations: int | None = _iterations(None, "Steps of L-BFGS: until it settles, or 200.")
    neighbourhood: Literal["trans1", "del1ortrans1"] = Field(
        "trans1",
        title="Neighbourhood",
        description="Set each sentence against its swaps of two adjacent words, or against its "
        "deletions of a word too.",
    )
    variance: float | None = Field(
        None,
        ge=1e-6,
        le=1e12,
        title="Prior variance σ²",
        description="Of each weight. By default it is chosen on held-out text, without tags.",
    )
    spelling: bool = _spelling(False, "Add features for capitals, hyphens, digits and endings.")
    decoding: Decoding = _decoding("viterbi")


class AutoencoderSettings(Settings):
    iterations: int = _iterations(50, "Rounds of a step for the CRF and one for the decoder.")
    start: Literal["hmm", "feature-hmm"] = Field(
        "feature-hmm", title="Start from", description="The model that gives the first decoder."
    )
    start_iterations: int = Field(
        200,
        ge=1,
        le=MOST_ITERATIONS,
        title="Iterations of the start",
        description="How long that model trains.",
    )
    penalty: float = _penalty(1.0)
    decoding: Decoding = _decoding("viterbi")


class CrfAutoencoderSettings(AutoencoderSettings):
    classes: int = Field(
        100,
        ge=2,
        le=1_000,
        title="Brown classes",
        description="Each tag must regenerate its word's class, out of this many.",
    )
    eta: float = Field(
        1.1, ge=0.01, le=1e6, title="Decoder prior η", description="Its Dirichlet prior."
    )


class GaussianAutoencoderSettings(AutoencoderSettings):
    variance: float = Field(
        0.45,
        ge=1e-3,
        le=1e3,
        title="Variance",
        description="Of each Gaussian, as a multiple of the variance of the word vectors.",
    )
    embeddings: str | None = _vectors()
