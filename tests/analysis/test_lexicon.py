import numpy as np

import posmi_core as posmi
from posmi_core.analysis.lexicon import Lexicon
from posmi_core.corpus.vectors import unit_rows

NOUNS, VERBS = "cat dog hen fox owl elk".split(), "rehoping resinging rerunning reeating".split()
CORPUS = posmi.corpus_from_sentences(
    [["the", noun, "is", verb] for noun in NOUNS for verb in VERBS]
)
TEXT = CORPUS.text


def lexicon_of(clusters, vectors):
    return Lexicon(
        CORPUS,
        clusters[TEXT.tokens],
        tuple("0123"),
        np.eye(4)[clusters],
        unit_rows(vectors),
        None,
        set(),
    )


def true_lexicon():
    clusters = np.array(
        [2 if w in NOUNS else 3 if w in VERBS else int(w == "is") for w in TEXT.words]
    )
    vectors = np.eye(4)[clusters] + 0.5 * np.eye(4)[clusters ^ 1]
    vectors[TEXT.index["elk"], 0] += 0.4
    return lexicon_of(clusters, vectors)


def test_a_card_says_what_tells_a_cluster_apart():
    lexicon = true_lexicon()
    verbs, nouns = lexicon.card(3), lexicon.card(2)
    assert (verbs.tokens, verbs.types, verbs.share) == (24, 4, 0.25)
    assert len(verbs.suffixes) == len(verbs.prefixes) == 1
    assert "ing".endswith(verbs.suffixes[0][1:]) and "re".startswith(verbs.prefixes[0][:-1])
    assert (nouns.before, nouns.after, nouns.suffixes, nouns.typical[-1]) == (
        ["the"],
        ["is"],
        [],
        "elk",
    )
    assert all(left == "the" and word in NOUNS for left, word, _ in nouns.examples)


def test_the_runner_up_of_a_certain_word_is_the_next_nearest_cluster():
    table = true_lexicon().table
    assert table["runner_up"].tolist() == [str(cluster ^ 1) for cluster in table["cluster"]]
    assert true_lexicon().halves(2) == ["elk"] and true_lexicon().halves(3) == []
