import numpy as np
import pytest
from scipy.stats import entropy

import posmi_core as posmi
from posmi_core.analysis.metrics import accuracy_floor, score
from posmi_core.corpus.text import Corpus
from posmi_core.methods.base import Resources
from posmi_core.methods.consensus.settings import ConsensusSettings
from tests.helpers import QUICK, last, python, shared, snapshots


@pytest.fixture(scope="module")
def demo():
    return posmi.demo_corpus()


def rewritten(corpus, change):
    """The corpus with each word changed, or dropped where `change` gives nothing."""
    text, names = corpus.text, np.array(corpus.gold.names)[corpus.gold.tags].tolist()
    pairs = [
        [
            (new, tag)
            for word, tag in zip(text.spell(a, b), names[a:b], strict=True)
            if (new := change(word))
        ]
        for a, b in text.spans()
    ]
    return posmi.corpus_from_sentences(*([[x[i] for x in s] for s in pairs] for i in (0, 1)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [str, str.lower, lambda word: word * word.isalnum()],
    ids=["as written", "no letter case", "no punctuation"],
)
def test_it_finds_the_demos_classes(demo, change):
    run = posmi.train(rewritten(demo, change), effort="quick", progress=False)
    assert run.record.scores["many_to_one"] > 75
    assert len(set(run.labels())) == run.settings.clusters


@pytest.mark.slow
def test_two_clusters_are_both_learned(demo):
    run = posmi.train(demo, clusters=2, **QUICK)
    assert np.bincount(run.labels()).min() > len(demo.text) / 4
    assert run.record.scores["many_to_one"] > accuracy_floor(demo.gold) + 10


@pytest.mark.slow
def test_threads_change_nothing_and_the_seed_does(corpus):
    one, three, other = (
        last(snapshots("consensus", corpus.text, None, Resources(threads=threads), seed=seed))
        for threads, seed in ((1, 0), (3, 0), (1, 1))
    )
    np.testing.assert_equal(one.state(False).arrays, three.state(False).arrays)
    assert not np.array_equal(*(end.tagger().confidence() for end in (one, other)))


@pytest.mark.slow
def test_training_continues_from_within_a_member(corpus):
    values = {"iterations": 450}
    states = [snapshot.state(True) for snapshot in snapshots("consensus", corpus.text, **values)]
    resumed = snapshots("consensus", corpus.text, states[5], **values)
    assert states[5].step % 450
    np.testing.assert_equal(next(resumed).state(True).arrays, states[5].arrays)
    np.testing.assert_equal(last(resumed).state(True).arrays, states[-1].arrays)


def test_the_measures_are_those_of_the_labels(corpus):
    tagger = last(snapshots("consensus", corpus.text, separate_punctuation=False)).tagger()
    labels, measures = tagger.labels(corpus.text), tagger.measure()
    assert measures["entropy"] == pytest.approx(entropy(np.bincount(labels)))
    sure = tagger.confidence()[corpus.text.tokens].mean()
    assert measures["agreement"] == pytest.approx(100 * sure, abs=0.5)
    p = tagger.context_posteriors(corpus.text, places := np.arange(len(labels)))
    assert measures["cross_entropy"] == pytest.approx(-np.log(p[places, labels]).mean(), abs=0.01)


@pytest.mark.slow
def test_unseen_words_go_by_spelling_context_and_rule(demo):
    run = posmi.train(demo, effort="quick")
    sentence = "The zorbles blarked the dogs ‽".split()
    labels = [label for _, label in posmi.tag(run, [sentence])[0]]
    known = dict(pair for s in posmi.tag(run, demo) for pair in s)
    assert labels == [known[word] for word in "the dogs walked the dogs .".split()]


@pytest.mark.slow
def test_a_stored_run_tags_without_torch_or_numba(corpus):
    run = posmi.train(corpus, **QUICK)
    code = f"""if True:
        import sys, posmi_core as posmi
        tagged = posmi.tag(posmi.load_run("{run.id}"), "the zorble")
        print(tagged, {{"torch", "numba"}} & set(sys.modules))"""
    assert python(code) == f"{posmi.tag(run, 'the zorble')} set()\n"


@pytest.mark.slow
def test_on_real_text_it_beats_the_paper_and_its_confidence_tells_right_from_wrong():
    corpus = posmi.read_corpus(shared("corpora/utb_sv.conll"))
    run = posmi.train(Corpus(corpus.text), clusters=12, effort="quick", progress=False)
    labels, tags = run.labels(), corpus.gold.tags
    assert score(labels, corpus.gold).many_to_one > 75
    right = np.array([np.bincount(tags[labels == z]).argmax() for z in range(12)])[labels] == tags
    sure = run.confidence()[corpus.text.tokens] > 0.8
    assert right[sure].mean() > right[~sure].mean() + 0.1


@pytest.mark.parametrize(
    ("values", "types", "members", "steps"),
    [
        ({"clusters": 17}, 8_000, 48, 60),
        ({"clusters": 17}, 16_000, 48, 60),
        ({"clusters": 27}, 16_000, 48, 45),
        ({"clusters": 45}, 16_000, 48, 30),
        ({"clusters": 45, "iterations": 1}, 10**6, 12, 1),
        ({"clusters": 17, "effort": "thorough"}, 10**6, 144, 60),
    ],
)
def test_members_and_steps_follow_the_corpus_and_the_clusters(values, types, members, steps):
    settings = ConsensusSettings.parse(values)
    assert (sum(settings.rounds(types)), settings.member_steps) == (members, steps)
