"""Training the weights."""

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.rebuilding import assessment, pipeline
from posmi_core.methods.universal.rebuilding.examples import StoredGraph
from posmi_core.methods.universal.rebuilding.recipe import Recipe
from posmi_core.methods.universal.rebuilding.reversals import reverse_letters, reverse_words
from posmi_core.methods.universal.rebuilding.treebanks import read_treebanks, universal_tags
from posmi_core.methods.universal.rebuilding.variants import VARIANTS, changed
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv


@pytest.fixture
def folder(tmp_path):
    for number, name in enumerate(("aa", "bb", "cc")):
        (tmp_path / f"{name}.tsv").write_text(as_tsv(posmi.demo_corpus(3 + number)))
    return tmp_path


@pytest.mark.parametrize(
    "table",
    [
        "file\tgroup\naa.tsv\tNorth\nbb.tsv\tNorth\n",
        "\ufeffGroup\tlicence\tFile\r\n\r\nNorth \tPD\taa.tsv\r\nNorth\tPD\tbb.tsv\r\n\t\t\r\n",
    ],
)
def test_groups_come_from_the_table_of_sources(folder, table):
    (folder / "SOURCES.tsv").write_text(table, "utf-8", newline="")
    found = [(treebank.name, treebank.group) for treebank in read_treebanks(folder)]
    assert found == [("aa", "North"), ("bb", "North"), ("cc", "cc")]
    with pytest.raises(PosmiError, match="two groups at least"):
        read_treebanks(folder, ["north"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("dd.tsv", "the\tDT\ndog\tNN\n\n", "not a universal one"),
        ("dd.txt", "The dog barks.", "has no tags"),
        ("SOURCES.tsv", "name\tfamily\n", "columns file and group"),
    ],
)
def test_a_file_that_does_not_belong_is_named(folder, name, content, cause):
    (folder / name).write_text(content)
    with pytest.raises(PosmiError, match=f"{name}.*{cause}"):
        read_treebanks(folder)


def test_no_language_is_measured_by_a_network_that_learned_from_its_group(monkeypatch):
    groups = dict(zip("abcdefg", "XXXYYZW", strict=True))
    graphs = [StoredGraph(name, group, "whole", None) for name, group in groups.items()]
    asked = {}

    def assess(networks, graph):
        asked[graph.treebank] = networks
        return assessment.Assessment(graph, np.eye(17, dtype=int), 100 / assessment.TEMPERATURES)

    monkeypatch.setattr(pipeline, "learn", lambda given, *_: {one.group for one in given})
    monkeypatch.setattr(assessment, "assess", assess)
    recipe = Recipe.parse({"folds": 3, "repeats": 2})
    weights, _ = pipeline.Rebuilding(1, lambda *_: None).weights(graphs, recipe)
    assert weights.card.unseen == [["X"], ["Y"], ["W", "Z"]] * 2
    for name, group in groups.items():
        assert [group in seen for seen in asked[name]] == [False, False]


def test_calibration_and_precision_by_hand():
    def assessed(*cells):
        confusion = np.zeros((17, 17), int)
        confusion[:2, :2] = cells
        return assessment.Assessment(StoredGraph("", "", "whole", None), confusion, confidence)

    confidence = 90 - 5 * assessment.TEMPERATURES
    assessments = [assessed([6, 2], [0, 2]), assessed([200, 0], [400, 400])]
    assert assessment.calibrate(assessments) == pytest.approx(4)
    trust = assessment.trust_in(assessments)
    assert (trust.lowest, trust.mean, trust.highest) == pytest.approx((60, 70, 80))
    assert trust.precision[:3] == [pytest.approx(80), pytest.approx(60), None]


def test_a_reversal_keeps_each_words_tag_and_the_last_mark_in_its_place():
    corpus = posmi.corpus_from_sentences(
        [["Anna", "sleeps", "."], ["oh", "well"]], [["PROPN", "VERB", "PUNCT"], ["INTJ", "ADV"]]
    )
    text, tags = reverse_letters(*reverse_words(corpus.text, universal_tags(corpus)))
    assert text.spell(0, 5) == ["speels", "Anna", ".", "llew", "ho"]
    assert [UPOS[tag] for tag in tags] == ["VERB", "PROPN", "PUNCT", "ADV", "INTJ"]


def test_variants_drop_capitals_and_marks_or_turn_words_into_affixes(corpus):
    bare, fused = (changed(corpus, VARIANTS[name]) for name in ("bare", "fused"))
    assert all(word == word.lower() for word in bare.text.words)
    assert set(corpus.gold.names) - set(bare.gold.names) == {"PUNCT"}

    def letters(one):
        return sorted("".join(one.text.spell(0, len(one.text))).lower())

    assert len(fused.text) < len(corpus.text) and letters(fused) == letters(corpus)
