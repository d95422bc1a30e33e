"""The kinds of edit, as a run's log and a model's file store them."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, NonNegativeInt


class Name(BaseModel):
    kind: Literal["name"] = "name"
    cluster: int
    name: str  # empty to go by the number again


class Merge(BaseModel):
    kind: Literal["merge"] = "merge"
    cluster: int
    into: int


class Add(BaseModel):
    """An empty cluster, with the next number."""

    kind: Literal["add"] = "add"


class Split(BaseModel):
    """Those tokens of the words that are in one cluster go to another."""

    kind: Literal["split"] = "split"
    cluster: int
    into: int
    words: list[str]


class Move(BaseModel):
    """Every token of the words goes to the cluster. A refit must keep pinned words there."""

    kind: Literal["move"] = "move"
    cluster: int
    words: list[str]
    pinned: bool


class Answers(BaseModel):
    """The clusters of single tokens, which other tokens learn from. None withdraws an answer."""

    kind: Literal["answers"] = "answers"
    positions: list[NonNegativeInt]  # in the run's corpus, or in the sentence if there is one
    clusters: list[int | None]
    sentence: list[str] | None = None  # one that the corpus lacks


class Checks(BaseModel):
    """The tags of tokens of the corpus that were drawn at random. They only measure."""

    kind: Literal["checks"] = "checks"
    positions: list[NonNegativeInt]
    tags: list[int | str | None]  # a cluster, a name that none has, or None to withdraw one


class Listing(BaseModel):
    """A dictionary's entries: the clusters that each word may have. Other words learn from them."""

    kind: Literal["listing"] = "listing"
    words: dict[str, list[int]]


class Forget(BaseModel):
    """Takes back the words' moves, pins and entries."""

    kind: Literal["forget"] = "forget"
    words: list[str]


class Learn(BaseModel):
    """Similar words follow the pinned ones, even while there is no answer."""

    kind: Literal["learn"] = "learn"


Edit = Annotated[
    Name | Merge | Add | Split | Move | Answers | Checks | Listing | Forget | Learn,
    Field(discriminator="kind"),
]
