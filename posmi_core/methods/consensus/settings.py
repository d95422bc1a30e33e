from typing import Literal

from pydantic import Field

from posmi_core.methods.settings import Settings

Effort = Literal["quick", "normal", "thorough"]
MEMBERS = {"quick": 8, "normal": 48, "thorough": 160}


class ConsensusSettings(Settings):
    effort: Effort = Field(
        "normal",
        title="Effort",
        description="Trades time for accuracy: {quick}, {normal} or {thorough} members.".format(
            **MEMBERS
        ),
    )
    iterations: int = Field(
        60, ge=1, le=10**9, title="Iterations", description="Gradient steps that each member takes."
    )
    fold_case: bool = Field(
        True,
        title="Fold opening capitals",
        description="Read a sentence's first word in lower case, unless it is mostly capitalised "
        "elsewhere too.",
    )
    separate_punctuation: bool = Field(
        True,
        title="Set punctuation apart",
        description="Give punctuation marks a tenth of the clusters by rule, and learn the rest.",
    )

    @property
    def members(self) -> int:
        return MEMBERS[self.effort]
