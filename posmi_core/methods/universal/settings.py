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
    text_only: bool = Field(
        False,
        title="Text only",
        description="Ignore the corpus's translations, glosses, morphemes and word list.",
    )
    translation_model: str = Field(
        "",
        title="Model for translations",
        description="A posmi model's file that gives universal tags in the language of the "
        "translation. posmi has its own for English, Spanish, French, Portuguese, Indonesian and "
        "Russian.",
    )

    @field_validator("clusters")
    @classmethod
    def _one_for_each_tag(cls, clusters: int) -> int:
        """Any number is accepted, so that one command suits several methods."""
        return len(UPOS)

    @field_validator("weights", "translation_model", mode="before")
    @classmethod
    def _full_path(cls, file: object) -> object:
        """A file is recorded by its full path, so that a stopped run goes on from any folder."""
        if not isinstance(file, str | Path):
            return file
        return (name := str(file).strip()) and os.path.abspath(os.path.expanduser(name))
