"""What a universal run leaves behind: tables, which need neither network nor consensus."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.state import Stored
from posmi_core.methods.universal.adaptation import Adaptation, token_logits
from posmi_core.numerics.sparse import count_pairs

TOKENS_AT_ONCE = 65_536
ADAPTED_SHARE, HALVING_COUNT = 0.6, 5  # its share for a word of count 0, and where that is halved


@dataclass(frozen=True)
class UniversalModel(Stored):
    """F forms in alphabetical order, and K tags. Scores are calibrated logits."""

    shapes = {  # noqa: RUF012
        "forms": "F",
        "scores": "2FPK",
        "edge": "2PK",
        "shares": "F",
        "posteriors": "FK",
        "vectors": "FD",
        "spelling_names": "S",
        "spelling_weights": "SK",
    }

    forms: list[str]
    kept: list[str]  # the words that keep their case at the start of a sentence
    scores: Floats  # (2, F, 3, K) the network's and the adaptation's
    edge: Floats  # (2, 3, K) the same for the edge of a sentence
    shares: Floats  # (F,) that the adaptation has in a form's logits
    posteriors: Floats  # (F, K) the mean over its tokens
    vectors: Floats  # (F, D) of the consensus
    spelling_names: list[str]
    spelling_weights: Floats  # (S, K)
    measures: dict[str, float]


def adapted_shares(forms: Text) -> Floats:
    shares: Floats = ADAPTED_SHARE * HALVING_COUNT / (HALVING_COUNT + forms.counts)
    return shares.astype(np.float32)


def logit_blocks(forms: Text, scores: Floats, shares: Floats) -> Iterator[Floats]:
    """scores: (2, V + 1, 3, K). shares: (V,) the weight of the second of them."""
    for start in range(0, len(forms), TOKENS_AT_ONCE):
        positions = np.arange(start, min(start + TOKENS_AT_ONCE, len(forms)))
        words, around = forms.tokens[positions], forms.contexts(positions, 1)
        general, adapted = (token_logits(own, words, around) for own in scores)
        yield general + shares[words, None] * (adapted - general)


def summarise(
    forms: Text,
    kept: list[str],
    network: Floats,
    adaptation: Adaptation,
    temperature: float,
    vectors: Floats,
    measures: dict[str, float],
) -> UniversalModel:
    scores, shares = np.stack([network, adaptation.scores]) / temperature, adapted_shares(forms)
    sums, start = np.zeros((len(forms.words), len(UPOS))), 0
    for block in logit_blocks(forms, scores, shares):
        words, places = forms.tokens[start : (start := start + len(block))], np.arange(len(block))
        sums += count_pairs(words, places, (len(sums), len(block))) @ softmax(block, axis=1)
    order = sorted(range(len(forms.words)), key=forms.words.__getitem__)
    spelled = sorted(range(len(names := adaptation.spelling_names)), key=names.__getitem__)
    return UniversalModel(
        forms=sorted(forms.words),
        kept=sorted(kept),
        scores=scores[:, order].astype(np.float16),
        edge=scores[:, -1].astype(np.float16),
        shares=shares[order],
        posteriors=(sums / forms.counts[:, None])[order].astype(np.float32),
        vectors=vectors[order].astype(np.float16),
        spelling_names=sorted(names),
        spelling_weights=adaptation.spelling_weights[spelled] / temperature,
        measures=measures,
    )
