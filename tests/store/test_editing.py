import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.analysis.tokens import token_table
from posmi_core.corpus.text import Corpus, Gold
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from posmi_core.support.errors import PosmiError
from tests.helpers import ENDLESS, QUICK, small, until


@pytest.fixture
def run(copy_of):
    return copy_of("consensus", **QUICK)


def label_of(run, word):
    return posmi.tag(run, [[word]])[0][0][1]


def cluster_of(run, word):
    return int(posmi.lexicon(run).set_index("word")["cluster"][word])


def test_edits_lie_over_an_unchanged_run_and_are_undone_in_turn(run, corpus):
    def stored():
        return {path.name: path.read_bytes() for path in run.folder.iterdir()}

    files, history, the = stored(), [], cluster_of(run, "the")
    other = (the + 1) % 5
    for change in (
        {"name": {the: "DET"}},
        {"merge": [[other, "DET"]]},
        {"split": ["DET"]},
        {"add": ["ODD"], "pin": {"the": "ODD", "zorble": "DET"}},
    ):
        history.append(posmi.tag(run, corpus))
        posmi.edit(run, **change)
        assert posmi.tag(run, corpus) != history[-1] and run.title == run.name + " (edited)"
        assert run.scores == posmi.evaluate(run).known()
        np.testing.assert_array_equal(run.tagger().labels(corpus.text), run.labels())
    assert (label_of(run, "the"), label_of(run, "zorble")) == ("ODD", "DET")
    assert files.items() < stored().items()
    while history:
        posmi.undo(run)
        assert posmi.tag(run, corpus) == history.pop()
    assert stored() == files and run.title == run.name


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": {99: "X"}}, "no cluster “99”. The clusters are 0 A, 1 A, 2, "),
        ({"name": {5: "fine"}, "split": ["NOUN"]}, "no cluster “NOUN”"),
        ({"pin": {"the": -1}}, "no cluster “-1”"),
        ({"pin": {"the": 4}}, "Cluster 4 has been merged into 3"),
        ({"pin": {" ": 1}}, "Give the word"),
        ({"name": {"A": "B"}}, "0, 1 are all called “A”"),
        ({"name": {0: "7"}}, "pass for a number"),
        ({"name": {0: "x" * 41}}, "1 to 40"),
        ({"merge": [[2, "2"]]}, "two different clusters"),
        ({"merge": [2, 3]}, "a list of groups"),
        ({"add": ["E"], "split": ["E"]}, "too few different words"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(run, change, message):
    posmi.edit(run, name={0: "A", 1: "A"}, merge=[[3, 4]])
    before = run.revision
    with pytest.raises(PosmiError, match=message):
        posmi.edit(run, **change)
    assert run.revision == before


def test_a_name_that_clusters_share_sends_a_word_to_its_likeliest(run):
    words = [rows["word"].iloc[0] for _, rows in posmi.lexicon(run).groupby("cluster")][:2]
    posmi.edit(run, name={0: "N", 1: "N"}, pin=dict.fromkeys(words, "N"))
    assert [cluster_of(run, word) for word in words] == [0, 1]


@pytest.mark.slow
def test_writers_in_threads_and_processes_lose_no_edit(run):
    code = "import posmi_core as p, sys\nrun = p.load_run(sys.argv[1])\n"
    code += "for n in range(40): p.edit(run, move={f'p{n}': 1})"
    child = subprocess.Popen([sys.executable, "-c", code, run.id])
    until(lambda: run.edits.entries or child.poll() is not None)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: posmi.edit(run, move={f"t{n}": 2}), range(30)))
    assert child.wait() == 0 and len(run.edits.entries) == len(run.corrections.moves) == 70


def test_undo_takes_back_only_the_edit_that_the_user_saw(run):
    posmi.edit(run, name={0: "A"})
    seen = run.edits.entries[-1].id
    posmi.edit(run, name={1: "B"})
    with pytest.raises(PosmiError, match="edited elsewhere"):
        posmi.undo(run, seen)
    assert run.cluster_names[:2] == ("A", "B")


