"""A guess in the user's dictionary is the best guess, and in the dictionary's own classes."""

from collections import Counter, defaultdict

import pandas as pd
import pytest

import posmi_core as posmi
from tests.helpers import QUICK, reloaded

NOUNS = ["dog", "house", "river", "stone", "woman", "tree", "canoe", "village"]
VERBS = ["to go", "to eat", "to see", "to run", "to speak", "to carry", "to sleep"]


@pytest.fixture(scope="module")
def corpus():
    return posmi.demo_corpus(600)


@pytest.fixture(scope="module")
def model(corpus):
    return posmi.fit(corpus, progress=False, **QUICK)


@pytest.fixture(scope="module")
def words(corpus):
    """By gold tag, the words that have no other, commonest first."""
    tags, by_tag = defaultdict(Counter), defaultdict(list)
    for sentence in corpus.sentences():
        for word, tag in zip(*sentence, strict=True):
            tags[word][tag] += 1
    for word in corpus.text.words:
        if word.islower() and len(tags[word]) == 1:
            by_tag[next(iter(tags[word]))].append(word)
    return by_tag


@pytest.fixture
def classed(words):
    rows = [(word, "n", NOUNS[at % len(NOUNS)]) for at, word in enumerate(words["NOUN"][:30])]
    return rows + [
        (word, "v", VERBS[at % len(VERBS)]) for at, word in enumerate(words["VERB"][:30])
    ]


def guesses(model, classed, *blank):
    """The classes and probabilities for some words, each with its gloss."""
    rows = [*classed, *((word, "", gloss) for word, gloss in blank)]
    table = posmi.fill(model, pd.DataFrame(rows, columns=["Headword", "POS", "Gloss"]))
    table = table[len(classed) :]
    return table["posmi_tag"].fillna("").tolist(), table["posmi_probability"].tolist()


@pytest.mark.parametrize("has_corpus", [True, False])
def test_a_gloss_gives_a_class_to_a_word_that_no_text_has(model, classed, has_corpus):
    source = model if has_corpus else reloaded(model)
    assert guesses(source, classed, ("qqq", "to swim"), ("qqx", "mountain"))[0] == ["v", "n"]
    assert guesses(source, classed, ("qqq", "mountain"), ("qqx", "to swim"))[0] == ["n", "v"]


def test_a_blank_homograph_does_not_just_copy_its_sibling(model, classed, words):
    noun = words["NOUN"][0]
    (tag,), (probability,) = guesses(model, classed, (noun, "to swim"))
    assert tag == "v" and probability > 0.3
    alone, beside = (guesses(model, rows, (noun, ""))[1][0] for rows in (classed[1:], classed))
    assert beside < alone


@pytest.mark.slow
def test_homographs_are_judged_by_the_tokens_that_have_their_gloss(model, corpus, classed, words):
    """Two words are given one spelling, and glosses that say nothing of their class."""
    glosses = {words["NOUN"][0]: "zzz", words["VERB"][0]: "yyy"}
    sentences = [sentence for sentence, _ in corpus.sentences()]
    merged = posmi.corpus_from_sentences(
        [["kuo" if word in glosses else word for word in sentence] for sentence in sentences],
        glosses=[[glosses.get(word, "") for word in sentence] for sentence in sentences],
    )
    others = [(word, name, "") for word, name, _ in classed if word not in glosses]
    trained = posmi.fit(merged, progress=False, **QUICK)
    assert guesses(trained, others, ("kuo", "zzz"), ("kuo", "yyy"))[0] == ["n", "v"]


def test_a_label_that_the_dictionary_lacks_is_never_written(model, classed, words):
    named = reloaded(model, corpus=model.corpus)
    posmi.edit(named, name={at: f"TAG{at}" for at in range(len(model.cluster_names))})
    blank = [(word, "") for word in (words["NOUN"][30], words["DET"][0], words["ADP"][0])]
    assert guesses(named, classed, *blank)[0] == ["n", "", ""]
    table = pd.DataFrame(classed, columns=["Headword", "POS", "Gloss"])
    rows = posmi.missing(named, table, 30)
    assert set(rows["class"]) <= {"n", "v"} and len(rows) == 30
    assert rows.set_index("word").loc[words["DET"][0], "probability"] < 0.3


def test_a_label_named_as_a_class_is_guessed_though_few_entries_have_it(model, classed, words):
    named, second = reloaded(model, corpus=model.corpus), words["ADP"][1]
    cluster = posmi.tokens(model).query("word == @second")["label"].mode()[0]
    posmi.edit(named, name={int(cluster): "PREP"})
    assert guesses(model, [*classed, ("qqq", "prep", "")], (second, ""))[0] != ["prep"]
    assert guesses(named, [*classed, ("qqq", "prep", "")], (second, ""))[0] == ["prep"]


def test_without_classes_a_gloss_chooses_among_universal_tags(model, words):
    named, table = reloaded(model, corpus=model.corpus), posmi.tokens(model)
    posmi.edit(named, name={int(at): x.mode()[0] for at, x in table.groupby("label")["gold"]})
    blank = ("qqq", "to swim"), ("qqq", "mountain"), (words["DET"][0], "")
    assert guesses(named, [], *blank)[0] == ["VERB", "NOUN", "DET"]


def test_a_word_made_of_entries_is_not_missing():
    corpus = posmi.corpus_from_sentences(
        [["yem", "vyan", "kulite"], ["Yem", "sa"]] * 3,
        morphemes=[["ye=m", "vyan", "kuli=te"], ["", "sa"]] * 3,
    )
    model = posmi.fit(corpus, "brown", clusters=2, progress=False)
    table = pd.DataFrame({"Headword": ["ye", "=m", "kuli", "sa"]})
    rows = posmi.missing(model, table)
    assert sorted(rows["word"]) == ["kulite", "vyan"] and all(rows["class"])
