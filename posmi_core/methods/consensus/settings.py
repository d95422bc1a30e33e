import math
from typing import Literal

from pydantic import Field

from posmi_core.methods.settings import Settings

Effort = Literal["quick", "normal", "thorough"]
ROUNDS = {"quick": (6, 6), "normal": (16, 16, 16), "thorough": (48, 48, 48)}
"""How many members train in each round."""

MEMBERS = {effort: sum(rounds) for effort, rounds in ROUNDS.items()}
MOST_LABELS = 64  # of a member; more clusters are found among the same vectors
MOST_CELLS = 750_000  # word types × labels, past which a normal run has fewer members
COARSE_CLUSTERS = 18
FEWEST_IN_A_ROUND = 4


def fineness(clusters: int) -> float:
    """0 for as many clusters as the main parts of speech, rising to 1 at twice as many.

    Fine classes part a word's inflections and the small closed classes, so several of the
    method's constants move with this.
    """
    return min(1.0, max(0.0, clusters / COARSE_CLUSTERS - 1))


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
        description=f"Steps that each member takes. Past {COARSE_CLUSTERS} clusters, fewer: "
        "down to half as many.",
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
    def member_steps(self) -> int:
        """On average, fine classes come out as well from half as many, longer steps."""
        return math.ceil(self.iterations * (1 - fineness(self.clusters) / 2))

    def rounds(self, types: int) -> tuple[int, ...]:
        """The members of each round, for so many word types. In a large corpus they differ less."""
        share = MOST_CELLS / (types * min(self.clusters, MOST_LABELS))
        if self.effort != "normal" or share >= 1:
            return ROUNDS[self.effort]
        return tuple(max(FEWEST_IN_A_ROUND, 2 * round(share * n / 2)) for n in ROUNDS[self.effort])
