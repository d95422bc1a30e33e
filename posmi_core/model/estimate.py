"""How accurate a model is, by tokens that were drawn at random and checked."""

import math
from typing import NamedTuple

Z = 1.959964  # for 95%


class Estimate(NamedTuple):
    accuracy: float  # percent
    low: float  # Wilson's interval
    high: float
    checked: int

    @classmethod
    def of(cls, right: int, checked: int) -> "Estimate":
        size = checked + Z**2
        centre = (right + Z**2 / 2) / size
        half = Z * math.sqrt(right * (checked - right) / checked + Z**2 / 4) / size
        accuracy = 100 * right / checked
        low, high = max(0, 100 * (centre - half)), min(100, 100 * (centre + half))
        return cls(accuracy, min(low, accuracy), max(high, accuracy), checked)

    def __str__(self) -> str:
        return (
            f"{self.accuracy:.0f}% on {self.checked:,} checked token{'s' * (self.checked != 1)} "
            f"(95% interval {self.low:.0f} to {self.high:.0f})"
        )
