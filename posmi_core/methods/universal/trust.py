"""How far universal tags can be trusted, as figures and in words."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from posmi_core.corpus.upos import UPOS

KEY = "trust"  # among a state's values
FIRST_DRAFT = "These tags are a first draft."
LEAST_GIVEN = 1e-4  # the share of the tokens below which a tag's precision says nothing


class Trust(BaseModel):
    """Percentages on whole treebanks, each tagged by networks that never saw its group."""

    languages: int
    mean: float
    lowest: float
    highest: float
    # In the order of UPOS, with None for a tag that was hardly ever given.
    precision: list[float | None] = Field(min_length=len(UPOS), max_length=len(UPOS))

    # For a tagger of translations: the treebank that it learned from, and was measured on.
    treebank: str = ""

    @classmethod
    def of(cls, confusions: Sequence[np.ndarray], treebank: str = "") -> "Trust":
        """confusions: for each language, (17, 17) tokens by the tag given and the right one."""
        shares = np.array([confusion / confusion.sum() for confusion in confusions], np.float64)
        accuracies, mean = 100 * shares.trace(axis1=1, axis2=2), shares.mean(0)
        pairs = zip(mean.diagonal().tolist(), mean.sum(1).tolist(), strict=True)
        return cls(
            languages=len(confusions),
            mean=accuracies.mean(),
            lowest=accuracies.min(),
            highest=accuracies.max(),
            precision=[100 * right / all if all > LEAST_GIVEN else None for right, all in pairs],
            treebank=treebank,
        )

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> "Trust":
        return cls.model_validate(values[KEY])

    @property
    def warning(self) -> str:
        if self.treebank:
            return (
                f"These tags were learned from {self.treebank}. On sentences of it that were held "
                f"out, {self.mean:.0f}% of them were right."
            )
        return (
            f"{FIRST_DRAFT} On {self.languages} languages that the network had not seen, "
            f"{self.lowest:.0f}% to {self.highest:.0f}% of them were right, "
            f"and {self.mean:.0f}% on average."
        )
