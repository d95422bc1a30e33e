"""The combiner: a log-linear model that weighs the networks' tags against the layers' evidence.

Each source gives a word 17 log probabilities. Its weight depends on the word's conditions, such as
how common the word is and which layers it has. The weights were learned from other languages.
"""

from functools import cache
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.evidence import Evidence
from posmi_core.methods.universal.glosses import log_evidence
from posmi_core.methods.universal.similar_words import SimilarWords
from posmi_core.methods.universal.token_scores import token_blocks, token_logits, word_means
from posmi_core.support import disk

SHIPPED = Path(__file__).with_name("combiner.safetensors")
KIND = "posmi universal combiner"

NETWORK_FLOOR = 0.02  # added to the networks' probabilities, so that no tag is ruled out
HALF_RELIABLE = 1_000  # translated tokens, at which their links count half
ENOUGH_EVIDENCE = 0.3  # of `Inputs.any_evidence`, for the combiner to decide alone
CONTEXT_WEIGHT = 0.7  # of what a token's neighbours add to its word's logits


class Inputs(NamedTuple):
    """What the combiner reads of V words."""

    sources: Floats  # (V, 17, S) log probabilities
    conditions: Floats  # (V, C)
    any_evidence: Floats  # (V,) from 0 to 1: how much the layers say of the word or its like


class Combiner(NamedTuple):
    by_condition: Floats  # (C, S) the sources' weights, which are linear in the conditions
    by_tag: Floats  # (17, S) small corrections of those
    biases: Floats  # (C, 17)

    def logits(self, sources: Floats, conditions: Floats) -> Floats:
        """(V, 17), from those two parts of `Inputs`."""
        weights = (conditions @ self.by_condition)[:, None] + self.by_tag
        logits: Floats = np.einsum("vks,vks->vk", sources, weights)
        return logits + conditions @ self.biases


class Combiners(NamedTuple):
    """One that learned from all the treebanks, and one without each group of languages."""

    by_left_out_group: dict[str, Combiner]  # under the empty string, the one that had them all
    treebanks: dict[str, str]  # each with its group
    licence: str = ""

    def without(self, group: str) -> Combiner:
        """The one that has seen no language of a group, whose name may be in any letter case."""
        known = {name.casefold(): name for name in self.by_left_out_group}
        return self.by_left_out_group[known.get(group.strip().casefold(), "")]

    def save(self, file: str | Path) -> None:
        parts = map(np.stack, zip(*self.by_left_out_group.values(), strict=True))
        about = self._asdict() | {"by_left_out_group": list(self.by_left_out_group)}
        arrays = dict(zip(Combiner._fields, parts, strict=True))
        disk.write_output(file, [disk.encode_arrays(arrays, {KIND: about})])


@cache
def load_combiners(file: Path = SHIPPED) -> Combiners:
    arrays, values = disk.load_arrays(file, remedy="Install posmi again.")
    combiners = {
        group: Combiner(*(arrays[name][number] for name in Combiner._fields))
        for number, group in enumerate(values[KIND]["by_left_out_group"])
    }
    return Combiners(**values[KIND] | {"by_left_out_group": combiners})


class WordMeans(NamedTuple):
    """Means over the tokens of each of V words, by the networks."""

    posteriors: Floats  # (V, 17)
    context: Floats  # (V, 17) the logits that their neighbours add

    @classmethod
    def of(cls, forms: Text, scores: Floats) -> "WordMeans":
        def of_tokens(words: Ints, around: Ints) -> Floats:
            logits = token_logits(scores, words, around)
            return np.hstack([softmax(logits, axis=1), logits - scores[words, 0]])

        means = word_means(forms, starmap(of_tokens, token_blocks(forms)), 2 * len(UPOS))
        return cls(*np.hsplit(means, 2))


def read_inputs(
    counts: np.ndarray, posteriors: Floats, similar: SimilarWords, evidence: Evidence
) -> Inputs:
    """counts: (V,) each word's tokens. posteriors: (V, 17) their mean, by the networks."""
    translation, (meaning, affixes) = evidence.translation, evidence.glosses
    reliability = evidence.translated.sum() / (evidence.translated.sum() + HALF_RELIABLE)
    by_translation = [translation, *similar.means(translation, evidence.translated)]
    around_glossed = list(similar.means(meaning, evidence.glossed))
    sources = [
        np.log(posteriors + NETWORK_FLOOR),
        *(float(reliability) * log_evidence(shares) for shares in by_translation),
        *map(log_evidence, (meaning, affixes, *around_glossed)),
    ]
    is_glossed, linked = evidence.glossed > 0, translation.sum(1).clip(max=1)
    any_evidence = np.maximum(is_glossed, around_glossed[1].sum(1)).clip(min=reliability)
    conditions = [
        np.ones(len(counts)),
        any_evidence * (np.log(counts).clip(max=7) / 3 - 0.7),
        any_evidence * (3 * posteriors.max(1) - 2),
        reliability * (2 * linked - 1),
        np.full(len(counts), reliability),
        is_glossed,
        reliability * translation,  # since languages differ in regular ways, as over AUX and VERB
    ]
    centred = np.stack([source - source.mean(1, keepdims=True) for source in sources], axis=2)
    return Inputs(centred, np.column_stack(conditions).astype(np.float32), any_evidence)


def combine(combiner: Combiner, inputs: Inputs, scores: Floats, means: WordMeans) -> Floats:
    """Return (V + 1, 3, 17) scores that give each word's tokens the combiner's logits on average.

    Where there is next to no evidence, they fade into the networks' own scores.
    """
    by_networks = scores[:-1, 0] + means.context
    by_combiner = combiner.logits(inputs.sources, inputs.conditions)
    share = (inputs.any_evidence / ENOUGH_EVIDENCE).clip(max=1)[:, None]
    logits = by_networks + share * (by_combiner - by_combiner.mean(1, keepdims=True) - by_networks)
    context_weight = 1 - (1 - CONTEXT_WEIGHT) * float(share.mean())
    combined = context_weight * scores
    combined[:-1, 0] = logits - context_weight * means.context
    return combined
