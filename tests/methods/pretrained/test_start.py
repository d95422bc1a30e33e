from dataclasses import replace

import numpy as np
from sklearn.metrics import adjusted_rand_score

from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.pretrained.start import starting_labels
from tests.helpers import last, snapshots


def test_the_transformer_parts_classes_that_the_consensus_hardly_does(corpus):
    text, rng = corpus.text, np.random.default_rng(0)
    end = last(snapshots("consensus", text, clusters=3, fold_case=False))
    model = ConsensusModel.from_arrays(end.state(False).arrays)
    punctuation = model.posteriors.argmax(1) == 2
    truth, distraction = rng.integers(2, size=(2, len(text.words)))
    vectors = np.column_stack([0.3 * truth, 0.6 * distraction])
    encoded = np.eye(4)[truth[text.tokens]] + rng.normal(0, 0.05, (len(text), 4))
    labels = starting_labels(text, replace(model, vectors=vectors), encoded, 0)
    assert adjusted_rand_score(labels, np.where(punctuation, 2, truth)[text.tokens]) == 1
    assert (labels[punctuation[text.tokens]] == 2).all()