def test_edits_and_training_keep_out_of_each_others_way(workspace, corpus):
    run, _ = start_run(workspace, plan_run(corpus, "variational", ENDLESS))
    until(lambda: run.has_model)
    with pytest.raises(PosmiError, match="still training"):
        posmi.edit(run, name={0: "A"})
    run.stop(wait=True)
    posmi.edit(run, name={0: "A"})
    with pytest.raises(PosmiError, match="has edits"):
        posmi.resume(run)


@pytest.mark.slow
@pytest.mark.parametrize("method", posmi.METHODS)
def test_a_refit_of_any_method_keeps_numbers_names_merges_and_pins(short_corpus, method):
    run = posmi.train(short_corpus, method, clusters=6, **small(method))
    names = ("A", run.cluster_names[1], "2", *run.cluster_names[3:], "NEW")
    posmi.edit(run, name={0: "A"}, add=["NEW"], merge=[[1, 2]], pin={"the": "NEW", "zorble": "A"})
    again = posmi.refit(new := posmi.refit(run))
    for refitted in (new, again):
        assert refitted.state == "finished" and refitted.marks == run.marks
        assert refitted.cluster_names == names and 2 not in refitted.labels()
        assert (label_of(refitted, "the"), label_of(refitted, "zorble")) == ("NEW", "A")
        assert (
            refitted.labels(edited=False)[
                short_corpus.text.tokens == short_corpus.text.index["the"]
            ].min()
            == len(names) - 1
        )
        assert refitted.scores == posmi.evaluate(refitted).known()
    assert (new.record.parent, again.name) == (run.id, new.name + " (2)")


@pytest.mark.slow
@pytest.mark.parametrize("way", ["pin", "move"])
def test_similar_words_follow_a_pin_at_once_and_a_move_in_a_refit(way):
    model = posmi.fit(posmi.demo_corpus(600), **QUICK)
    words = posmi.lexicon(model)
    adjectives = words["word"][words["gold_tag"] == "ADJ"].tolist()
    posmi.edit(model, **{way: dict.fromkeys(adjectives[:5], "ADJ")})
    if way == "move":
        assert (posmi.lexicon(model)["name"] == "ADJ").sum() <= 10  # with their capitals
        model = posmi.refit(model)
    after = posmi.lexicon(model)
    assert np.mean(after["name"][after["word"].isin(adjectives[5:])] == "ADJ") > 0.6
    rest = words["gold_tag"] != "ADJ"
    assert (
        np.average((after["cluster"] == words["cluster"])[rest], weights=words["count"][rest])
        > 0.95
    )


@pytest.mark.slow
def test_gold_tags_steer_neither_the_queue_nor_a_refit(corpus):
    shuffled = Gold(corpus.gold.names, np.random.default_rng(0).permutation(corpus.gold.tags))
    outcomes = []
    for gold in (corpus.gold, shuffled, None):
        run = posmi.train(Corpus(corpus.text, gold), clusters=6, **QUICK)
        first = posmi.review_queue(run, 3)["word"].tolist()
        posmi.edit(run, pin=dict.fromkeys(first, 1))
        following = posmi.review_queue(run)["word"].tolist()
        assert len(following) == 20 and set(following).isdisjoint(first)
        outcomes.append((first, following, posmi.refit(run).labels().tolist()))
    assert outcomes[0] == outcomes[1] == outcomes[2]


def test_tagged_tokens_obey_edits_and_mark_what_is_unseen(run):
    posmi.edit(run, name={2: "N"}, pin={"zorble": "N"})
    corpus = posmi.corpus_from_sentences([["the", "zorble"], ["blick"]])
    table = token_table(run.model(), corpus).drop(columns=["token", "gold"])
    assert table.iloc[1].tolist() == [1, "zorble", 2, "N", 1, True]
    assert table["unseen"].tolist() == [False, True, True] and 0 < table["probability"][2] < 1
