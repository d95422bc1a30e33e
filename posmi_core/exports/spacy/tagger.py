"""Teaches spaCy's own tagger a run's labels, so that a pipeline needs none of posmi's code.

Each known word has a static vector, which holds its shares of the labels. In training, rare words
often lose theirs, so that the network learns to tell an unseen word by its spelling and context.
"""

from collections.abc import Iterator, Sequence
from threading import Lock

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vectors import Vectors
from thinc.api import Adam

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.numerics.sparse import count_pairs

WIDTH = 64
EMBEDDING = {
    "@architectures": "spacy.CharacterEmbed.v2",
    "width": WIDTH,
    "feature": "SUFFIX",
    "rows": 2_000,
    "nC": 16,  # bytes, half from each end of the word
    "nM": 16,
    "include_static_vectors": True,
}
ENCODER = {
    "@architectures": "spacy.MaxoutWindowEncoder.v2",
    "width": WIDTH,
    "window_size": 1,
    "maxout_pieces": 2,
    "depth": 2,
}
NETWORK = {
    "@architectures": "spacy.Tagger.v2",
    "tok2vec": {"@architectures": "spacy.Tok2Vec.v2", "embed": EMBEDDING, "encode": ENCODER},
}
PASSES, LEAST_STEPS, MOST_STEPS = 10, 100, 2_000
BATCH, LONGEST = 400, 100  # tokens in a step, and in a piece of text
LEARNING_RATE = 0.005
FORGETTING = 2  # a word loses its vector with probability this / (this + its count)

_seeding = Lock()


def _vectors(text: Text, tags: Ints, size: int) -> Floats:
    shares = (
        count_pairs(text.tokens, tags, (len(text.words), size)).toarray() / text.counts[:, None]
    )
    return np.column_stack([shares, np.log(text.counts + 1) / 8]).astype(np.float32)


def _pieces(text: Text, random: np.random.Generator) -> Iterator[tuple[int, int]]:
    """Without end. A document may be one sentence or several."""
    while True:
        starts = text.offsets[:-1][random.random(text.sentence_count) < 0.6]
        starts = np.union1d(starts, np.arange(0, len(text), LONGEST))
        bounds = np.column_stack([starts, np.append(starts[1:], len(text))])
        yield from map(tuple, random.permutation(bounds).tolist())


def add_tagger(nlp: Language, text: Text, tags: Ints, names: Sequence[str]) -> None:
    """tags: (N,) indices into names."""
    table, random = _vectors(text, tags, len(names)), np.random.default_rng(0)
    vectors = nlp.vocab.vectors = Vectors(
        strings=nlp.vocab.strings, data=table.copy(), keys=text.words
    )
    tagger = nlp.add_pipe("tagger", config={"model": NETWORK})
    for name in names:
        tagger.add_label(name)
    network, one = tagger.model, np.eye(len(names), dtype=np.float32)
    with _seeding:  # thinc draws its first weights from NumPy's global generator
        state = np.random.get_state()
        np.random.seed(0)
        network.initialize(X=[Doc(nlp.vocab, text.spell(0, 1))], Y=[one[:1]])
        np.random.set_state(state)
    steps = int(np.clip(PASSES * len(text) // BATCH, LEAST_STEPS, MOST_STEPS))
    pieces, optimiser = _pieces(text, random), Adam(LEARNING_RATE)
    for step in range(steps):
        spans = [next(pieces)]
        while sum(b - a for a, b in spans) < BATCH:
            spans.append(next(pieces))
        positions = np.concatenate([np.arange(*span) for span in spans])
        words = np.unique(text.tokens[positions])
        lost = words[random.random(len(words)) * (FORGETTING + text.counts[words]) < FORGETTING]
        vectors.data[lost] = 0
        guesses, learn = network.begin_update([Doc(nlp.vocab, text.spell(*s)) for s in spans])
        learn([guess - one[tags[a:b]] for guess, (a, b) in zip(guesses, spans, strict=True)])
        vectors.data[lost] = table[lost]
        optimiser.learn_rate = LEARNING_RATE * (1 - step / steps)
        network.finish_update(optimiser)
    for row, word in enumerate(text.words):  # its other cases share its vector
        for other in (word.lower(), word.capitalize()):
            if nlp.vocab.strings.add(other) not in vectors:
                vectors.add(other, row=row)
