"""References and other metadata go wherever their corpus goes."""

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.analysis.concordance import concordance
from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.support.errors import PosmiError

ABOUT = [{}, {"reference": "1.2", "speaker": "Ḿy dog"}, {}, {"source": "a\nb"}, {}]


def described(about=ABOUT):
    builder = CorpusBuilder()
    builder.add([([], [], {"reference": "of no words"})])
    builder.add((["a", str(at)], ["", ""], fields) for at, fields in enumerate(about))
    return builder.build()


def metadata(corpus):
    return [sentence.about for sentence in corpus.annotated()]


def test_metadata_stays_with_its_sentence_and_out_of_the_digest():
    corpus, bare = described(), described([{}] * 5)
    assert metadata(corpus) == ABOUT and bare.metadata == {} and corpus.digest == bare.digest
    assert metadata(posmi.join_corpora(bare, corpus)) == [{}] * 5 + ABOUT
    lines = concordance(corpus, np.array([0, 3]))
    assert lines["reference"].tolist() == ["", "1.2"]
    assert "source" not in lines and "reference" not in concordance(bare, np.array([0]))


def test_a_stored_corpus_takes_the_latest_of_each_field(tmp_path):
    workspace, bare = posmi.Workspace(tmp_path), described([{}] * 5)
    assert workspace.add_corpus(bare) and not workspace.corpus(bare.digest).metadata
    for corpus in (described(), bare):
        assert not workspace.add_corpus(corpus)
        assert metadata(workspace.corpus(bare.digest)) == ABOUT
    workspace.add_corpus(described([{}, {"speaker": "My dog"}, {}, {}, {}]))
    assert workspace.corpus(bare.digest).about(1) == {"reference": "1.2", "speaker": "My dog"}


def test_damaged_metadata_is_named_and_mended_by_adding_the_corpus_again(tmp_path):
    workspace, corpus = posmi.Workspace(tmp_path), described()
    workspace.add_corpus(corpus)
    next(tmp_path.rglob("sentences.safetensors")).write_bytes(b"x")
    with pytest.raises(PosmiError, match=r"sentences\.safetensors is damaged"):
        workspace.corpus(corpus.digest)
    assert workspace.add_corpus(corpus) and metadata(workspace.corpus(corpus.digest)) == ABOUT
