"""How the weights are trained. Compare recipes only on groups that were left out."""

from pydantic import Field

from posmi_core.methods.settings import Checked


class Recipe(Checked):
    folds: int = Field(6, ge=2)  # into which the groups are divided; each network leaves one out
    repeats: int = Field(1, ge=1)  # networks for each fold
    steps: int = Field(20_000, ge=1)  # of each network
    tokens: int = Field(500, ge=1)  # in a step
    power: float = Field(0.85, gt=0)  # of a word's count, as its chance of being drawn
    balance: float = Field(0.3, ge=0)  # at 1, each group is drawn equally often
    whole: float = Field(2, gt=0)  # how many of its variants a whole treebank counts for
    width: int = Field(84, ge=1)
    message: int = Field(16, ge=1)  # the size of each kind of message
    rate: float = Field(4e-3, gt=0)
    decay: float = Field(0.1, ge=0)
    smoothing: float = Field(0.02, ge=0, lt=1)  # of the tags
    noise: float = Field(0.15, ge=0)  # on each word's features
    shift: float = Field(0.15, ge=0)  # the same, alike for all the words of a step
    feature_dropout: float = Field(0.1, ge=0, lt=1)  # the chance that a feature is dropped
    message_dropout: float = Field(0.1, ge=0, lt=1)  # the same for a kind of message
    dropout: float = Field(0.1, ge=0, lt=1)  # the same for a hidden unit
    bfloat16: bool = False  # faster where the CPU has instructions for it, and else far slower
    seed: int = Field(0, ge=0, lt=2**32)
