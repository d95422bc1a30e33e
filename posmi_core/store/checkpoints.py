"""A run's model as a file: its method's state, each token's label and each word's confidence."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.state import Arrays, State
from posmi_core.support import disk

MODEL = "model"
"""The milestone of the latest checkpoint. A network has earlier ones too."""

MODEL_FILE = "imported"
"""The name under which a run keeps the model's file that it was made of."""

LABELS, CONFIDENCE, STATE = "labels", "confidence", "state/"
REMEDY = "Restore it from a backup, or delete the run and train it again."


def save(path: Path, state: State, seconds: float, extra: Arrays) -> None:
    arrays = {STATE + name: array for name, array in state.arrays.items()} | extra
    values = {"step": state.step, "seconds": seconds, "state": dict(state.values)}
    disk.save_arrays(path, arrays, values)


def load(path: Path, wanted: Callable[[str], bool] = bool) -> tuple[Arrays, dict[str, Any]]:
    return disk.load_arrays(path, wanted, REMEDY)


def header(path: Path) -> dict[str, Any]:
    return load(path, lambda name: False)[1]


def labels(path: Path) -> Ints:
    return load(path, LABELS.__eq__)[0][LABELS]


def outputs(path: Path) -> tuple[Ints, Floats | None, int]:
    """Return the labels, any confidence, and the step at which they were stored."""
    arrays, values = load(path, lambda name: name in (LABELS, CONFIDENCE))
    with disk.reading(path, REMEDY):
        return arrays[LABELS], arrays.get(CONFIDENCE), values["step"]


def state(path: Path) -> State:
    arrays, values = load(path, lambda name: name.startswith(STATE))
    arrays = {name.removeprefix(STATE): array for name, array in arrays.items()}
    return State(values["step"], arrays, values["state"])
