"""The learner's mathematics, each part against its definition."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import binomtest

import posmi_core as posmi
from posmi_core.model.corrections import Corrections
from posmi_core.model.decoding import Vocabulary
from posmi_core.model.edits import ListWords, TagTokens
from posmi_core.model.estimate import Estimate
from posmi_core.model.sentence_hashes import EVERY_COPY, find_tokens, token_keys
from posmi_core.model.weights import LearnedWeights, TokenScorer
from posmi_core.teaching import regression
from posmi_core.teaching.corpus_features import CorpusFeatures
from posmi_core.teaching.evidence import text_of, training_rows
from posmi_core.teaching.questions import greedy
from posmi_core.teaching.reliability import weigh_sources
from posmi_core.teaching.token_features import TokenFeatures
from tests.helpers import QUICK


@pytest.fixture(scope="module")
def analysed(trained_once):
    run = trained_once("consensus", **QUICK)
    return CorpusFeatures(run.corpus.text, run.tagger())


def some_words(text, count):
    return [at for at in range(0, len(text), 5) if text.spell(at, at + 1)[0].isalpha()][:count]


def evidence_of(analysed, sentence, thirds=8):
    edits = [
        TagTokens(positions=some_words(analysed.text, 3 * thirds), clusters=[0, 1, 2] * thirds),
        TagTokens(positions=[0, 1, 2], clusters=[0, 1, 2], sentence=sentence),
        ListWords(words={"blorp": [1, 2]}),
    ]
    corrections = Corrections(list(map(str, range(analysed.tagger.clusters))), edits)
    sources = weigh_sources(analysed, corrections)
    return training_rows(analysed, Vocabulary(analysed.text), corrections, sources)


def test_the_learned_tables_give_the_products_of_the_features_and_weights(analysed):
    _, tokens = evidence_of(analysed, sentence := ["The", "zorbs", "walked"])
    features, random = TokenFeatures(analysed, tokens), np.random.default_rng(0)
    dense, sparse = (random.normal(size=(x.shape[1], 3)) for x in (features.dense, features.sparse))
    parts = features.weight_tables(dense, sparse)
    parts |= dict.fromkeys(["answered_tokens", "answered_clusters", "entry_words", "entry_logits"])
    weights = LearnedWeights(np.arange(3), np.ones(3), 0, **parts)
    found = [
        TokenScorer(weights, analysed.text.words, text).logits(at, trained, np.ones((len(at), 3)))
        for text, at, trained in (
            (analysed.text, np.array(some_words(analysed.text, 24)), tokens.trained[:24]),
            (text_of([sentence]), np.arange(3), tokens.trained[24:27]),
        )
    ]
    expected = features.dense @ dense + features.sparse @ sparse
    np.testing.assert_allclose(np.vstack(found), expected[:27], atol=0.02)


@pytest.mark.parametrize("most_dual", [0, 100])
def test_regression_finds_the_mode_of_the_posterior(analysed, monkeypatch, most_dual):
    monkeypatch.setattr(regression, "MOST_DUAL", most_dual)
    monkeypatch.setattr(regression, "LEAST_GAIN", 1e-8)
    evidence, tokens = evidence_of(analysed, ["a", "b", "c"], 2)
    features, allowed = TokenFeatures(analysed, tokens), evidence.allowed[:, :3].astype(np.float32)
    prior = np.log(np.random.default_rng(0).dirichlet([3] * 3, len(allowed)), dtype=np.float32)
    fit = regression.regress(features, regression.Targets(prior, allowed, evidence.weights))
    left, sizes, _ = np.linalg.svd(np.hstack([features.dense, features.sparse.toarray()]), False)

    def logits(flat):
        return (left * sizes) @ flat[:-1].reshape(-1, 3) + flat[-1] * prior

    def cost(flat):
        right = (softmax(logits(flat), axis=1) * allowed).sum(1)
        fitness = evidence.weights @ np.log((1 - regression.SLIPS) * right + regression.SLIPS / 3)
        distrust = ((flat[-1] - regression.PRIOR_WEIGHT) / regression.PRIOR_SPREAD) ** 2
        return (flat[:-1] @ flat[:-1] / regression.VARIANCE + distrust) / 2 - fitness

    best = minimize(cost, np.zeros(3 * len(allowed) + 1)).x
    found = features.dense @ fit.dense + features.sparse @ fit.sparse + fit.prior_weight * prior
    np.testing.assert_allclose(softmax(found, axis=1), softmax(logits(best), axis=1), atol=0.01)


def test_each_question_leaves_the_least_variance():
    random = np.random.default_rng(0)
    rows, noise = random.normal(size=(20, 8)), random.uniform(0.1, 1, 20)
    kernel, expected = rows @ rows.T, []

    def left(picks):
        among = kernel[np.ix_(picks, picks)] + np.diag(noise[picks])
        return np.trace(kernel - kernel[:, picks] @ np.linalg.solve(among, kernel[picks]))

    for _ in range(10):
        others = (at for at in range(20) if at not in expected)
        expected.append(min(others, key=lambda at: left([*expected, at])))
    assert greedy(kernel, noise, 10) == expected


@pytest.mark.parametrize(("right", "checked"), [(0, 1), (7, 7), (50, 100), (171, 200)])
def test_the_interval_is_wilsons(right, checked):
    interval = binomtest(right, checked).proportion_ci(method="wilson")
    expected = 100 * right / checked, 100 * interval.low, 100 * interval.high, checked
    assert Estimate.of(right, checked)[:4] == pytest.approx(expected, abs=1e-4)


def test_a_token_is_found_again_by_its_sentence_and_which_copy_that_is():
    first = posmi.corpus_from_sentences([["a", "b"], ["b", "a"], ["a", "b"], ["c"]]).text
    second = posmi.corpus_from_sentences([["a", "b", "c"], ["a", "b"], ["a", "b"], ["b", "a"]]).text
    keys = token_keys(first, np.array([1, 2, 4, 6]))
    assert [x.tolist() for x in find_tokens(second, keys)] == [[0, 1, 2], [4, 7, 5]]
    keys[:, 1] = EVERY_COPY
    assert sorted(find_tokens(second, keys[:1])[1]) == [4, 6]
