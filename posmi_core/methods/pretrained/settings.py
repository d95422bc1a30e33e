import os
from pathlib import Path

from pydantic import Field, field_validator

from posmi_core.methods.consensus.settings import ConsensusSettings, Effort
from posmi_core.methods.settings import Settings

DEFAULT_MODEL = "FacebookAI/xlm-roberta-base"


class PretrainedSettings(Settings):
    model: str = Field(
        DEFAULT_MODEL,
        min_length=1,
        title="Model",
        description="A name on Hugging Face, or a folder. The default is a download of 1.1 GB.",
    )
    layer: int | None = Field(
        None,
        ge=1,
        title="Layer",
        description="Whose vectors to cluster. If not set, the one 7/12 of the way up.",
    )
    iterations: int = Field(
        14, ge=1, le=10**9, title="Rounds", description="Rounds of EM on the tokens' vectors."
    )
    effort: Effort = Field(
        "normal", title="Effort at the start", description="That of the consensus to start from."
    )

    @field_validator("model", mode="before")
    @classmethod
    def _from_anywhere(cls, model: object) -> object:
        """A folder is stored by its full path, so that the run finds it from any other."""
        if not isinstance(model, str | Path) or not (name := str(model).strip()):
            return model
        folder = os.path.expanduser(name)
        return os.path.abspath(folder) if os.path.isdir(folder) else name

    @property
    def start(self) -> ConsensusSettings:
        return ConsensusSettings.parse(self.model_dump(include={"clusters", "seed", "effort"}))
