import os
from pathlib import Path

from pydantic import Field, field_validator

from posmi_core.corpus.upos import UPOS
from posmi_core.methods.consensus.settings import Effort
from posmi_core.methods.settings import Settings


class UniversalSettings(Settings):
    effort: Effort = Field(
        "normal", title="Effort", description="That of the consensus which the network reads."
    )
    iterations: int = Field(
        60, ge=1, le=10**9, title="Iterations", description="Steps of each of its members."
    )
    weights: str = Field(
        "",
        title="Weights",
        description="A file of weights that you have trained. If empty, those of posmi.",
    )
    leave_out: str = Field(
        "",
        title="Leave out",
        description="A group of languages, such as Germanic. Only the networks that never saw it "
        "are asked, so that a score on one of those languages is fair.",
    )

    @field_validator("clusters")
    @classmethod
    def _the_tags(cls, clusters: int) -> int:
        """Any number is accepted, so that one command suits several methods."""
        return len(UPOS)

    @field_validator("weights", mode="before")
    @classmethod
    def _from_anywhere(cls, weights: object) -> object:
        """By its full path, so that a stopped run goes on from any folder."""
        if not isinstance(weights, str | Path):
            return weights
        return (name := str(weights).strip()) and os.path.abspath(os.path.expanduser(name))
