import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.api import exploring
from posmi_core.corpus.dictionary import read_dictionary
from posmi_core.corpus.files import Upload
from posmi_core.model.planning import plan_run
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, read

TEXT = read("the\tD\ncan\tN\n\n").text
METHODS = ["hmm", "bayesian-hmm", "contrastive-crf"]


@pytest.mark.parametrize(
    "content",
    [
        "the\tD\ncan\tN\ncan\tV\n",
        "\ufeffcan\tV\r\n\r\nthe\tD\r\ncan\tN\r\ncan\tN",
        "the D\ncan N V\n",
        "the\tD\ncan\tN V\n",
        "the,D,\ncan,N,V\n,,\n",
        "My dictionary\n\nCount;TAG;Word\n5;D;the\n2;N;can\n1;V;can\n",
    ],
)
def test_a_dictionary_reads_the_same_however_it_was_saved(content):
    dictionary = read_dictionary(Upload("d.txt", content.encode()), TEXT)
    assert (dictionary.tags, dictionary.words) == (("D", "N", "V"), {"can": [1, 2], "the": [0]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("the\tD\n\tN\n", "line 2: expected a word and a tag"),
        ("the\tD\t5\ncan\tN\t2\n", "line 1: “5” may be a tag or a count"),
        ("D\tthe\nN\tcan\n", "none of this corpus's words"),
        ("the\tD\n", "needs 2 to 1,000 different tags"),
        ("", "empty"),
    ],
)
def test_a_bad_dictionary_is_explained(content, message):
    with pytest.raises(PosmiError, match=message):
        read_dictionary(Upload("d.txt", content.encode()), TEXT)


@pytest.mark.parametrize("method", METHODS)
def test_labels_are_the_dictionarys_tags_also_for_words_that_only_it_has(corpus, tmp_path, method):
    (path := tmp_path / "gold").write_text(as_tsv(corpus) + "zorble\t$\n")
    run = posmi.train(corpus, method, dictionary=path, iterations=10)
    path.unlink()
    assert run.cluster_names == tuple(sorted(["$", *corpus.gold.names]))
    assert run.title == f"{method} dictionary=./gold iterations=10 (weakly supervised)"
    tagged = [pair for sentence in posmi.tag(run, corpus) for pair in sentence]
    gold = [tuple(line.split("\t")) for line in as_tsv(corpus).splitlines() if line]
    assert set(tagged) <= set(gold)
    accuracy = 100 * np.mean([ours == true for ours, true in zip(tagged, gold, strict=True)])
    assert posmi.evaluate(run).accuracy == run.record.scores["accuracy"] == pytest.approx(accuracy)
    assert accuracy > exploring.references(run, wait=False)["random choice"]
    assert posmi.tag(run, [["the", "zorble", "blick"]])[0][1] == ("zorble", "$")


@pytest.mark.parametrize("method", METHODS)
def test_with_a_file_the_gold_tags_still_never_steer(corpus, method):
    given = {"dictionary": Upload("d.tsv", as_tsv(corpus).encode()), "cutoff": 5, "iterations": 5}
    one, other = (posmi.train(c, method, **given) for c in (corpus, posmi.Corpus(corpus.text)))
    np.testing.assert_equal(one.stored_state().arrays, other.stored_state().arrays)


def test_a_cutoff_frees_the_rare_words_of_a_gold_dictionary():
    corpus = read("a\tX\nb\tY\na\tZ\nc\t_\nc\t_\n\n")
    for cutoff, words in [(1, {"a": [0, 2], "b": [1]}), (2, {"a": [0, 2]}), (3, {})]:
        plan = plan_run(corpus, "hmm", {"dictionary": "gold", "cutoff": cutoff})
        assert (plan.resources.dictionary.words, plan.settings.clusters) == (words, 3)


def test_chance_and_the_supervised_references():
    run = posmi.train(read("a\tX\nb\tY\na\tZ\n\n" * 150), "hmm", dictionary="gold", iterations=1)
    expected = {"random choice": 200 / 3, "10 tagged sentences": 100, "100 tagged sentences": 100}
    assert list(exploring.references(run, wait=False)) == ["random choice"]
    assert (
        exploring.references(run)
        == exploring.references(run, wait=False)
        == pytest.approx(expected)
    )


def test_a_supervised_reference_is_scored_on_sentences_that_it_has_not_seen():
    tags = np.random.default_rng(0).choice(["X", "Y"], 400)
    run = posmi.train(read("".join(f"w{n}\t{tag}\n\n" for n, tag in enumerate(tags))), "brown")
    assert 42 < exploring.references(run)["100 tagged sentences"] < 58


@pytest.mark.parametrize(
    ("method", "values", "message"),
    [
        ("hmm", {"dictionary": "gold", "clusters": 5}, "the dictionary has 13 tags"),
        ("hmm", {"cutoff": 2}, "needs a dictionary"),
        ("hmm", {"dictionary": "absent.tsv"}, "No such file"),
        ("brown", {"dictionary": "gold"}, "belongs to hmm, bayesian-hmm, contrastive-crf"),
    ],
)
def test_a_bad_request_is_refused(corpus, method, values, message):
    with pytest.raises(PosmiError, match=message):
        plan_run(corpus, method, values)


def test_a_gold_dictionary_needs_gold_tags(corpus):
    with pytest.raises(PosmiError, match="no gold tags"):
        plan_run(posmi.Corpus(corpus.text), "hmm", {"dictionary": "gold"})


@pytest.mark.parametrize("method", METHODS)
def test_a_trigram_model_with_500_clusters_is_refused_with_its_estimate(method):
    corpus = posmi.corpus_from_sentences([[f"w{n}", "a", "b"] for n in range(600)])
    with pytest.raises(PosmiError, match=r"about [\d,.]+ GB of memory, and [\d,]+ s for each"):
        plan_run(corpus, method, {"order": "trigram", "clusters": 500})


def test_training_that_would_take_days_is_refused():
    corpus = posmi.corpus_from_sentences([[f"w{n % 300}", "a", "b"] for n in range(30_000)])
    with pytest.raises(PosmiError, match=r"about [\d,]+ hours"):
        plan_run(corpus, "hmm", {"order": "trigram", "clusters": 200})
