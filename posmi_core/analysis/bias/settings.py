"""What a measurement of bias can vary. Importing this does not import torch."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from pydantic import Field

from posmi_core.methods.classifiers import Parameters
from posmi_core.methods.settings import Checked
from posmi_core.support.errors import PosmiError, quote
from posmi_core.support.typed_lists import split_numbers

CONTROL = "cross-entropy"
"""A loss that is a plain mean over tokens, and so has no bias."""

ROUNDING = 1e-12
"""float64 leaves less than this of a gradient that is exactly zero."""

Weights = Literal["initial", "early", "trained"]
Batching = Literal["random", "sentence"]

PARAMETERS: dict[Parameters, str] = {
    "q-output": "q's output matrices",
    "q": "All of q's own",
    "p": "p's own",
    "embeddings": "The shared embeddings",
    "all": "All parameters",
}
DEFAULT_SIZES, MOST_SIZES = 8, 40


class BiasSettings(Checked):
    parameters: Parameters = "q-output"
    weights: Weights = "trained"
    batching: Batching = "random"
    partitions: int = Field(default=8, ge=3, le=200)
    moving_average: float = Field(default=0, ge=0, lt=1)
    seed: int = Field(default=0, ge=0, le=2**32 - 1)

    @property
    def theorem_applies(self) -> bool:
        return self.parameters in ("q-output", "q") and not self.moving_average


def default_sizes(tokens: int, run_size: int) -> list[int]:
    """Round numbers from 2 to the whole corpus, evenly spread in logs around a run's batch size."""
    last, run_size = DEFAULT_SIZES - 1, min(run_size, tokens)
    logs = np.log([2, run_size, tokens])
    place = round(last * (logs[1] - logs[0]) / max(logs[2] - logs[0], 1e-9))
    spread = np.exp(np.interp(np.arange(1, last), [0, place, last], logs))
    rounded = [int(float(f"{size:.1g}")) for i, size in enumerate(spread, 1) if i != place]
    return sorted({min(size, tokens) for size in (2, run_size, *rounded, tokens)})


def parse_sizes(sizes: str | Iterable[int], tokens: int) -> list[int]:
    """Batch sizes, as typed or as numbers. `all`, or a size past it, is the whole corpus."""
    typed = split_numbers(sizes, least=2) if isinstance(sizes, str) else sizes
    found = set()
    for word in map(str, typed):
        if word.lower() != "all" and not (word.isdecimal() and int(word[:18]) >= 2):
            raise PosmiError(
                f"A batch size cannot be {quote(word)}. Give whole numbers from 2 up, or all, "
                "with commas between them: 10,80,1000,all."
            )
        found.add(min(tokens, int(word[:18])) if word.isdecimal() else tokens)
    if not 1 <= len(found) <= MOST_SIZES:
        raise PosmiError(f"Give from 1 to {MOST_SIZES} batch sizes.")
    return sorted(found)
