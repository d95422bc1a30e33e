"""The settings that several rivals have."""

from typing import Any, Literal

from pydantic import Field

from posmi_core.methods.settings import DICTIONARY_FILE, VECTORS_FILE, Settings

Order = Literal["bigram", "trigram"]
Decoding = Literal["posterior", "viterbi"]

HISTORY = {"bigram": 1, "trigram": 2}  # how many tags a tag depends on
ITERATION_LIMIT = 10**9


def iterations_field(default: int | None, description: str) -> Any:
    return Field(default, ge=1, le=ITERATION_LIMIT, title="Iterations", description=description)


def order_field(default: str, more: str = "") -> Any:
    return Field(
        default, title="Order", description="A tag depends on one tag before, or two." + more
    )


def decoding_field(default: Decoding) -> Any:
    description = "Give each token its likeliest tag, or each sentence its likeliest sequence."
    return Field(default, title="Decoding", description=description)


def spelling_field(default: bool, description: str) -> Any:
    return Field(default, title="Use spelling", description=description)


def penalty_field(default: float) -> Any:
    description = "Each weight w costs this times w², against the summed objective."
    return Field(default, ge=0, le=10**6, title="Penalty", description=description)


def vectors_field() -> Any:
    return Field(
        None,
        title="Word vectors",
        description="A GloVe or word2vec text file. Without one, vectors come from the corpus.",
        json_schema_extra=VECTORS_FILE,
    )


class DictionarySettings(Settings):
    dictionary: str | None = Field(
        None,
        title="Tag dictionary",
        description="The tags that each word may take: a file with a word and a tag on each line, "
        "or gold for those that the corpus gives it. The run is then weakly supervised.",
        json_schema_extra=DICTIONARY_FILE,
    )
    cutoff: int = Field(
        1,
        ge=1,
        title="Dictionary cut-off",
        description="Words that the corpus has fewer times than this may take any tag.",
    )
