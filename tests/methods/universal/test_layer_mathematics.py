"""Alignment, the check of a translation and the combiner, against other ways to their numbers."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.signal import convolve2d
from sklearn.neighbors import NearestNeighbors

from posmi_core.corpus.morphology import WordStructure
from posmi_core.methods.universal import alignment, matching, similar_words
from posmi_core.methods.universal.alignment import Side, align
from posmi_core.methods.universal.rebuilding import combining


def side(sentences, first_spelling):
    words = np.concatenate(sentences).astype(np.intp)
    offsets = np.cumsum([0, *map(len, sentences)])
    return Side(offsets, words + first_spelling, words > 0), words


def dense_alignment(sources, targets, size):
    """The model written out with a matrix for each sentence. Word 0 is punctuation."""
    forward, backward, source_alone, target_alone = *np.ones((2, size, size)), *np.ones((2, size))
    nearby = np.outer([0.5, 1, 0, 1, 0.5], [0.5, 1, 1, 1, 0.5])
    links = [np.zeros((len(s), len(t))) for s, t in zip(sources, targets, strict=True)]
    for number in range(alignment.ROUNDS):
        soft, counts, tokens = number < alignment.SOFT_ROUNDS, np.zeros((size, size)), []
        for at, (s, t) in enumerate(zip(sources, targets, strict=True)):
            if not len(t):
                continue
            places = [(np.arange(len(x)) + 0.5) / len(x) for x in (s, t)]
            prior = 1 / (1 + alignment.DISTANCE_COST * abs(places[0][:, None] - places[1]))
            prior *= np.where((s[:, None] > 0) == (t > 0), 1, alignment.OTHER_KIND)
            prior *= 1 + (not soft) * alignment.NEARBY * convolve2d(links[at], nearby, "same")
            there, back = prior * forward[s][:, t], prior * backward[s][:, t]
            empty = alignment.UNALIGNED * prior.mean()
            there /= there.sum(1, keepdims=True) + empty * len(t) * source_alone[s, None]
            back /= back.sum(0) + empty * len(s) * target_alone[t]
            links[at] = np.sqrt(there * back)
            np.add.at(counts, (s[:, None], t), links[at] if soft else there * back)
            tokens.append((s, t))
        forward = counts / (counts.sum(0) + alignment.SMOOTHING)
        backward = counts / (counts.sum(1, keepdims=True) + alignment.SMOOTHING)
        seen = [np.bincount(np.concatenate(x), minlength=size) for x in zip(*tokens, strict=True)]
        left_over = [(seen[i] - counts.sum(1 - i)).clip(min=1e-3) for i in (0, 1)]
        source_alone, target_alone = (x / x.sum() for x in left_over)
    return links


@pytest.mark.slow
def test_the_aligners_kernels_give_what_dense_matrices_do():
    rng = np.random.default_rng(0)
    sources = [rng.integers(8, size=rng.integers(1, 7)) for _ in range(30)]
    targets = [rng.permutation(s)[: rng.integers(7)] for s in sources]
    (source, source_words), (target, target_words) = side(sources, 0), side(targets, 100)
    found = align(source, target, [(source_words, target_words)]).toarray()
    expected = np.zeros_like(found)
    starts = zip(source.offsets, target.offsets, dense_alignment(sources, targets, 8), strict=False)
    for top, left, links in starts:
        expected[top : top + links.shape[0], left : left + links.shape[1]] = links
    assert min(map(len, targets)) == 0 and expected.max() > 0.9
    np.testing.assert_allclose(found, expected * (expected >= alignment.WEAKEST), atol=1e-3)


def test_a_very_long_sentence_is_aligned_in_pieces():
    words = np.random.default_rng(0).integers(1, 300, size=30_000)
    (source, _), (target, _) = side([words], 0), side([words], 1_000)
    links = align(source, target, [(words, words)]).tocoo()
    assert abs(links.row - links.col).max() < alignment.LONGEST
    assert (links.diagonal() > 0.5).mean() > 0.7


@pytest.mark.parametrize("seed", range(10))
def test_the_stretches_out_of_step_are_the_best_of_all(seed):
    evidence = np.random.default_rng(seed).normal(0, 4, 8)

    def worth(out):
        changes = sum(a != b for a, b in pairwise([False, *out]))
        return evidence @ ~np.array(out) - matching.CHANGE_COST * changes

    best = max(product([False, True], repeat=8), key=worth)
    assert matching._out_of_step(evidence).tolist() == list(best)


def test_similar_words_are_scikit_learns_nearest_neighbours(monkeypatch):
    monkeypatch.setattr(similar_words, "ROWS_AT_ONCE", 30)
    vectors = np.random.default_rng(0).standard_normal((100, 5))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = NearestNeighbors(n_neighbors=9).fit(vectors).kneighbors()[1]
    np.testing.assert_array_equal(similar_words.nearest_others(vectors, 9), expected)


def test_a_word_borrows_evidence_by_its_real_suffix_where_the_file_gives_one():
    words, table, tokens = ["bolka", "tuka", "marka"], np.eye(3), np.array([4, 4, 1])
    cut = {n: WordStructure((), word[:-2], ("-ka",)) for n, word in enumerate(words[:2])}
    by_letters, by_morphemes = (
        list(similar_words.SimilarWords(words, np.eye(3), given).means(table, tokens))[-1][0]
        for given in ({}, cut | {2: WordStructure(stem="marka")})
    )
    np.testing.assert_allclose(by_letters, [0, 2 / 5, 1 / 5])
    np.testing.assert_allclose(by_morphemes, [0, (2 + 2 * 2 / 4) / 4, 0])


def test_the_combiner_finds_the_optimum_that_finite_differences_do():
    rng = np.random.default_rng(0)
    sources, conditions = rng.standard_normal((40, 3, 2)), rng.standard_normal((40, 2))
    targets = rng.dirichlet(np.ones(3), 40) * rng.random((40, 1))

    def loss(flat):
        parts = flat[:4].reshape(2, 2), flat[4:10].reshape(3, 2), flat[10:].reshape(2, 3)
        logits = np.einsum("eks,ec,cs->ek", sources, conditions, parts[0])
        logits += (sources * parts[1]).sum(2) + conditions @ parts[2]
        logs = logits - np.log(np.exp(logits).sum(1, keepdims=True))
        penalty = sum(p * (x**2).sum() for p, x in zip(combining.PENALTIES, parts, strict=True))
        return penalty - (targets * logs).sum() / targets.sum()

    found = combining.fit_combiner([combining.Examples(sources, conditions, targets)])
    expected = minimize(loss, np.zeros(16), tol=1e-9).x
    np.testing.assert_allclose(np.concatenate(found, axis=None), expected, atol=2e-3)
