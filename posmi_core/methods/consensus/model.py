"""What a consensus run leaves behind."""

import json
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Arrays
from posmi_core.methods.consensus.spelling import Alternation

PREFIX = "model/"


@dataclass(frozen=True)
class Model:
    """F forms in K clusters. The first L clusters are learned, and the rest are punctuation's."""

    forms: list[str]
    kept: list[str] | None  # the words that keep their case at the start of a sentence
    word_forms: Ints  # (V,) the form that most tokens of each training word took
    posteriors: Floats  # (F, K)
    vectors: Floats  # (F, D)
    confidence: Floats  # (F,)
    centres: Floats  # (K, D)
    shares: Floats  # (L,) of the tokens that are not punctuation
    alternations: list[Alternation]
    spelling_names: list[str]
    spelling_weights: Floats  # (S, L)
    context_names: list[str]
    context_weights: Floats  # (2, C, L) for the word on the left, and on the right
    measures: dict[str, float]

    def arrays(self) -> Arrays:
        """Lists of words can outgrow a file's header, so their JSON is stored as bytes."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            PREFIX + name: value
            if isinstance(value, np.ndarray)
            else np.frombuffer(json.dumps(value).encode(), np.uint8)
            for name, value in values.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        values: dict[str, Any] = {}
        for field in fields(cls):
            array = arrays[PREFIX + field.name]
            values[field.name] = json.loads(array.tobytes()) if array.dtype == np.uint8 else array
        return cls(**values)
