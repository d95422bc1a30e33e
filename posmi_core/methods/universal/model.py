"""What a universal run leaves behind: tables, which need neither network nor consensus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.state import Stored
from posmi_core.methods.universal.adaptation import Adaptation
from posmi_core.methods.universal.token_scores import token_blocks, token_logits, word_means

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


def logit_blocks(
    forms: Text, tables: Floats | Sequence[Floats], shares: Floats
) -> Iterator[Floats]:
    """The logits of a text's tokens, by one or two (V + 1, 3, K) tables of scores.

    shares: (V,) the weight of the last table against the first.
    """
    for words, around in token_blocks(forms):
        general, adapted = (token_logits(tables[number], words, around) for number in (0, -1))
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
    tables, shares = (scores, adaptation.scores), adapted_shares(forms)
    posteriors = (softmax(block, axis=1) for block in logit_blocks(forms, tables, shares))
    order, spelled = alphabetical(forms.words), alphabetical(adaptation.spelling_names)
    return UniversalModel(
        forms=[forms.words[row] for row in order.tolist()],
        kept=sorted(kept),
        scores=np.stack([table.astype(np.float16)[order] for table in tables]),
        edge=np.stack([table[-1] for table in tables]).astype(np.float16),
        shares=shares[order],
        posteriors=word_means(forms, posteriors, len(UPOS))[order],
        vectors=vectors.astype(np.float16)[order],
        spelling_names=sorted(adaptation.spelling_names),
        spelling_weights=adaptation.spelling_weights[spelled],
        measures=measures,
    )


def alphabetical(words: Sequence[str]) -> Ints:
    """The places of some words, in the order of the sorted words."""
    return np.array(sorted(range(len(words)), key=words.__getitem__), np.intp)
