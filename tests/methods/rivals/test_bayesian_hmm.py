"""The samplers, against the joint probability as a product of predictive probabilities."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import gamma

import posmi_core as posmi
from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.methods.base import Resources
from posmi_core.methods.rivals import gibbs
from posmi_core.methods.rivals.bayesian_hmm import BayesianHmm, BayesianHmmSettings, metropolis
from posmi_core.numerics import lanes
from tests.helpers import snapshots

TEXT = posmi.corpus_from_sentences(map(list, ["aabaab", "c", "bc"])).text
ALPHA, BETA = 0.4, 0.7
ORDERS = pytest.mark.parametrize("order", ["bigram", "trigram"])


def log_joint(labels, order, sizes=(3, 3), text=TEXT):
    seen, total, history = Counter(), 0.0, 1 + (order == "trigram")

    def observe(condition, outcome, prior, outcomes):
        chance = (seen[condition, outcome] + prior) / (seen[condition] + outcomes * prior)
        seen.update([(condition, outcome), condition])
        return np.log(chance)

    for start, stop in text.spans():
        tags = ["#"] * history + [*map(str, labels[start:stop]), "#"]
        for at in range(history, len(tags)):
            total += observe("".join(tags[at - history : at]), tags[at], ALPHA, len(sizes) + 1)
    return total + sum(
        observe(t, w, BETA, sizes[t]) for t, w in zip(labels, text.tokens, strict=True)
    )


def learner_of(order, dictionary=None, text=TEXT, **values):
    given = {"clusters": 2, "order": order, "alpha": ALPHA, "beta": BETA, "priors": "fixed"}
    settings = BayesianHmmSettings.parse(given | {"sampling": "token"} | values)
    learner = BayesianHmm(text, settings, Resources(dictionary=dictionary))
    learner.begin()
    return learner


@pytest.mark.slow
@ORDERS
@pytest.mark.parametrize("sampling", ["token", "word"])
@pytest.mark.parametrize("power", [1.0, 2.5])
def test_every_conditional_is_the_normalised_joint(order, sampling, power):
    """With two tags and runs of one word, every coincidence of n-grams occurs."""
    learner, by_word, weights = learner_of(order), sampling == "word", lanes.table(1, 2)
    groups = TEXT.tokens if by_word else np.arange(len(TEXT))
    priors = learner.priors()
    for state in list(product((0, 1), repeat=groups.max() + 1))[:: 1 if by_word else 3]:
        labels = np.array(state)[groups]
        for own in range(len(state)):
            learner.set_sample(labels)
            options, choices = learner._options
            if by_word:
                sweep, where = gibbs.sweep_words, learner._places_by_word
                choices = np.where(np.arange(3) == own, 2, 1)
            else:
                sweep, where = gibbs.sweep_tokens, (learner._places[[own]], TEXT.tokens[[own]])
            rest = order == "trigram", learner.counts, priors, power, np.full(3, 0.5), weights
            sweep(learner.learned.tags, *where, options, choices, *rest)
            joints = [log_joint(np.where(groups == own, tag, labels), order) for tag in (0, 1)]
            expected = softmax(power * np.array(joints))
            np.testing.assert_allclose(weights[0, :2] / weights[0, :2].sum(), expected, rtol=1e-4)
            assert (
                learner.sample()[groups == own][0] == (expected[0] <= 0.5)
                or abs(expected[0] - 0.5) < 1e-5
            )


@ORDERS
@pytest.mark.parametrize("sampling", ["token", "word"])
def test_sweeps_keep_the_counts_the_dictionary_and_the_joint_right(corpus, order, sampling):
    text = corpus.text
    pairs = [
        (word, "ABC"[(n + k) % 3])
        for n, word in enumerate(text.words[:40])
        for k in range(1 + n % 2)
    ]
    allowed = (dictionary := TagDictionary.of(pairs)).allowed(text.words)
    learner = learner_of(order, dictionary, text, clusters=3, sampling=sampling)
    first = learner.sample()
    for step in (1, 2, 3):
        learner.advance(step)
    labels, counts = learner.sample(), learner.counts
    assert allowed[text.tokens, labels].all() and (labels != first).any()
    assert learner.learned.log_joint == pytest.approx(
        log_joint(labels, order, allowed.sum(0), text)
    )
    learner.set_sample(labels)
    np.testing.assert_equal(tuple(counts), tuple(learner.counts))


def test_metropolis_hastings_leaves_its_target_unchanged():
    rng, target = np.random.default_rng(0), gamma(9)
    values = start = target.rvs(20_000, random_state=rng)
    for _ in range(100):
        values = metropolis(values, lambda x: 8 * np.log(x) - x, rng)
    assert np.corrcoef(values, start)[0, 1] < 0.3
    assert (values.mean(), values.std()) == pytest.approx((9, 3), abs=0.08)


@pytest.mark.parametrize(
    ("priors", "betas"), [("fixed", 0), ("inferred", 0), ("inferred-per-tag", 5)]
)
def test_the_temperature_falls_and_only_inferred_priors_move(corpus, priors, betas):
    steps = list(snapshots("bayesian-hmm", corpus.text, priors=priors, iterations=30))
    np.testing.assert_allclose(
        [s.values["temperature"] for s in steps[1:]], np.geomspace(2, 0.08, 30)
    )
    for name in ("alpha", "beta"):
        assert (steps[0].values[name] == steps[-1].values[name]) == (priors == "fixed")
    assert len(set(steps[-1].tagger().notes().get("beta", []))) >= betas - 1
