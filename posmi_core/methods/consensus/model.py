"""What a consensus run leaves behind."""

from dataclasses import dataclass

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.state import Stored
from posmi_core.spelling.alternations import Alternation


@dataclass(frozen=True)
class ConsensusModel(Stored):
    """F forms in K clusters. The first L clusters are learned, and the rest are punctuation's."""

    shapes = {  # noqa: RUF012
        "forms": "F",
        "word_forms": "V",
        "posteriors": "FK",
        "vectors": "FD",
        "confidence": "F",
        "centres": "KD",
        "shares": "L",
        "spelling_names": "S",
        "spelling_weights": "SL",
        "context_names": "C",
        "context_weights": "2CL",
    }

    forms: list[str]
    kept: list[str] | None  # the words that keep their case at the start of a sentence
    word_forms: Ints  # (V,) the form that most tokens of each training word took
    posteriors: Floats  # (F, K)
    vectors: Floats  # (F, D)
    confidence: Floats  # (F,)
    centres: Floats  # (K, D)
    shares: Floats  # (L,) of the tokens that are not punctuation
    alternations: list[Alternation]
    spelling_names: list[str]
    spelling_weights: Floats  # (S, L)
    context_names: list[str]
    context_weights: Floats  # (2, C, L) for the word on the left, and on the right
    measures: dict[str, float]
    whole_affixes: bool = False  # as `word_features` takes it; version 1 had none
    mark_cluster: int | None = None  # for unseen punctuation, if no cluster is set apart for it
