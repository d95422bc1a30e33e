"""How far universal tags can be trusted, as figures and in words."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from posmi_core.corpus.upos import UPOS

KEY = "trust"  # among a state's values
FIRST_DRAFT = "These tags are a first draft."


class Trust(BaseModel):
    """Percentages on whole treebanks, each tagged by networks that never saw its group."""

    languages: int
    mean: float
    lowest: float
    highest: float
    # In the order of UPOS, with None for a tag that was hardly ever given.
    precision: list[float | None] = Field(min_length=len(UPOS), max_length=len(UPOS))

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> "Trust":
        return cls.model_validate(values[KEY])

    @property
    def warning(self) -> str:
        return (
            f"{FIRST_DRAFT} On {self.languages} languages that the network had not seen, "
            f"{self.lowest:.0f}% to {self.highest:.0f}% of them were right, "
            f"and {self.mean:.0f}% on average."
        )
