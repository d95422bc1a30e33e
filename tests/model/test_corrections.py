import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import posmi_core as posmi
from posmi_core.model.corrections import Corrections
from posmi_core.model.decoding import Decoder, Vocabulary
from posmi_core.model.edits import Add, Merge, Split, TagWords

TEXT = posmi.corpus_from_sentences([list("abcdabcdaabb")]).text
STEPS = st.tuples(
    st.sampled_from("+msvp"),
    st.integers(0, 9),
    st.integers(0, 9),
    st.lists(st.sampled_from("abcz")),
)


@given(st.lists(STEPS, max_size=8), st.integers(0, 99))
def test_a_log_has_the_effect_of_its_edits_made_one_by_one_on_the_tokens(steps, seed):
    first = np.random.default_rng(seed).integers(3, size=len(TEXT))
    corrections, labels, pins = Corrections("012"), first.copy(), set()
    for kind, one, other, words in steps:
        one, other = (corrections.clusters[n % len(corrections.clusters)] for n in (one, other))
        chosen = np.isin(TEXT.tokens, TEXT.ids_of(words))
        if kind == "+":
            corrections.apply(Add())
        elif kind in "vp":
            corrections.apply(TagWords(cluster=one, words=words, pinned=kind == "p"))
            labels[chosen], pins = one, pins | set(words) if kind == "p" else pins - set(words)
        elif one != other:
            split = Split(cluster=one, into=other, words=words)
            corrections.apply(split if kind == "s" else Merge(cluster=one, into=other))
            labels[(labels == one) & (chosen | (kind == "m"))] = other
    decoder = Decoder(corrections, Vocabulary(TEXT), TEXT)
    np.testing.assert_array_equal(decoder.reroute_labels(first), labels)
    table, taken = corrections.routes(TEXT.words)
    np.testing.assert_array_equal(
        corrections.reroute(np.eye(3)[first], table, taken[TEXT.tokens]).argmax(1), labels
    )
    assert corrections.pins == pins
    for word in corrections.moves.keys() & set(TEXT.words):
        assert set(labels[TEXT.tokens == TEXT.index[word]]) == {corrections.moves[word]}
    assert set(corrections.merged.values()) <= set(corrections.clusters)


def test_a_number_is_never_taken_for_a_name_that_looks_like_it():
    corrections = Corrections(["1", "00", "01"])
    assert [corrections.find(reference) for reference in (1, "1", "01", "2")] == [
        [1],
        [0],
        [2],
        [2],
    ]
