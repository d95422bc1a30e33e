import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

import posmi_core as posmi
from posmi_core.methods.consensus import refinement
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.settings import ConsensusSettings


def test_words_move_towards_the_others_on_their_stems_as_a_loop_over_pairs_has_it():
    rng = np.random.default_rng(0)
    stems, openness = (rng.random((30, 12)) < 0.1).astype("f4"), rng.random(30).astype("f4")
    expected = vectors = normalize(rng.normal(size=(30, 4))).astype("f4")
    for _ in range(refinement.STEM_PASSES):
        before, expected = expected, np.zeros_like(vectors)
        for i in range(30):
            weights = np.array([(i != j) * (stems[i] @ stems[j]) * openness[j] for j in range(30)])
            weights *= 2 * openness[i] / (weights.sum() + refinement.STEM_SMOOTHING)
            expected[i] = (vectors[i] + weights @ before) / (1 + weights.sum())
    found = refinement.towards_relatives(vectors, csr_array(stems), openness, 2)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    alone = stems.sum(1) == 0
    assert alone.any() and np.array_equal(found[alone], vectors[alone])


def test_likenesses_are_those_of_a_walk_through_the_sentences(corpus, monkeypatch):
    monkeypatch.setattr(refinement, "TOKENS_AT_ONCE", 100)
    problem = Problem(corpus.text, ConsensusSettings.parse({"clusters": 5}))
    words = [problem.forms.words[form] for form in problem.split.learned]
    vectors = normalize(np.random.default_rng(0).normal(size=(len(words), 4))).astype("f4")
    of, sums = dict(zip(words, vectors, strict=True)), {word: np.zeros(3) for word in words}
    for span in problem.forms.spans():
        sentence = problem.forms.spell(*span)
        row = [of.get(word, np.zeros(4)) for word in [None, *sentence, None]]
        for word, left, own, right in zip(sentence, row, row[1:], row[2:], strict=False):
            if word in sums:
                sums[word] += [left @ right, left @ own, right @ own]
    totals, counts = np.array(list(sums.values())), problem.counts[:, None]
    expected = (totals - counts * totals.sum(0) / counts.sum()) / (counts + 30)
    np.testing.assert_allclose(
        refinement.neighbour_similarities(vectors, problem), expected, atol=1e-4
    )


def test_stems_join_the_words_whose_endings_alternate():
    words = [stem + end for stem in ("walk", "jump", "kick") for end in ("s", "ed")] + ["table"]
    text = posmi.corpus_from_sentences([words]).text
    stems = Problem(text, ConsensusSettings.parse({"clusters": 2})).stems
    for i, j in np.ndindex(7, 7):
        related = text.words[i][:4] == text.words[j][:4] != "tabl"
        assert ((stems @ stems.T)[i, j] > 0) == related
