import numpy as np
import pytest

from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.methods.network.batches import Batches
from posmi_core.methods.network.settings import NetworkSettings


@pytest.mark.parametrize("batching", ["random", "sentence"])
def test_each_epoch_visits_every_token_once_in_a_new_order(corpus, batching):
    batches = Batches(corpus.text, NetworkSettings(batch_size=77, batching=batching))
    drawn = [batches.positions(step) for step in range(2 * batches.per_epoch)]
    first, second = np.concatenate(drawn).reshape(2, -1).tolist()
    assert sorted(first) == sorted(second) == list(range(len(corpus.text)))
    assert first != second
    sizes = np.cumsum([len(positions) for positions in drawn]).tolist()
    assert [batches.tokens_before(step + 1) for step in range(len(drawn))] == sizes


def test_a_sentence_batch_is_one_whole_sentence(corpus):
    batches = Batches(corpus.text, NetworkSettings(batching="sentence"))
    drawn = {tuple(batches.positions(step)) for step in range(batches.per_epoch)}
    assert drawn == {tuple(range(*span)) for span in corpus.text.spans()}


def test_contexts_stop_at_the_ends_of_the_sentence():
    text = corpus_from_sentences([["a", "b", "c"], ["d"]]).text
    batch = Batches(text, NetworkSettings(word_dropout=0)).draw(0)
    names = np.array([*text.words, "?", "|"])[batch.rows]
    seen = dict(zip(names[batch.targets], map("".join, names[batch.contexts]), strict=True))
    assert seen == {"a": "||bc", "b": "|ac|", "c": "ab||", "d": "||||"}


@pytest.mark.slow
def test_a_word_is_hidden_as_often_as_its_count_implies():
    text = corpus_from_sentences([["rare", "common", "common", "common"]]).text
    batches, hidden = Batches(text, NetworkSettings(word_dropout=1)), np.zeros(4)
    for step in range(2_000):
        batch = batches.draw(step)
        hidden[batches.positions(step)] += batch.rows[batch.targets] == len(text.words)
    assert hidden / 2_000 == pytest.approx([1 / 2, 1 / 4, 1 / 4, 1 / 4], abs=0.03)
