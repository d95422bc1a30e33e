"""Models as arrays."""

import json
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from posmi_core.methods.base import Arrays

MODEL = "model/"


def pack(prefix: str, values: dict[str, Any]) -> Arrays:
    """Lists of words can outgrow a file's header, so all JSON is stored as bytes."""
    return {
        prefix + name: value
        if isinstance(value, np.ndarray)
        else np.frombuffer(json.dumps(value).encode(), np.uint8)
        for name, value in values.items()
    }


def unpack(prefix: str, arrays: Arrays) -> dict[str, Any]:
    return {
        name.removeprefix(prefix): json.loads(array.tobytes()) if array.dtype == np.uint8 else array
        for name, array in arrays.items()
        if name.startswith(prefix)
    }


@dataclass(frozen=True)
class Stored:
    """A dataclass whose fields are arrays or JSON."""

    def arrays(self) -> Arrays:
        return pack(MODEL, {field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(**unpack(MODEL, arrays))
