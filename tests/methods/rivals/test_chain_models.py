"""The HMMs and CRFs, against enumeration and autograd."""

from itertools import pairwise

import numpy as np
import pytest
import torch
from scipy.special import digamma
from scipy.stats import multivariate_normal

import posmi_core as posmi
from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.methods import METHODS
from posmi_core.methods.base import Resources
from posmi_core.methods.rivals.contrastive_crf import VARIANCES, ContrastiveCrf
from posmi_core.methods.rivals.crf_autoencoder import CrfAutoencoder, GaussianAutoencoder
from posmi_core.methods.rivals.feature_hmm import FeatureHmm
from posmi_core.methods.rivals.hmm import Hmm
from posmi_core.methods.rivals.tables import word_features
from tests.helpers import last, snapshots
from tests.methods.oracles import log_total, neighbourhood, path_scores, sentences_of, variable

TEXT = posmi.corpus_from_sentences(
    line.split() for line in ("The cats sang", "cats cats ring 3-D", "sang", "The hats ring")
).text
DICTIONARY = TagDictionary.of([("The", "D"), ("cats", "N"), ("ring", "N"), ("ring", "V")])


def begun(kind, method, dictionary=None, **values):
    settings = METHODS[method].settings.parse({"clusters": 3} | values)
    learner = kind(TEXT, settings, Resources(dictionary=dictionary))
    learner.begin()
    return learner


def check_objective(learner, oracle):
    weights = np.random.default_rng(0).normal(0, 0.5, len(learner.learned.weights))
    value, gradient = learner.objective(weights.astype(np.float32))
    expected = oracle(tensor := variable(weights))
    assert value == pytest.approx(expected.item(), rel=1e-5)
    np.testing.assert_allclose(gradient, *torch.autograd.grad(expected, tensor), atol=1e-4)


def dense(matrix):
    return torch.tensor(matrix.toarray(), dtype=torch.float64)


@pytest.mark.parametrize("order", ["bigram", "trigram"])
@pytest.mark.parametrize("dictionary", [None, DICTIONARY])
def test_a_baum_welch_step_normalises_the_enumerated_counts(order, dictionary):
    learner = begun(Hmm, "hmm", dictionary, order=order)
    tensors = [variable(getattr(learner.learned, name)) for name in ("transitions", "emissions")]
    total = sum(log_total(*tensors, [words]) for words in sentences_of(TEXT))
    assert learner.measures()["log_likelihood"] == pytest.approx(total.item() / len(TEXT), rel=1e-5)
    pairs, emitted = (counts.numpy() for counts in torch.autograd.grad(total, tensors))
    learner.advance(1)
    model, seen = learner.model(), pairs.sum(-1) > 1e-6
    expected = pairs[seen] / pairs[seen].sum(-1, keepdims=True)
    np.testing.assert_allclose(np.exp(model.transitions)[seen], expected, atol=1e-5)
    np.testing.assert_allclose(np.exp(model.emissions), emitted / emitted.sum(0), atol=1e-5)


@pytest.mark.parametrize("order", ["bigram", "trigram"])
def test_the_likelihood_never_falls_and_training_ends_when_it_settles(corpus, order):
    steps = snapshots("hmm", corpus.text, order=order, iterations=None)
    values = [snapshot.values["log_likelihood"] for snapshot in steps]
    assert all(after > before - 1e-6 for before, after in pairwise(values))
    assert 10 < len(values) < 1_000 and values[-1] > values[1] + 0.5


def test_the_feature_hmms_objective():
    def oracle(weights):
        transitions = weights[:16].reshape(4, 4).log_softmax(1)
        emissions = (dense(word_features(TEXT)) @ weights[16:].reshape(-1, 3)).log_softmax(0)
        total = sum(log_total(transitions, emissions, [words]) for words in sentences_of(TEXT))
        return total - 0.3 * weights.square().sum()

    check_objective(begun(FeatureHmm, "feature-hmm", penalty=0.3), oracle)


