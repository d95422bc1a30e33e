"""Training the combiner, on treebanks that have translations or glosses.

Each treebank is tagged by the networks that never saw its group, as a user's language would be.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from posmi_core.corpus.layers import Layers, Meanings, TokenLayer, Translation
from posmi_core.corpus.metadata import Strings
from posmi_core.corpus.text import UNTAGGED, Corpus, Floats, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import Resources
from posmi_core.methods.universal.combiner import (
    Combiner,
    Combiners,
    Inputs,
    WordMeans,
    read_inputs,
)
from posmi_core.methods.universal.evidence import gather_evidence
from posmi_core.methods.universal.inference import Inference
from posmi_core.methods.universal.rebuilding.examples import stored_clusters
from posmi_core.methods.universal.rebuilding.treebanks import Treebank, universal_tags
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.similar_words import SimilarWords
from posmi_core.methods.universal.training import quick_tagger
from posmi_core.methods.universal.weights import load_weights
from posmi_core.numerics import lbfgs
from posmi_core.numerics.sparse import count_pairs
from posmi_core.numerics.threads import single_blas
from posmi_core.support.errors import PosmiError

DRAWS = 400  # of words, from a treebank with one choice of layers
COUNT_POWER = 0.6  # of a word's count, as its chance of being drawn
PENALTIES = 1e-3, 3e-3, 3e-3  # on the squares of each of a Combiner's arrays
STEPS = 40
LISTED = 500  # words in a word list
LEAST_COVERED = 0.5  # the share of a treebank's tokens that a layer must cover to count


class Examples(NamedTuple):
    """E words."""

    sources: Floats  # as in Inputs
    conditions: Floats
    targets: Floats  # (E, 17) the shares of their gold tags, times the word's weight


def word_list(text: Text, glosses: TokenLayer, size: int = LISTED) -> Meanings:
    """The commonest words that have a gloss, each with its commonest one as its meaning."""
    seen = defaultdict[int, Counter[int]](Counter)
    for word, gloss in zip(text.tokens.tolist(), glosses.ids.tolist(), strict=True):
        if gloss:
            seen[word][gloss] += 1
    commonest = sorted(seen)[:size]
    return {text.words[w]: (glosses.values[seen[w].most_common(1)[0][0]],) for w in commonest}


def _opening(translation: Translation, share: float) -> Translation:
    """The translation of the first sentences alone."""
    sentences = translation.sentences
    lines = (sentences[at] if at < share * len(sentences) else "" for at in range(len(sentences)))
    return Translation(translation.language, Strings.of(lines))


def layer_choices(corpus: Corpus) -> Iterator[tuple[str, float, Layers]]:
    """The layers as users might have them, each with a name and its weight in training."""
    text, layers = corpus.text, corpus.layers
    translated = Layers(layers.translations)
    if layers.translations:
        yield "translations", 1, translated
        yield "a fifth translated", 0.3, Layers((_opening(layers.translations[0], 0.2),))
        yield "a fiftieth translated", 0.3, Layers((_opening(layers.translations[0], 0.02),))
    if (glosses := layers.glosses) and glosses.token_count >= LEAST_COVERED * len(text):
        glossed = Layers(glosses=glosses, gloss_language=layers.gloss_language)
        opening = np.where(np.arange(len(text)) < len(text) / 20, glosses.ids, 0)
        listed = replace(glossed, glosses=None, meanings=word_list(text, glosses))
        yield "glosses", 1, glossed
        yield "a twentieth glossed", 0.5, replace(glossed, glosses=replace(glosses, ids=opening))
        yield "word list", 1, listed
        if layers.translations:
            yield "translations and glosses", 1, replace(glossed, translations=layers.translations)
            yield (
                "translations and word list",
                0.5,
                replace(listed, translations=layers.translations),
            )


def draw_examples(forms: Text, tags: np.ndarray, inputs: Inputs, weight: float) -> Examples:
    """Words at even steps through the vocabulary, weighted so that they sum to `weight`."""
    tagged = tags != UNTAGGED
    gold = count_pairs(forms.tokens[tagged], tags[tagged], (len(forms.words), len(UPOS))).toarray()
    ends = (gold.sum(1) ** COUNT_POWER).cumsum()
    drawn = np.searchsorted(ends, (np.arange(DRAWS) + 0.5) * ends[-1] / DRAWS)
    words, times = np.unique(drawn, return_counts=True)
    targets = gold[words] * (weight * times / DRAWS / gold[words].sum(1))[:, None]
    return Examples(inputs.sources[words], inputs.conditions[words], targets.astype(np.float32))


def fit_combiner(examples: Sequence[Examples], steps: int = STEPS) -> Combiner:
    """Maximise the weighted log likelihood of the gold tags, less the penalties."""
    sources, conditions, targets = map(np.concatenate, zip(*examples, strict=True))
    targets = targets / targets.sum()
    (_, tag_count, source_count), condition_count = sources.shape, conditions.shape[1]
    shapes = (
        (condition_count, source_count),
        (tag_count, source_count),
        (condition_count, tag_count),
    )
    sizes = [rows * columns for rows, columns in shapes]
    penalties = np.repeat(PENALTIES, sizes).astype(np.float32)

    def unflattened(weights: Floats) -> Combiner:
        parts = np.split(weights, np.cumsum(sizes)[:-1])
        return Combiner(*(part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)))

    def objective(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(unflattened(weights).logits(sources, conditions), axis=1)
        errors = targets - targets.sum(1, keepdims=True) * np.exp(logs)  # (E, 17)
        gradients = (
            conditions.T @ np.einsum("ek,eks->es", errors, sources),
            np.einsum("ek,eks->ks", errors, sources),
            conditions.T @ errors,
        )
        value = (targets * logs).sum(dtype=np.float64) - penalties @ weights**2
        return float(value), np.concatenate(gradients, axis=None) - 2 * penalties * weights

    search = lbfgs.Ascent()
    lbfgs.begin(search, objective, np.zeros(sum(sizes), np.float32))
    for _ in range(steps):
        lbfgs.ascend(search, objective)
    return unflattened(search.weights)


def treebank_examples(treebank: Treebank, cache: Path) -> list[Examples]:
    """Examples for each choice of layers. cache: a folder that keeps the treebank's consensus."""
    corpus, known = treebank.corpus, load_weights().card.treebanks.values()
    settings = UniversalSettings.parse({"leave_out": treebank.group * (treebank.group in known)})
    tag_translation = partial(quick_tagger, settings, Resources())
    inference = Inference(corpus.text, settings, Resources(), tag_translation)
    forms, tags, examples = inference.forms, universal_tags(corpus), []
    with single_blas():
        clusters = stored_clusters(corpus, forms, settings, cache)
        means = WordMeans.of(forms, inference.network_scores(clusters))
        similar = SimilarWords(forms.words, clusters.vectors, {})
        for _, weight, layers in layer_choices(corpus):
            evidence = gather_evidence(forms, layers, tag_translation)
            inputs = read_inputs(forms.counts, means.posteriors, similar, evidence)
            examples.append(draw_examples(forms, tags, inputs, weight))
    return examples


def train_combiners(
    treebanks: Sequence[Treebank], cache: Path, report: Callable[[float, str], None]
) -> Combiners:
    """Treebanks without layers are passed over. report: is told the share done, and of what."""
    treebanks = [treebank for treebank in treebanks if next(layer_choices(treebank.corpus), None)]
    if len(groups := sorted({treebank.group for treebank in treebanks})) < 2:
        raise PosmiError("Translated or glossed treebanks of two groups at least are needed.")
    cache.mkdir(parents=True, exist_ok=True)
    examples = list[tuple[str, Examples]]()
    for done, treebank in enumerate(treebanks):
        report(0.8 * done / len(treebanks), "tagging and aligning")
        examples += [(treebank.group, each) for each in treebank_examples(treebank, cache)]
    combiners = {}
    for done, left_out in enumerate(["", *groups]):
        report(0.8 + 0.2 * done / (len(groups) + 1), "training")
        with single_blas():
            combiners[left_out] = fit_combiner([x for group, x in examples if group != left_out])
    return Combiners(combiners, {treebank.name: treebank.group for treebank in treebanks})
