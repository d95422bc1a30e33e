import conllu
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import posmi_core as posmi
from posmi_core.corpus.formats.writers import write_corpus, write_tagged
from posmi_core.corpus.sentences import corpus_from_sentences
from tests.helpers import as_tsv, read

WORDS = ["a", "#", '"', "null", "1", "New York", "a/b", "字", "x\u2028y", "a\xa0b", "$", ","]
tokens = st.tuples(st.sampled_from(WORDS), st.sampled_from(["NN", "PRP$", ".", "#", ""]))
corpora = st.lists(st.lists(tokens, min_size=1, max_size=4), min_size=1, max_size=4).map(
    lambda sentences: corpus_from_sentences(
        [[word for word, _ in s] for s in sentences], [[tag for _, tag in s] for s in sentences]
    )
)


@pytest.mark.parametrize("to", ["tsv", "conllu"])
@given(corpus=corpora)
def test_what_is_written_reads_back_the_same(corpus, to):
    assert as_tsv(read("".join(write_corpus(corpus, to)), f"corpus.{to}")) == as_tsv(corpus)


def test_labels_are_valid_conllu():
    text = corpus_from_sentences([["a", "b"], ["c"]]).text
    parsed = conllu.parse(
        "".join(write_tagged(posmi.Corpus(text), np.array([1, 0, 1]), "01", "conllu"))
    )
    tagged = [[(token["form"], token["xpos"]) for token in sentence] for sentence in parsed]
    assert tagged == [[("a", "1"), ("b", "0")], [("c", "1")]]
