"""Settings classes drive the form, `--set`, validation and the stored record."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from posmi_core.support.errors import PosmiError, SettingError, quote
from posmi_core.support.limits import MAX_CLUSTERS

DEFAULT_CLUSTERS = 17

VECTORS_FILE: dict[str, Any] = {"file": "vectors"}
"""Marks a setting that names a file of word vectors, which arrive as `Resources.vectors`."""

DICTIONARY_FILE: dict[str, Any] = {"file": "dictionary"}
"""The same for `Resources.dictionary`."""

FILE_SETTINGS = ("dictionary", "embeddings")

OWN_VECTORS = "corpus"
"""In place of a file of vectors, this asks for an SVD of the corpus's context counts."""

GOLD = "gold"
"""In place of a dictionary's file, this asks for one built from the gold tags."""


def parse_assignments(lines: Sequence[str]) -> dict[str, str]:
    """KEY=VALUE pairs, as they are typed."""
    values: dict[str, str] = {}
    for line in lines:
        key, equals, value = (part.strip() for part in line.partition("="))
        if not equals or not key:
            raise PosmiError(
                f"A setting is given as KEY=VALUE, such as effort=quick, not {quote(line)}."
            )
        if values.setdefault(key := key.lower().replace("-", "_"), value) != value:
            raise PosmiError(f"The setting {quote(key)} is given twice, with different values.")
    return values


class Checked(BaseModel):
    """Values from a user, whose mistakes get a plain message."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate values, which may be strings as typed, and name what is wrong with them."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            by_keys, by_titles = (
                " ".join(cls._explain(part, titled) for part in error.errors())
                for titled in (False, True)
            )
            raise SettingError(by_keys, by_titles) from None

    @classmethod
    def _explain(cls, error: Mapping[str, Any], titled: bool) -> str:
        key = str(error["loc"][0])
        if error["type"] == "extra_forbidden":
            close = get_close_matches(key, cls.model_fields, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Try {', '.join(cls.model_fields)}."
            return f"There is no setting {quote(key)}. {hint}"
        rule = error["msg"].replace("Input should", "it must", 1)
        title = cls.model_fields[key].title if titled and key in cls.model_fields else None
        return f"{title or f'The setting {key}'} cannot be {quote(str(error['input']))}: {rule}."


class Settings(Checked):
    """What all methods share. A subclass adds fields with defaults, which become settings."""

    clusters: int = Field(
        DEFAULT_CLUSTERS,
        ge=2,
        le=MAX_CLUSTERS,
        title="Clusters",
        description="How many word classes to look for.",
    )
    seed: int = Field(
        0,
        ge=0,
        le=2**32 - 1,
        title="Seed",
        description="Fixes every random choice. Seeds can differ by several points of accuracy.",
    )

    @classmethod
    def vectors_setting(cls) -> str | None:
        """The name of the setting that takes a file of word vectors, if there is one."""
        fields = cls.model_fields.items()
        return next((key for key, field in fields if field.json_schema_extra == VECTORS_FILE), None)

    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        return self.model_dump(exclude_defaults=True)
