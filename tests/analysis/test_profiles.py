"""Profiles of labels, against plain loops and scipy."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import posmi_core as posmi
from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.analysis.profiles.corpus_profiles import Profiles
from posmi_core.analysis.profiles.features import Feature
from posmi_core.analysis.profiles.keyness import log_likelihood_ratio
from posmi_core.analysis.profiles.separation import separation
from posmi_core.corpus.dictionaries import read_entries
from posmi_core.corpus.files import Upload
from posmi_core.corpus.morphology import grammatical_labels, word_structures
from posmi_core.corpus.text import Gold
from tests.glossed import TALES, glossed_corpus


def of_gold(corpus):
    return Profiles(LabelledCorpus.of_gold(corpus))


def from_pairs(sentences):
    """From sentences such as `the/D dog/N`."""
    pairs = [[token.split("/") for token in sentence.split()] for sentence in sentences]
    words, tags = ([[pair[side] for pair in one] for one in pairs] for side in (0, 1))
    return posmi.corpus_from_sentences(words, tags)


def plain_features(corpus):
    """For each token with a tag: its position, tag, word and set of features."""
    totals = Counter(word.lower() for words, _ in corpus.sentences() for word in words)
    position = -1
    for words, tags in corpus.sentences():
        for at, (word, tag) in enumerate(zip(words, tags, strict=True)):
            position, lower, found = position + 1, word.lower(), set()
            found |= {("ending", "-" + lower[-n:]) for n in (1, 2, 3, 4) if n + 2 <= len(lower)}
            found |= {("beginning", lower[:n] + "-") for n in (1, 2, 3) if n + 2 <= len(lower)}
            for side, other in (("before", at - 1), ("after", at + 1)):
                if 0 <= other < len(words):
                    found |= {(f"label {side}", tags[other])}
                    found |= {(f"word {side}", words[other].lower())}
            padded = ["[start]", *tags, "[end]"]
            facts = {
                ("frame", f"{padded[at]} _ {padded[at + 2]}"): True,
                ("place", "first"): not any(map(str.isalnum, "".join(words[:at]))),
                ("place", "last"): not any(map(str.isalnum, "".join(words[at + 1 :]))),
                ("openness", "a word that occurs once"): totals[lower] == 1,
                ("shape", "begins with a capital"): word[0].isupper(),
                ("shape", "has a digit"): any(map(str.isdigit, word)),
                ("shape", "punctuation or a symbol"): not any(map(str.isalnum, word)),
            }
            if tag:
                yield position, tag, lower, found | {fact for fact, so in facts.items() if so}


@pytest.mark.slow
def test_every_count_is_that_of_a_plain_loop(corpus):
    tags = np.where(np.random.default_rng(0).random(len(corpus.text)) < 0.1, -1, corpus.gold.tags)
    corpus = replace(corpus, gold=Gold(corpus.gold.names, tags))
    profiles, tokens, kinds = of_gold(corpus), list(plain_features(corpus)), set()
    names = corpus.gold.names
    tables = [(label, None, profiles.keyness.distinctive(label)) for label in range(len(names))]
    tables += [(0, 1, profiles.keyness.differences(0, 1))]
    tables += [(0, other, profiles.keyness.shared(0, other)) for other in range(1, len(names))]
    for label, other, table in tables:
        inside = [token for token in tokens if token[1] == names[label]]
        outside = [t for t in tokens if (t[1] == names[other] if other else t[1] != names[label])]
        for row in table.to_dict("records"):
            feature = Feature(row["kind"], row["feature"])
            having = [token for token in inside if feature in token[3]]
            others = sum(feature in token[3] for token in outside)
            assert (row["count"], row["other_count"]) == (len(having), others)
            assert row["share"] == pytest.approx(100 * len(having) / len(inside))
            assert row["other_share"] == pytest.approx(100 * others / len(outside))
            assert row["words"] == len({token[2] for token in having})
            assert profiles.features.positions(label, feature).tolist() == [t[0] for t in having]
            assert other or row["share"] > row["other_share"]
            kinds.add(feature.kind)
    assert kinds >= {"ending", "shape", "label before", "word after", "frame", "place", "openness"}


def test_the_score_is_the_g_squared_of_scipy():
    for hits, total, other_hits, other in ((5, 20, 3, 90), (7, 9, 0, 50), (1, 30, 20, 20)):
        table = [[hits, total - hits], [other_hits, other - other_hits]]
        expected = chi2_contingency(table, False, "log-likelihood").statistic
        score = log_likelihood_ratio(np.array([hits]), total, np.array([other_hits]), other)[0]
        assert score == pytest.approx(expected if hits / total > other_hits / other else -expected)


def test_one_frequent_word_does_not_pass_for_a_habit():
    sentences = ["of/P course/N"] * 300 + [f"the/D noun{n}/N" for n in range(40)]
    sentences += [f"we/R verb{n}/V" for n in range(60)]
    profiles = of_gold(from_pairs(sentences))
    table = profiles.keyness.distinctive(profiles.labelled.find("N"))
    before = table[table["kind"] == "word before"]
    assert before[["feature", "count", "words"]].to_numpy().tolist() == [
        ["the", 40, 40],
        ["of", 300, 1],
    ]
    assert "-rse" not in set(table["feature"])


def test_the_files_morphemes_and_glosses_take_the_place_of_letters():
    profiles = of_gold(glossed_corpus(*TALES))
    table = profiles.keyness.distinctive(profiles.labelled.find("v"))
    counts = table.set_index(["kind", "feature"])["count"]
    assert counts["prefix", "ta-"] == 6 and counts["gloss", "PST"] == 5
    assert counts["gloss before", "DEF"] == 7 and "beginning" not in set(table["kind"])


@pytest.mark.parametrize(
    ("gloss", "labels"),
    [
        ("2SG-become.PST", ["2SG", "PST"]),
        ("$3d=$neg.real", ["$3d", "$neg", "$real"]),
        ("head.of-$2sg.poss", ["$2sg", "$poss"]),
        ("3sg.go\\PFV", ["3sg", "PFV"]),
        ("I-see-John", []),
    ],
)
def test_grammatical_labels(gloss, labels):
    assert grammatical_labels(gloss) == labels


def test_without_glosses_the_stem_is_the_morpheme_that_recurs_least():
    layers = replace(
        glossed_corpus(*TALES, ("taka-o taka-u", "a b", "v v", "")).layers, glosses=None
    )
    structures = dict(zip(layers.morphemes.values, word_structures(layers), strict=True))
    assert structures["taka-o"] == (("taka-",), "o", ())
    assert structures["kori=na"] == ((), "kori", ("=na",))


def test_a_dictionary_labels_words_and_stems_but_not_homographs():
    listed = "word\tpos\nkori\tn\nlomu\tv\nmesa\tn\nmesa\tv\n"
    dictionary = read_entries(Upload("words.tsv", listed.encode()))
    labelled = LabelledCorpus.of_dictionary(glossed_corpus(*TALES[:2]), dictionary)
    assert [[*labelled.names, ""][label] for label in labelled.labels] == ["n", "v", "", "", "n"]


def test_a_gloss_chooses_between_homographs():
    listed = "word\tpos\tgloss\nmesa\tn\tchild\nmesa\tv\tplay\n"
    corpus = glossed_corpus(("mesa=na ta-mesa mesa", "child=DEF PST-play other", "x x x", ""))
    labelled = LabelledCorpus.of_dictionary(corpus, read_entries(Upload("a.tsv", listed.encode())))
    assert [[*labelled.names, ""][label] for label in labelled.labels] == ["n", "v", ""]


def test_clusters_of_one_name_are_one_label_unless_asked_for_by_number():
    corpus, clusters, names = from_pairs(["a/A b/B c/C"]), np.arange(3), ["N", "1", "N"]
    joined = LabelledCorpus.of_clusters(corpus, clusters, names)
    assert joined.counts[joined.find("n")] == 2
    apart = LabelledCorpus.of_clusters(corpus, clusters, names, apart={"2"})
    assert apart.counts[apart.find("2")] == 1 and apart.names[2] == "2 N"
    with pytest.raises(posmi.PosmiError, match=r"labels are N, 1\. It is a gold tag"):
        joined.find("B")


def test_a_word_that_is_used_like_another_class_is_marginal(corpus):
    words, tags = zip(*corpus.sentences(), strict=True)
    verbs = Counter(
        w for ws, ts in corpus.sentences() for w, t in zip(ws, ts, strict=True) if t == "VERB"
    )
    verb = verbs.most_common(1)[0][0]
    wrong = [
        ["NOUN" if word == verb else tag for word, tag in zip(*pair, strict=True)]
        for pair in zip(words, tags, strict=True)
    ]
    profiles = of_gold(posmi.corpus_from_sentences(words, wrong))
    members = profiles.habits.members(profiles.labelled.find("NOUN"))
    assert members.iloc[-1][["word", "resembles"]].tolist() == [verb, "VERB"]
    assert members["fit"].iloc[0] > 0 > members["fit"].iloc[-1]


def split_nouns(corpus, seed):
    """The corpus with a random half of its nouns under a tag of their own."""
    gold, text = corpus.gold, corpus.text
    random, halves = np.random.default_rng(seed), defaultdict(lambda: random.random() < 0.5)
    moved = np.array([halves[word.lower()] for word in text.words])[text.tokens]
    tags = np.where(moved & (gold.tags == gold.names.index("NOUN")), len(gold.names), gold.tags)
    return of_gold(replace(corpus, gold=Gold((*gold.names, "NOUN2"), tags)))


def test_two_halves_of_one_class_are_joined_first_in_the_tree(corpus):
    profiles = split_nouns(corpus, 0)
    labels, linkage = profiles.habits.tree()
    assert {profiles.labelled.names[labels[int(at)]] for at in linkage[0, :2]} == {"NOUN", "NOUN2"}


@pytest.mark.slow
def test_the_text_tells_real_classes_apart_and_not_random_ones(corpus):
    def figure(profiles, *names):
        return separation(profiles.features, *map(profiles.labelled.find, names))

    real = figure(of_gold(corpus), "NOUN", "VERB")
    assert 80 < real.low <= real.accuracy <= real.high and "is better than chance" in str(real)
    random = [figure(split_nouns(corpus, seed), "NOUN", "NOUN2") for seed in range(12)]
    assert sum(one.low > 50 for one in random) <= 1
    assert np.mean([one.accuracy for one in random]) == pytest.approx(50, abs=7)


def test_no_figure_is_given_for_a_models_labels_or_for_a_handful_of_words(corpus):
    clusters = Profiles(LabelledCorpus.of_clusters(corpus, corpus.gold.tags, corpus.gold.names))
    with pytest.raises(posmi.PosmiError, match="from these same features"):
        separation(clusters.features, 0, 1)
    with pytest.raises(posmi.PosmiError, match="too few words"):
        separation(of_gold(glossed_corpus(*TALES)).features, 0, 1)
