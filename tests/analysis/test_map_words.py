"""Rare words' places on the map, and the words that two runs dispute."""

import numpy as np

from posmi_core.analysis.disputes import disputed_words
from posmi_core.analysis.projection import place_beside
from posmi_core.corpus.vectors import unit_rows

RNG = np.random.default_rng(0)
GROUPS = np.arange(300) % 6
UNITS = unit_rows(2 * RNG.normal(size=(6, 12))[GROUPS] + RNG.normal(size=(300, 12)))


def test_an_extra_word_lies_by_its_nearest_word():
    grid = np.float32([(x, y) for x in range(20) for y in range(15)])
    nearest = RNG.permutation(300)[:50]
    places = place_beside(grid, UNITS, unit_rows(UNITS[nearest] + 0.01))
    assert 0 < np.abs(places - grid[nearest]).min() <= np.abs(places - grid[nearest]).max() < 1


def test_numbers_and_splits_are_no_dispute_but_a_stray_word_is():
    ours, counts = np.array([0, 0, 0, 0, 1, 1, 1]), np.array([9, 9, 9, 1, 9, 9, 2])
    assert disputed_words(ours, 1 - ours, counts).tolist() == []
    theirs = np.array([5, 5, 3, 2, 2, 2, 5])
    assert disputed_words(ours, theirs, counts).tolist() == [3, 6]
    assert disputed_words(theirs, ours, counts).tolist() == [3, 6]
