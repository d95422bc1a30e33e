"""How a model would tag some tokens of its corpus if they were in a text that it had never seen.

A model does better on its own corpus: it has met every word, and may have had translations and
glosses. Here the tokens' sentences are tagged bare. A word that only occurs in one stretch of the
corpus stands for those that a new text would bring, and is respelled so that it is unseen.
"""

from collections.abc import Collection

import numpy as np

from posmi_core.corpus.text import Ints, Text
from posmi_core.model.model import Model
from posmi_core.teaching.evidence import text_of

STRETCHES = 5


def _local_words(text: Text, listed: Collection[str]) -> np.ndarray:
    """Return (V,) whether each word, in any letter case, is in one stretch and in no dictionary."""
    lower = [word.lower() for word in text.words]
    kind_of = {word: at for at, word in enumerate(lower)}
    kinds, stretches = np.array([kind_of[word] for word in lower]), np.zeros(len(lower), np.int64)
    for stretch in np.array_split(text.tokens, STRETCHES):
        stretches += np.bincount(kinds[stretch], minlength=len(lower)) > 0
    is_listed = [word in listed or word.lower() in listed for word in text.words]
    return np.asarray((stretches[kinds] == 1) & ~np.array(is_listed))


def _respelled(word: str, text: Text) -> str:
    """Double a letter until the word is unseen. Its shape and its ends stay as they are."""
    at = min(2, len(word) - 1) if len(word) > 3 else len(word) // 2
    while word in text.index or word.lower() in text.index:
        word = word[: at + 1] + word[at:]
    return word


def labels_as_new(model: Model, text: Text, positions: Ints) -> Ints:
    """Return the clusters that some tokens of the model's text would get in new text."""
    is_local = _local_words(text, model.corrections.listed)
    sentences, rows = np.unique(text.sentence_of(positions), return_inverse=True)
    starts, stops = text.offsets[sentences], text.offsets[sentences + 1]

    def spell(word: int) -> str:
        return _respelled(text.words[word], text) if is_local[word] else str(text.words[word])

    words = [[*map(spell, text.tokens[a:b].tolist())] for a, b in zip(starts, stops, strict=True)]
    new = text_of(words)
    return model.tagger().labels(new)[new.offsets[rows] + positions - starts[rows]]
