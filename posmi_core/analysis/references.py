"""What a little tagging by hand would give: a supervised HMM, counted from a few sentences."""

import numpy as np

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import UNTAGGED, Corpus, Ints, Text
from posmi_core.methods.rivals.chain_tagger import ChainModel, ChainTagger
from posmi_core.methods.rivals.tables import count_transitions, logarithm, normalised

SIZES = (10, 100, 1_000)
MOST_SCORED = 3_000  # sentences, since a page waits for this
SMOOTHING = 0.1  # added to each transition, since a few sentences leave most of them unseen


def supervised_tagger(text: Text, tags: Ints, size: int) -> ChainTagger:
    """A bigram HMM by relative frequencies, from (N,) tags below `size`."""
    counts = np.zeros((len(text.words), size))
    np.add.at(counts, (text.tokens, tags), 1)
    transitions = normalised(count_transitions(tags, text.offsets, size) + SMOOTHING, 1)
    model = ChainModel(np.log(transitions), logarithm(normalised(counts, 0)), counts, {})
    return ChainTagger(text, model, viterbi=True, dictionary=None)


def supervised_accuracies(corpus: Corpus) -> dict[int, float]:
    """Plain accuracy on the other sentences, by how many random ones were counted."""
    if (gold := corpus.gold) is None:
        return {}
    text, accuracies = corpus.text, {}
    whole = np.logical_and.reduceat(gold.tags != UNTAGGED, text.offsets[:-1])
    order = np.random.default_rng(0).permutation(np.flatnonzero(whole))
    for size in (size for size in SIZES if size < len(order)):
        counted, tags = _sample(text, gold.tags, order[:size])
        seen, tags = np.unique(tags, return_inverse=True)
        rest, truth = _sample(text, gold.tags, order[size : size + MOST_SCORED])
        labels = supervised_tagger(counted, tags, len(seen)).labels(rest)
        accuracies[size] = float(100 * np.mean(seen[labels] == truth))
    return accuracies


def _sample(text: Text, tags: Ints, sentences: Ints) -> tuple[Text, Ints]:
    """Some sentences, with only their own words, and their tags."""
    part, positions = text.select(sentences)
    builder = CorpusBuilder(verbatim=True)
    builder.add(Corpus(part).sentences())
    return builder.build().text, tags[positions]
