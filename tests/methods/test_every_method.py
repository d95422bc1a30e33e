"""What each entry in the table of methods must do."""

from itertools import islice

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.corpus.text import Corpus, Gold
from posmi_core.methods import METHODS
from posmi_core.methods.base import Resources
from tests.helpers import last, small, snapshots

pytestmark = pytest.mark.parametrize(
    "method",
    [
        pytest.param(
            name, marks=[pytest.mark.slow] * (method.outside_text or method.universal_tags)
        )
        for name, method in METHODS.items()
    ],
)


@pytest.mark.slow
def test_gold_tags_never_steer(short_corpus, method):
    shuffled = Gold(
        short_corpus.gold.names, np.random.default_rng(0).permutation(short_corpus.gold.tags)
    )
    true, *others = (
        posmi.train(
            Corpus(short_corpus.text, gold), method, clusters=6, device="cpu", **small(method)
        )
        for gold in (short_corpus.gold, shuffled, None)
    )
    assert len({run.record.scores.get("v_measure") for run in (true, *others)}) == 3
    for other in others:
        np.testing.assert_array_equal(other.labels(), true.labels())
        np.testing.assert_equal(other.stored_state().arrays, true.stored_state().arrays)


@pytest.mark.slow
def test_training_continues_from_any_snapshot_to_the_same_model(short_corpus, method):
    states = [
        snapshot.state(True)
        for number, snapshot in enumerate(snapshots(method, short_corpus.text))
        if not snapshot.preview or number % 5 == 0 or snapshot.step == snapshot.steps
    ]
    assert len(states) > 3
    for state in states if METHODS[method].rival else states[:-1]:
        end = last(snapshots(method, short_corpus.text, state)).state(True)
        np.testing.assert_equal(end.arrays, states[-1].arrays)


def test_a_tagger_does_not_change_as_training_goes_on(short_corpus, method):
    steps = snapshots(method, short_corpus.text)
    kept = last(islice(steps, 2)).tagger()
    last(steps)
    again = last(islice(snapshots(method, short_corpus.text), 2)).tagger()
    np.testing.assert_array_equal(
        kept.posteriors(short_corpus.text), again.posteriors(short_corpus.text)
    )


def test_a_restored_tagger_gives_posteriors_for_any_text(short_corpus, method):
    end = last(snapshots(method, short_corpus.text))
    settings = METHODS[method].settings.parse(small(method) | {"clusters": 5})
    tagger = (
        METHODS[method].load().restore(short_corpus.text, settings, Resources(), end.state(False))
    )
    text = posmi.corpus_from_sentences([["the", "zorble", "字", "x" * 10_000], ["."]]).text
    posteriors = tagger.posteriors(text)
    np.testing.assert_array_equal(posteriors, end.tagger().posteriors(text))
    np.testing.assert_allclose(posteriors.sum(1), np.ones(5), atol=1e-5)
    if getattr(settings, "decoding", None) != "viterbi":
        np.testing.assert_array_equal(tagger.labels(text), posteriors.argmax(1))
    assert np.isfinite(tagger.word_vectors(text.words)).all()


@pytest.mark.parametrize("sentences", [[["a", "b"]], [["a"], ["b"], ["a"]], [["a", "b" * 10_000]]])
def test_the_smallest_corpora_train(method, sentences):
    run = posmi.train(posmi.corpus_from_sentences(sentences), method, clusters=2, **small(method))
    assert run.state == "finished"
    assert len(run.labels()) == sum(map(len, sentences))


@pytest.mark.slow
def test_one_sentence_of_100000_tokens_trains(corpus, method):
    words = np.resize(corpus.text.spell(0, 500), 1_200 if METHODS[method].outside_text else 10**5)
    long = posmi.corpus_from_sentences([words.tolist()])
    run = posmi.train(long, method, clusters=3, **small(method))
    assert len(run.labels()) == len(words)
    np.testing.assert_array_equal(run.tagger().labels(long.text), run.labels())
