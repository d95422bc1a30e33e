"""Slips in tags, answers, morphemes and glosses."""

from dataclasses import replace

import numpy as np
from scipy.optimize import approx_fprime

import posmi_core as posmi
from posmi_core.analysis.inconsistencies import listing, slips
from posmi_core.analysis.inconsistencies.variants import doubtful_analyses
from posmi_core.corpus.text import Gold
from tests.glossed import TALES, glossed_corpus


def test_the_gradient_is_that_of_finite_differences():
    random = np.random.default_rng(0)
    data = random.normal(size=(30, 4, 5)), random.integers(3, size=30), random.random((30, 4))
    weights = random.normal(size=15)
    expected = approx_fprime(weights, lambda at: slips.penalised_loss(at, *data)[0])
    np.testing.assert_allclose(slips.penalised_loss(weights, *data)[1], expected, atol=1e-4)


def test_slips_come_first_with_the_right_tag_and_like_tokens(corpus, monkeypatch):
    monkeypatch.setattr(slips, "BLOCK", 400)
    gold, text, done = corpus.gold, corpus.text, []
    random, tags = np.random.default_rng(0), gold.tags.copy()
    changed = random.choice(np.flatnonzero(text.counts[text.tokens] > 3), 10, replace=False)
    tags[changed] = (tags[changed] + 1) % len(gold.names)
    tags[np.setdiff1d(np.arange(0, len(tags), 9), changed)] = -1
    slipped = replace(corpus, gold=Gold(gold.names, tags))
    found = listing.doubtful_tags(slipped, slipped.gold, 10, done.append)
    assert {one.positions[0] for one in found} == set(changed)
    assert done == sorted(done) and done[-1] == 1
    for one in found:
        (position,), like = one.positions, one.like_positions[0]
        assert one.suggested == gold.names[gold.tags[position]] == gold.names[tags[like]]
        assert text.spell(like, like + 1)[0].lower() == text.words[text.tokens[position]].lower()


def test_a_consistent_annotation_has_few_and_one_tag_has_none(corpus):
    gold = corpus.gold
    assert not [one for one in listing.doubtful_tags(corpus, gold, 9) if one.score > 0.9]
    single = posmi.corpus_from_sentences([["a", "b"]], [["X", "X"]])
    assert listing.doubtful_tags(single, single.gold, 5) == []


def test_a_form_that_is_cut_or_glossed_in_two_ways_is_listed_before_homonyms():
    homonym = ("kori kori Kori", "dog hill Dog", "n n n", "")
    corpus = glossed_corpus(*TALES, homonym)
    table = listing.inconsistency_table(corpus, listing.ranked(doubtful_analyses(corpus)))
    shown = ["sentence", "token", "layer", "found", "suggested", "count", "suggested_count"]
    assert table[shown].to_numpy().tolist() == [
        [3, 1, "morphemes", "korina", "kori=na", 1, 3],
        [7, 2, "gloss", "PAST-sleep", "PST-sleep", 1, 2],
        [8, 2, "gloss", "hill", "dog", 1, 3],
    ]
    assert table["reference"][0] == "tale.3"
    assert table["evidence"][0].startswith("[korina] talomu (tale.1); ")
