"""A model as one safetensors file, which later releases go on reading."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from posmi_core.corpus.splitting import RULES, Splitting
from posmi_core.methods.state import Arrays, pack, unpack
from posmi_core.model.edits import Edit
from posmi_core.model.estimate import Estimate
from posmi_core.support import disk
from posmi_core.support.errors import DamageError, PosmiError

FORMAT = 2
"""The version of model files, which is apart from that of workspaces. 2 added the lesson."""

KIND, ABOUT, LESSON = "posmi model", "posmi/", "lesson/"
REMEDY = "Export or save the model again."


class About(BaseModel):
    """All but the method's arrays. Lists of words are sorted, lest they give a sentence away."""

    method: str
    method_version: int
    package: str | None
    settings: dict[str, Any]
    values: dict[str, Any]  # of the method's state
    words: list[str]
    proper: list[str]  # as in a Casing
    dictionary: dict[str, list[int]] | None  # whose tags are the names
    names: tuple[str, ...]  # before any edit
    edits: list[Edit]
    splitting: Splitting
    marks: tuple[str, ...]
    answers: int = 0  # from which the lesson was learned
    estimate: Estimate | None = None


def encode(about: About, arrays: Arrays) -> bytes:
    return disk.encode_arrays(arrays | pack(ABOUT, about.model_dump()), {KIND: FORMAT})


def decode(path: Path) -> tuple[About, Arrays]:
    with disk.reading(path), path.open("rb") as file:
        start = file.read(9)
    if start.startswith(b"PK\x03\x04"):
        raise PosmiError(
            f"{path} is an archive, and not a model. `posmi import` takes in a whole run."
        )
    if start[8:] != b"{":  # as a header begins
        raise DamageError(f"{path} is not a model that posmi saved, or it is damaged.")
    arrays, values = disk.load_arrays(path, remedy=f"Or it is not a model of posmi's. {REMEDY}")
    if not isinstance(values, dict) or KIND not in values:
        raise PosmiError(f"{path} is not a model file. `posmi export RUN --to model` writes one.")
    with disk.reading(path, REMEDY):
        if values[KIND] > FORMAT:
            raise PosmiError(f"{path} was written by a newer posmi. Upgrade to open it.")
        about = About.model_validate(unpack(ABOUT, arrays))
    if about.splitting.rules > RULES:
        raise PosmiError(f"{path} splits text as a newer posmi does. Upgrade to use it.")
    return about, {name: array for name, array in arrays.items() if not name.startswith(ABOUT)}
