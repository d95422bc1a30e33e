"""What training leaves behind, as arrays and JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np

MODEL = "model/"

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class State:
    """All that a method needs to rebuild its tagger and to go on training."""

    step: int
    arrays: Arrays
    values: Mapping[str, Any] = field(default_factory=dict)  # JSON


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


def check_shapes(parts: Mapping[str, Any], shapes: Mapping[str, str], **sizes: int) -> None:
    """Compiled kernels trust their arrays. shapes: a letter for each axis, of one size in all."""
    sizes["2"] = 2
    for name, axes in shapes.items():
        if (part := parts[name]) is not None:
            shape = part.shape if isinstance(part, np.ndarray) else (len(part),)
            if any(sizes.setdefault(axis, n) != n for axis, n in zip(axes, shape, strict=True)):
                raise ValueError(f"The array {name} has the wrong shape.")


@dataclass(frozen=True)
class Stored:
    """A dataclass whose fields are arrays or JSON."""

    shapes: ClassVar[Mapping[str, str]]  # for `check_shapes`

    def arrays(self) -> Arrays:
        return pack(MODEL, {part.name: getattr(self, part.name) for part in fields(self)})

    @classmethod
    def from_arrays(cls, arrays: Arrays, **sizes: int) -> Self:
        model = cls(**unpack(MODEL, arrays))
        check_shapes(vars(model), cls.shapes, **sizes)
        return model
