"""A trained model on a corpus, before any edit. All sessions on the two share it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from posmi_core.corpus.text import Corpus, Floats, Ints, Text
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.tagger import Tagger
from posmi_core.model.trained import TrainedModel
from posmi_core.support.cache import ArrayCache
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.corpus_features import CorpusFeatures

NO_CORPUS = (
    "This needs a corpus, and a model's file holds none. Give one to `load_model(file, corpus=)`, "
    "or import the file with a corpus (`posmi import FILE --corpus FILE`)."
)


def cached_word_vectors(cache: ArrayCache, tagger: Callable[[], Tagger], text: Text) -> Floats:
    """Return (V, D) unit vectors of the text's words. The cache has them at half precision."""

    def compute() -> Floats:
        return unit_rows(tagger().word_vectors(text.words)).astype(np.float16)

    return unit_rows(cache.array("vectors", compute))


class Baseline:
    """A trained model's labels, vectors and features, each computed when it is first needed."""

    def __init__(
        self,
        trained: TrainedModel,
        corpus: Corpus | str | None,
        cache: ArrayCache | None = None,
        corpus_cache: ArrayCache | None = None,
        stored: tuple[Ints, Floats | None] | None = None,
    ) -> None:
        """corpus: or why it cannot be read. Without one, it can still tag new text.
        cache, corpus_cache: for what follows from the model, and from the corpus alone.
        stored: the labels and the confidence, which spare a stored run from loading its method.
        """
        self.trained, self._corpus, self._stored = trained, corpus, stored
        self.cache, self.corpus_cache = cache or ArrayCache(), corpus_cache or ArrayCache()
        self.corpus_if_any = corpus if isinstance(corpus, Corpus) else None
        self.vocabulary = trained.vocabulary(self.corpus_if_any)

    @property
    def corpus(self) -> Corpus:
        if self.corpus_if_any is None:
            raise PosmiError(str(self._corpus or NO_CORPUS))
        return self.corpus_if_any

    @cached_property
    def tagger(self) -> Tagger:
        return self.trained.tagger(corpus=self.corpus)

    @cached_property
    def labels(self) -> Ints:
        """(N,) each token's cluster."""
        return self._stored[0] if self._stored else self.tagger.labels(self.corpus.text)

    @cached_property
    def confidence(self) -> Floats | None:
        """(V,) from 0 to 1 for each word, if the method can tell and was trained on this text."""
        if self._stored:
            return self._stored[1]
        return self.tagger.confidence() if self.trained.text is self.corpus.text else None

    @cached_property
    def word_posteriors(self) -> Floats:
        """(V, K) P(cluster | word)."""
        return self.tagger.word_posteriors(self.corpus.text)

    @cached_property
    def word_vectors(self) -> Floats:
        return cached_word_vectors(self.cache, lambda: self.tagger, self.corpus.text)

    @cached_property
    def features(self) -> CorpusFeatures:
        return CorpusFeatures(self.corpus.text, self.tagger, self.cache, self.corpus.layers)
