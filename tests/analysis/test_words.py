import numpy as np
import pandas as pd
import pytest

from posmi_core.analysis.concordance import concordance, spread
from posmi_core.analysis.words import commonest_words, search_words, tag_table, word_table
from tests.helpers import read

CORPUS = read("we/P can/V can/V a/D can/N\nwe/P go/_\n")


def test_a_word_gets_its_commonest_cluster_and_tag():
    table = word_table(CORPUS, np.array([0, 1, 2, 3, 2, 0, 1]))
    expected = [["can", 3, 2, "V"], ["we", 2, 0, "P"], ["a", 1, 3, "D"], ["go", 1, 1, ""]]
    assert table.to_numpy().tolist() == expected


def test_clusters_and_tags_list_their_commonest_words():
    labels = np.array([0, 0, 2, 2, 2, 0, 2])
    assert commonest_words(CORPUS.text, labels, 3, each=2) == [["we", "can"], [], ["can", "a"]]
    assert tag_table(CORPUS.text, CORPUS.gold)["examples"].tolist() == ["we", "can", "a", "can"]


def test_a_concordance_stays_inside_the_sentence():
    assert concordance(CORPUS, np.array([2, 4, 5]), width=1).to_numpy().tolist() == [
        [1, "… can", "can", "a …", "V"],
        [1, "… a", "can", "", "N"],
        [2, "", "we", "go", "P"],
    ]
    assert spread(np.arange(101), 3).tolist() == [0, 50, 100]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SING", [0, 4]),
        ("-ing", [0, 1, 4]),
        ("un-", [2]),
        ("ng", [0, 1, 2, 4]),
        (".*", []),
        ("-", [3]),
    ],
)
def test_search(query, expected):
    assert search_words(pd.Series(["sing", "singing", "unsung", "-", "Sing"]), query) == expected
