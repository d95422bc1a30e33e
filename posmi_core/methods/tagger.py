"""The interface through which everything else uses a trained model."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from posmi_core.corpus.layers import Layers
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.classifiers import Classifiers
from posmi_core.methods.state import State


class Tagger(ABC):
    """Gives every token of any text a distribution over K clusters."""

    clusters: int

    @abstractmethod
    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        """(B, K) posteriors for consecutive runs of tokens, which together cover the text."""

    @abstractmethod
    def word_vectors(self, words: Sequence[str]) -> Floats:
        """(len(words), D) vectors for the map and the neighbours, unseen words included."""

    def with_layers(self, text: Text, layers: Layers) -> "Tagger":
        """This tagger, made to use a text's layers whenever it is given that very `Text`.

        Most taggers use no layer, and return themselves.
        """
        return self

    def posteriors(self, text: Text) -> Floats:
        """(N, K) P(cluster | token)."""
        return np.concatenate(list(self.posterior_blocks(text)))

    def labelled_blocks(self, text: Text) -> Iterator[tuple[Ints, Floats]]:
        """The labels and the posteriors of each block, in one pass."""
        return ((block.argmax(1), block) for block in self.posterior_blocks(text))

    def labels(self, text: Text) -> Ints:
        """(N,) each token's likeliest cluster."""
        blocks = self.posterior_blocks(text)
        return np.concatenate([block.argmax(1).astype(np.int16) for block in blocks])

    def portable(self, order: Ints) -> State:
        """What restores it from its training words alone, and holds nothing of single tokens.

        order: the ids of those words, in the order in which they will be given.
        """
        raise NotImplementedError

    def word_posteriors(self, text: Text) -> Floats:
        """(V, K) P(cluster | word). By default, the mean posterior of the word's tokens."""
        sums, start = np.zeros((len(text.words), self.clusters)), 0
        for block in self.posterior_blocks(text):
            np.add.at(sums, text.tokens[start : start + len(block)], block.astype(sums.dtype))
            start += len(block)
        return (sums / text.counts[:, None]).astype(np.float32)

    def context_posteriors(self, text: Text, positions: Ints) -> Floats | None:
        """(len(positions), K) what the context alone predicts, if the method models that."""
        return None

    def confidence(self) -> Floats | None:
        """(V,) from 0 to 1 for each training word, if the method can tell how sure it is."""
        return None

    def measure(self) -> dict[str, float]:
        """The method's own objective, and its parts, on the whole training text."""
        return {}

    def notes(self) -> dict[str, list[str]]:
        """What else the method knows of each cluster, such as its anchor word, by heading."""
        return {}

    def classifiers(self) -> Classifiers:
        """For a method that `has_gradients`, and a tagger on the CPU."""
        raise NotImplementedError
