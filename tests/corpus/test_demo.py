import pytest

from posmi_core.analysis.words import tags_of_word
from posmi_core.corpus.demo import demo_corpus


@pytest.mark.slow
def test_the_demo_is_repeatable_inflected_ambiguous_and_labelled_synthetic():
    corpus = demo_corpus()
    assert corpus.digest == demo_corpus().digest != demo_corpus(seed=1).digest
    assert {"carry", "carries", "carried", "carrying"} <= set(corpus.text.words)
    assert set(tags_of_word(corpus.text, corpus.gold, corpus.text.index["walk"])) == {
        "NOUN",
        "VERB",
    }
    assert "synthetic" in corpus.name.lower()
