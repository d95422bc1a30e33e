"""What a universal run leaves behind: tables, which need neither network nor consensus."""

from collections.abc import Iterator, Sequence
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
        "scores": "AFPK",
        "edge": "APK",
        "shares": "F",
        "posteriors": "FK",
        "vectors": "FD",
        "spelling_names": "S",
        "spelling_weights": "SK",
        "gloss_scores": "FK",
        "listed_words": "L",
        "listed_scores": "LK",
    }

    forms: list[str]
    kept: list[str]  # the words that keep their case at the start of a sentence
    scores: Floats  # (A, F, 3, K) the networks' and the adaptation's, or one table for both
    edge: Floats  # (A, 3, K) the same for the edge of a sentence
    shares: Floats  # (F,) that the adaptation has in a form's logits
    posteriors: Floats  # (F, K) the mean over its tokens
    vectors: Floats  # (F, D) of the consensus
    spelling_names: list[str]
    spelling_weights: Floats  # (S, K)
    measures: dict[str, float]
    # That of the glosses which it was trained on, or empty. With None, it ignores all glosses.
    gloss_language: str | None = None
    gloss_scores: Floats | None = None  # (F, K) the part of a form's scores due to its glosses
    listed_words: list[str] | None = None  # (L,) of a word list, in lower case, that it never saw
    listed_scores: Floats | None = None  # (L, K) what their meanings add to their logits


def adapted_shares(forms: Text) -> Floats:
    shares: Floats = ADAPTED_SHARE * HALVING_COUNT / (HALVING_COUNT + forms.counts)
    return shares.astype(np.float32)


def logit_blocks(forms: Text, scores: Floats, shares: Floats) -> Iterator[Floats]:
    """scores: (A, V + 1, 3, K). shares: (V,) the weight of the last table against the first."""
    for start in range(0, len(forms), TOKENS_AT_ONCE):
        positions = np.arange(start, min(start + TOKENS_AT_ONCE, len(forms)))
        words, around = forms.tokens[positions], forms.contexts(positions, 1)
        general, adapted = (token_logits(scores[table], words, around) for table in (0, -1))
        yield general + shares[words, None] * (adapted - general)


def build_model(
    forms: Text,
    kept: list[str],
    scores: Floats,
    adaptation: Adaptation,
    vectors: Floats,
    measures: dict[str, float],
) -> UniversalModel:
    """Gather tables whose rows follow the forms of a text, and put them in alphabetical order."""
    tables, shares = np.stack([scores, adaptation.scores]), adapted_shares(forms)
    sums, start = np.zeros((len(forms.words), len(UPOS))), 0
    for block in logit_blocks(forms, tables, shares):
        words, places = forms.tokens[start : (start := start + len(block))], np.arange(len(block))
        sums += count_pairs(words, places, (len(sums), len(block))) @ softmax(block, axis=1)
    order, spelled = alphabetical(forms.words), alphabetical(adaptation.spelling_names)
    return UniversalModel(
        forms=sorted(forms.words),
        kept=sorted(kept),
        scores=tables.astype(np.float16)[:, order],
        edge=tables[:, -1].astype(np.float16),
        shares=shares[order],
        posteriors=(sums / forms.counts[:, None])[order].astype(np.float32),
        vectors=vectors[order].astype(np.float16),
        spelling_names=sorted(adaptation.spelling_names),
        spelling_weights=adaptation.spelling_weights[spelled],
        measures=measures,
    )


def alphabetical(words: Sequence[str]) -> list[int]:
    """The places of some words, in the order of the sorted words."""
    return sorted(range(len(words)), key=words.__getitem__)
