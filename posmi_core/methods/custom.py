"""The functions that `register_method` takes, as an Implementation."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.base import Cost, Implementation, Resources, Snapshot
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.methods.rivals.word_tagger import WordModel, WordTagger
from posmi_core.methods.state import MODEL, Arrays, State, pack, unpack
from posmi_core.methods.tagger import Tagger
from posmi_core.spelling.backoff import Backoff
from posmi_core.support.errors import PosmiError

Train = Callable[[Text, Any], Any]
Predict = Callable[[dict[str, Any], Text], Any]


def _are_clusters(labels: np.ndarray, count: int, clusters: int) -> bool:
    whole = labels.shape == (count,) and labels.dtype.kind in "iub"
    return bool(whole and 0 <= labels.min() <= labels.max() < clusters)


class PredictingTagger(Tagger):
    def __init__(self, text: Text, state: State, predict: Predict, clusters: int) -> None:
        self.clusters, self._text, self._state, self._predict = clusters, text, state, predict
        self._backoff = Backoff(text.words)

    @cached_property
    def _learned(self) -> dict[str, Any]:
        return unpack(MODEL, self._state.arrays)

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        result = np.asarray(self._predict(self._learned, text))
        if _are_clusters(result, len(text), self.clusters):
            result = np.eye(self.clusters, dtype=np.float32)[result.astype(np.intp)]
        fits = result.shape == (len(text), self.clusters) and result.dtype.kind in "iuf"
        if not (fits and np.isfinite(result).all() and result.min() >= 0 and result.any(1).all()):
            raise PosmiError(
                f"predict must give, for each of the {len(text):,} tokens, a cluster from 0 to "
                f"{self.clusters - 1} or a row of {self.clusters} probabilities."
            )
        yield (result / result.sum(1, keepdims=True)).astype(np.float32)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._backoff.rows(context_vectors(self._text), words)

    def portable(self, order: Ints) -> State:
        return self._state


def _word_arrays(result: Any, text: Text, clusters: int) -> Arrays:
    if not _are_clusters(labels := np.asarray(result), len(text.words), clusters):
        raise PosmiError(
            f"train must give a cluster from 0 to {clusters - 1} for each of the "
            f"{len(text.words):,} text.words. For anything else, register a predict too."
        )
    return WordModel(labels.astype(np.int64), {}).with_pairs(text, clusters).arrays()


def _dict_arrays(result: Any) -> Arrays:
    def storable(value: Any) -> Any:
        if not isinstance(value, np.ndarray | np.generic):
            return value
        if not value.ndim or value.dtype.kind not in "iufb":
            return value.tolist()
        return value.astype(np.int16) if value.dtype == np.uint8 else value.copy()  # bytes are JSON

    try:
        return pack(MODEL, {name: storable(value) for name, value in dict.items(result)})
    except TypeError as error:
        raise PosmiError(
            "With predict, train must give a dict of arrays and JSON values."
        ) from error


def _restore(
    predict: Predict | None, text: Text, settings: Any, resources: Resources, state: State
) -> Tagger:
    if predict:
        return PredictingTagger(text, state, predict, settings.clusters)
    model = WordModel.from_arrays(state.arrays, V=len(text.words))
    return WordTagger(text, model, settings.clusters, None)


def _snapshots(
    train: Train,
    predict: Predict | None,
    text: Text,
    settings: Any,
    resources: Resources,
    stored: State | None,
) -> Iterator[Snapshot]:
    """A result is held until the next comes, since only then is it known not to be the last.

    A run that is continued starts again, and keeps its stored model until it has caught up.
    """
    results = train(text, settings)
    states = (
        State(step, _dict_arrays(one) if predict else _word_arrays(one, text, settings.clusters))
        for step, one in enumerate(results if isinstance(results, Iterator) else [results], 1)
    )

    def snapshot(state: State, last: bool) -> Snapshot:
        expected = max(state.step + 1, getattr(settings, "iterations", None) or 0)
        tagger = partial(_restore, predict, text, settings, resources, state)
        steps = state.step if last else expected
        return Snapshot(state.step, steps, state.step * len(text), {}, tagger, lambda _: state)

    if (state := next(states, None)) is None:
        raise PosmiError("train ended without a result.")
    for following in chain(states, [None]):
        behind = stored and following and state.step <= stored.step
        yield snapshot(stored if stored and behind else state, last=following is None)
        state = following or state


def implementation(train: Train, predict: Predict | None) -> Implementation:
    return Implementation(
        partial(_snapshots, train, predict),
        partial(_restore, predict),
        lambda text, settings, resources: Cost(8 * len(text) * settings.clusters * bool(predict)),
    )
