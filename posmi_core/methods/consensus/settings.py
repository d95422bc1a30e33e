from typing import Literal

from pydantic import Field

from posmi_core.methods.settings import Settings

Effort = Literal["quick", "normal", "thorough"]
ROUNDS = {"quick": (6, 6), "normal": (16, 16, 16), "thorough": (48, 48, 48)}
"""How many members train in each round."""

MEMBERS = {effort: sum(rounds) for effort, rounds in ROUNDS.items()}
MOST_LABELS = 64  # of a member; more clusters are found among the same vectors
MOST_CELLS = 750_000  # word types × labels, past which a normal run has fewer members
MOST_COARSE = 30  # clusters
FEWEST_IN_A_ROUND = 4


class ConsensusSettings(Settings):
    effort: Effort = Field(
        "normal",
        title="Effort",
        description="Trades time for accuracy: {quick}, {normal} or {thorough} members.".format(
            **MEMBERS
        ),
    )
    iterations: int = Field(
        60,
        ge=1,
        le=10**9,
        title="Iterations",
        description=f"Steps that each member takes. Past {MOST_COARSE} clusters, half as many.",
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
    def fine(self) -> bool:
        return self.clusters > MOST_COARSE

    @property
    def member_steps(self) -> int:
        """On average, fine classes come out as well from half as many, longer steps."""
        return -(-self.iterations // 2) if self.fine else self.iterations

    def rounds(self, types: int) -> tuple[int, ...]:
        """The members of each round, for so many word types. In a large corpus they differ less."""
        share = MOST_CELLS / (types * min(self.clusters, MOST_LABELS))
        if self.effort != "normal" or share >= 1:
            return ROUNDS[self.effort]
        return tuple(max(FEWEST_IN_A_ROUND, 2 * round(share * n / 2)) for n in ROUNDS[self.effort])
