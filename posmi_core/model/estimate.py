"""How accurate a model is, by tokens that were drawn at random and checked."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from posmi_core.support.errors import counted

Z = 1.959964  # for 95%

# In log-odds of being right, as `benchmarks.estimates` finds on the training treebanks:
TEXT_SPREAD = 0.15  # the standard deviation from one new text to another
LOSS, MOST_LOSS = 0.01, 0.3  # on new text, times the root of the answers, which suit their corpus


def _wilson(right: int, size: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share, in percent."""
    centre = (right + Z**2 / 2) / (size + Z**2)
    half = Z * math.sqrt(right * (size - right) / size + Z**2 / 4) / (size + Z**2)
    return max(0.0, 100 * (centre - half)), min(100.0, 100 * (centre + half))


def _with_interval(right: int, checked: int, skipped: int) -> tuple[float, float, float]:
    """The interval allows for all the skipped tokens being wrong, and for all being right."""
    accuracy, drawn = 100 * right / checked, checked + skipped
    low, high = _wilson(right, drawn)[0], _wilson(right + skipped, drawn)[1]
    return accuracy, min(low, accuracy), max(high, accuracy)


def _on_new_text(accuracy: float, low: float, high: float, loss: float) -> tuple[float, ...]:
    """Lower an estimate by some log-odds, and widen its interval for how texts differ."""
    point, bottom, middle, top = logit(np.array([accuracy, low, (low + high) / 2, high]) / 100)
    below, above = np.hypot([middle - bottom, top - middle], Z * TEXT_SPREAD)
    return tuple((100 * expit(np.array([point, middle - below, middle + above]) - loss)).tolist())


class Estimate(NamedTuple):
    """Percentages, each with its 95% interval. Model files store the fields in this order."""

    accuracy: float  # on the tokens of its corpus that were not answered
    low: float
    high: float
    checked: int
    skipped: int = 0  # tokens that were drawn for a check, and not tagged
    new_text_accuracy: float | None = None  # on more text of the same kind
    new_text_low: float | None = None
    new_text_high: float | None = None

    @classmethod
    def of(
        cls,
        right: int,
        checked: int,
        skipped: int = 0,
        right_as_new: int | None = None,
        answers: int = 0,
    ) -> "Estimate":
        """right_as_new: how many are right when they are tagged as new text would be.

        answers: how many tokens of the corpus the model was taught.
        """
        on_new: tuple[float, ...] = ()
        if right_as_new is not None:
            as_new = _with_interval(right_as_new, checked, skipped)
            on_new = _on_new_text(*as_new, loss=min(LOSS * math.sqrt(answers), MOST_LOSS))
        return cls(*_with_interval(right, checked, skipped), checked, skipped, *on_new)

    def __str__(self) -> str:
        sample = counted(self.checked, "checked token")
        sample += f", with {self.skipped:,} skipped" * bool(self.skipped)
        said = f"{self.accuracy:.0f}% on {sample} (95% interval {self.low:.0f} to {self.high:.0f})"
        if self.new_text_accuracy is None:
            return said
        interval = f"{self.new_text_low:.0f} to {self.new_text_high:.0f}"
        return f"{said}; on new text, {self.new_text_accuracy:.0f}% ({interval})"
