"""The kinds of edit, as a run's log and a model's file store them.

Edits refer to clusters by number. A user's tags become numbers in `teaching.editor`.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, NonNegativeInt

USER = ""
"""The source of what the user said answer by answer, in the app or in a sheet.

The source of tagged sentences, or of a dictionary's entries, is their file's name.
"""

# Naming a cluster, with merge and split


class Name(BaseModel):
    kind: Literal["name"] = "name"
    cluster: int
    name: str  # empty to go by the number again


class Merge(BaseModel):
    kind: Literal["merge"] = "merge"
    cluster: int
    into: int


class Add(BaseModel):
    """Adds an empty cluster, with the next number."""

    kind: Literal["add"] = "add"


class Split(BaseModel):
    """Those tokens of the words that are in one cluster go to another."""

    kind: Literal["split"] = "split"
    cluster: int
    into: int
    words: list[str]


# Tagging a token


class TagTokens(BaseModel):
    """Gives single tokens a cluster, and other tokens learn from them. None withdraws an answer."""

    kind: Literal["answers"] = "answers"
    positions: list[NonNegativeInt]  # in the model's corpus, or in the sentence if there is one
    clusters: list[int | None]
    sentence: list[str] | None = None  # one that the corpus lacks
    source: str = USER


class NarrowTokens(BaseModel):
    """Gives single tokens of the corpus a choice of clusters. `TagTokens` replaces it."""

    kind: Literal["either"] = "either"
    positions: list[NonNegativeInt]
    choices: list[list[int]]


# Tagging a word


class TagWords(BaseModel):
    """Gives every token of the words a cluster."""

    kind: Literal["move"] = "move"
    cluster: int
    words: list[str]
    pinned: bool  # whether other words learn from these
    by_split: bool = False  # whether a split chose the words, so that they are not answers


class ListWords(BaseModel):
    """A dictionary's entries: the clusters that each word may have. Other words learn from them."""

    kind: Literal["listing"] = "listing"
    words: dict[str, list[int]]
    source: str = USER


class Forget(BaseModel):
    """Withdraws all that `TagWords` and `ListWords` have said of the words."""

    kind: Literal["forget"] = "forget"
    words: list[str]


class Learn(BaseModel):
    """From here on, pinned words are learned from even if there is no other answer.

    It comes with a model's first pin. Format 1, and the commands of format 3, pinned without it.
    """

    kind: Literal["learn"] = "learn"


# Spot checks


class Checks(BaseModel):
    """The tags of tokens of the corpus that were drawn at random. They only measure."""

    kind: Literal["checks"] = "checks"
    positions: list[NonNegativeInt]
    tags: list[int | str | None]  # a cluster, a name that none has, or None to withdraw one
    skipped: list[NonNegativeInt] = []  # tokens that were drawn, and that the user could not tag


# Continuing a model's file


class AlreadyLearned(BaseModel):
    """The model obeys all earlier edits by itself, as it was loaded from a file that had them."""

    kind: Literal["learned"] = "learned"
    other_answers: NonNegativeInt  # how many it has also learned, in sentences that are not known
    replaced: list[NonNegativeInt]  # the clusters that have given way to the user's tags


Edit = Annotated[
    Name
    | Merge
    | Add
    | Split
    | TagTokens
    | NarrowTokens
    | TagWords
    | ListWords
    | Forget
    | Learn
    | Checks
    | AlreadyLearned,
    Field(discriminator="kind"),
]