@pytest.mark.parametrize("edits", ["trans1", "del1ortrans1"])
@pytest.mark.parametrize("dictionary", [None, DICTIONARY])
def test_the_contrastive_objective(edits, dictionary):
    def oracle(weights):
        shape = (4, 4, 4) if dictionary else (4, 4)
        transitions = weights[: np.prod(shape)].reshape(shape)
        emissions = dense(word_features(TEXT)) @ weights[np.prod(shape) :].reshape(-1, 3)
        if dictionary:
            emissions = emissions + torch.tensor(dictionary.allowed(TEXT.words)).log()
        return -weights.square().sum() / 4 + sum(
            log_total(transitions, emissions, [words])
            - log_total(transitions, emissions, neighbourhood(words, True, edits != "trans1"))
            for words in sentences_of(TEXT)
        )

    learner = begun(
        ContrastiveCrf,
        "contrastive-crf",
        dictionary,
        spelling=True,
        neighbourhood=edits,
        variance=2,
    )
    check_objective(learner, oracle)


def test_the_contrastive_prior_is_the_one_that_does_best_on_held_out_text(corpus):
    text, results = corpus.text, []
    cut = np.searchsorted(text.offsets, len(text) - len(text) // 5)
    kept, held_out = (
        text.select(part)[0] for part in np.split(np.arange(text.sentence_count), [cut])
    )
    for variance in VARIANCES:
        end = last(snapshots("contrastive-crf", kept, iterations=15, variance=variance))
        settings = METHODS["contrastive-crf"].settings.parse({"clusters": 5, "variance": 1})
        judge = ContrastiveCrf(held_out, settings, Resources())
        judge.learned.__dict__ = {
            name: end.state(False).arrays[f"model/{name}"] for name in ("transitions", "emissions")
        }
        results.append(judge._contrast(held_out.offsets)[0])
    steps = list(snapshots("contrastive-crf", text, iterations=15))
    assert [step.values["variance"] for step in steps[1::15]] == [
        *VARIANCES,
        VARIANCES[np.argmax(results)],
    ]


@pytest.mark.parametrize(
    ("kind", "method"),
    [(CrfAutoencoder, "crf-autoencoder"), (GaussianAutoencoder, "gaussian-crf-autoencoder")],
)
def test_an_autoencoders_objective_and_its_tagger(kind, method):
    learner = begun(kind, method, start="hmm", start_iterations=1, penalty=0.3)
    for step in (1, 2, 3):
        learner.advance(step)
    features, decoder = dense(learner._features), torch.tensor(learner.learned.decoder)

    def chains(weights):
        before, own, after = features @ weights[16:].reshape(3, -1, 3)
        for words in sentences_of(TEXT):
            scores = before[[-1, *words[:-1]]] + own[words] + after[[*words[1:], -1]]
            transitions = weights[:16].reshape(4, 4)
            yield (
                path_scores(transitions, scores + decoder[words]),
                path_scores(transitions, scores),
            )

    def oracle(weights):
        parts = (bound[1].logsumexp(0) - free[1].logsumexp(0) for bound, free in chains(weights))
        return sum(parts) - 0.3 * weights.square().sum()

    from posmi_core.methods.rivals.chain_tagger import ChainTagger

    best = [
        paths[scores.argmax()] for (paths, scores), _ in chains(variable(learner.learned.weights))
    ]
    tagger = ChainTagger(TEXT, learner.model(), True, None)
    same = posmi.corpus_from_sentences(TEXT.spell(*span) for span in TEXT.spans()).text
    for text in (TEXT, same):
        np.testing.assert_array_equal(tagger.labels(text), np.concatenate(best))
    check_objective(learner, oracle)


def test_the_decoders():
    counts = np.random.default_rng(0).random((len(TEXT.words), 3))
    learner = begun(CrfAutoencoder, "crf-autoencoder", classes=2, eta=0.7)
    scores, classes = learner.decoder(counts), learner.learned.classes
    for word, own in enumerate(classes):
        expected = digamma(counts[classes == own].sum(0) + 0.7) - digamma(counts.sum(0) + 1.4)
        np.testing.assert_allclose(scores[word], expected, rtol=1e-5)
    learner = begun(GaussianAutoencoder, "gaussian-crf-autoencoder", variance=0.7)
    for tag, scores in enumerate(learner.decoder(counts).T):
        mean = np.average(learner._vectors, axis=0, weights=counts[:, tag])
        np.testing.assert_allclose(
            scores, multivariate_normal(mean, 0.7).logpdf(learner._vectors), rtol=1e-5
        )
