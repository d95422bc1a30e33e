"""L-BFGS, a step at a time, with all that it knows in an object that can be stored.

scipy's runs to its end in one call, so it could be neither watched nor continued.
"""

from collections.abc import Callable

import numpy as np

from posmi_core.corpus.text import Floats

Objective = Callable[[Floats], tuple[float, Floats]]
"""A value to maximise, and its gradient. Its last call in a step is at the step's result."""

HISTORY, TRIES, RECENT = 8, 20, 5
ENOUGH_GAIN, ENOUGH_CURVATURE = 1e-4, 0.9  # Wolfe's conditions


class Ascent:
    """The state of L-BFGS between steps. Stored runs hold its fields by these names."""

    weights: Floats
    value: float
    gradient: Floats
    moves: Floats  # (HISTORY, P) the last changes of the weights
    bends: Floats  # (HISTORY, P) and those of the gradient, negated
    remembered: int
    gains: list[float]


def begin(ascent: Ascent, objective: Objective, weights: Floats) -> None:
    ascent.moves, ascent.bends = np.zeros((2, HISTORY, len(weights)), weights.dtype)
    ascent.weights = weights
    ascent.remembered = 0
    ascent.gains = []
    reevaluate(ascent, objective)


def reevaluate(ascent: Ascent, objective: Objective) -> None:
    """Evaluate an objective that has changed a little, and keep the estimate of its curvature."""
    ascent.value, ascent.gradient = objective(ascent.weights)


def _direction(ascent: Ascent) -> Floats:
    """The gradient times the estimated inverse Hessian, by the two-loop recursion."""
    direction: Floats = ascent.gradient.copy()
    count = ascent.remembered
    slots = [number % HISTORY for number in range(max(0, count - HISTORY), count)]
    if not slots:
        return direction / max(float(np.linalg.norm(direction)), 1e-12)
    pairs = [(s := ascent.moves[i], y := ascent.bends[i], float(s @ y)) for i in slots]
    shares = []
    for s, y, product in reversed(pairs):
        shares.append(float(s @ direction) / product)
        direction -= shares[-1] * y
    direction *= pairs[-1][2] / float(pairs[-1][1] @ pairs[-1][1])
    for s, y, product in pairs:
        direction += (shares.pop() - float(y @ direction) / product) * s
    return direction


def ascend(ascent: Ascent, objective: Objective) -> None:
    """Take one step. If none gains, stay and forget the curvature."""
    direction, before = _direction(ascent), ascent.value
    slope, size, low, high = float(direction @ ascent.gradient), 1.0, 0.0, np.inf
    for attempt in range(TRIES if slope > 0 else 0):
        weights = ascent.weights + size * direction
        value, gradient = objective(weights)
        if not value > before + ENOUGH_GAIN * size * slope:  # or it is not a number
            high = size
        elif float(gradient @ direction) > ENOUGH_CURVATURE * slope and attempt < TRIES // 2:
            low = size
        else:
            move, gradient_change = weights - ascent.weights, ascent.gradient - gradient
            if move @ gradient_change > 0:
                slot = ascent.remembered % HISTORY
                ascent.moves[slot], ascent.bends[slot] = move, gradient_change
                ascent.remembered += 1
            ascent.weights = weights
            ascent.value = value
            ascent.gradient = gradient
            break
        size = 4 * size if high == np.inf else (low + high) / 2
    else:
        ascent.remembered = 0
        reevaluate(ascent, objective)
    ascent.gains = [*ascent.gains, ascent.value - before][-RECENT:]


def recent_gain(ascent: Ascent) -> float:
    """The mean gain of the last few steps. One step alone is often short."""
    return float(np.mean(ascent.gains)) if len(ascent.gains) == RECENT else np.inf


def penalised(
    value: float, gradient: Floats, weights: Floats, penalty: float
) -> tuple[float, Floats]:
    """A value and its gradient, less penalty · |weights|². The gradient is changed in place."""
    gradient -= 2 * penalty * weights
    return value - penalty * float(np.square(weights).sum(dtype=np.float64)), gradient
