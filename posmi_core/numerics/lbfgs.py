"""L-BFGS, a step at a time, with all that it knows in a dictionary that can be stored.

scipy's runs to its end in one call, so it could be neither watched nor continued.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats

Objective = Callable[[Floats], tuple[float, Floats]]
"""A value to maximise, and its gradient. Its last call in a step is at the step's result."""

HISTORY, TRIES, RECENT = 8, 20, 5
ENOUGH_GAIN, ENOUGH_BEND = 1e-4, 0.9  # Wolfe's conditions


def begin(known: dict[str, Any], objective: Objective, weights: Floats) -> None:
    known["moves"], known["bends"] = np.zeros((2, HISTORY, len(weights)), weights.dtype)
    known.update(weights=weights, remembered=0, gains=[])
    look_again(known, objective)


def look_again(known: dict[str, Any], objective: Objective) -> None:
    """For an objective that has changed a little. What was learned of its curvature is kept."""
    known["value"], known["gradient"] = objective(known["weights"])


def _direction(known: dict[str, Any]) -> Floats:
    direction: Floats = known["gradient"].copy()
    count = known["remembered"]
    slots = [number % HISTORY for number in range(max(0, count - HISTORY), count)]
    if not slots:
        return direction / max(float(np.linalg.norm(direction)), 1e-12)
    pairs = [(s := known["moves"][i], y := known["bends"][i], float(s @ y)) for i in slots]
    shares = []
    for s, y, product in reversed(pairs):
        shares.append(float(s @ direction) / product)
        direction -= shares[-1] * y
    direction *= pairs[-1][2] / float(pairs[-1][1] @ pairs[-1][1])
    for s, y, product in pairs:
        direction += (shares.pop() - float(y @ direction) / product) * s
    return direction


def ascend(known: dict[str, Any], objective: Objective) -> None:
    """Take one step. If none gains, stay and forget the curvature."""
    direction, before = _direction(known), known["value"]
    slope, size, low, high = float(direction @ known["gradient"]), 1.0, 0.0, np.inf
    for attempt in range(TRIES if slope > 0 else 0):
        weights = known["weights"] + size * direction
        value, gradient = objective(weights)
        if not value > before + ENOUGH_GAIN * size * slope:  # or it is not a number
            high = size
        elif float(gradient @ direction) > ENOUGH_BEND * slope and attempt < TRIES // 2:
            low = size
        else:
            move, bend = weights - known["weights"], known["gradient"] - gradient
            if move @ bend > 0:
                slot = known["remembered"] % HISTORY
                known["moves"][slot], known["bends"][slot] = move, bend
                known["remembered"] += 1
            known.update(weights=weights, value=value, gradient=gradient)
            break
        size = 4 * size if high == np.inf else (low + high) / 2
    else:
        known["remembered"] = 0
        look_again(known, objective)
    known["gains"] = [*known["gains"], known["value"] - before][-RECENT:]


def pace(known: dict[str, Any]) -> float:
    """The mean gain of the last few steps. One step alone is often short."""
    return float(np.mean(known["gains"])) if len(known["gains"]) == RECENT else np.inf


def penalised(
    value: float, gradient: Floats, weights: Floats, penalty: float
) -> tuple[float, Floats]:
    """Less penalty · |weights|². The gradient is changed in place."""
    gradient -= 2 * penalty * weights
    return value - penalty * float(np.square(weights).sum(dtype=np.float64)), gradient
