"""A reading of files, as the arguments that make `posmi experiment` read them alike."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from posmi_core.corpus.files import FileLike, Member, Upload

MOST_FILES = 20


def _name(file: FileLike) -> str:
    """Without the folders above the working one, which are no reader's business."""
    if isinstance(file, Upload | Member):
        return file.name if PurePath(file.name).suffix else ""  # or it is typed text
    if not (os.path.isfile(file) or os.path.isdir(file)):  # a pipe
        return ""
    return PurePath(file).name if os.path.isabs(file) else os.fspath(file)


def as_flags(options: Mapping[str, object]) -> list[str]:
    """options: by their names in Python, and None or empty if not given."""
    flags = []
    for key, value in options.items():
        name = key.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{name}" if value else f"--no-{name}")
        elif value:
            values = value if isinstance(value, list | tuple) else [value]
            flags += [f"--{name}={one}" for one in values]
    return flags


def as_arguments(files: Sequence[FileLike], tag_map: FileLike | None, **options: object) -> str:
    """Empty if no command could say it. options: as `as_flags` takes them."""
    names = list(map(_name, files))
    if tag_map is not None:
        options["tag_map"] = tag_map.name if isinstance(tag_map, Upload) else _name(tag_map)
    place = "+".join(names)
    if (
        not all([*names, options.get("tag_map", True)])
        or len(names) > min(MOST_FILES, len(set(names)))
        or (len(names) > 1 and place.split("+") != names)
        or place.lower().endswith(".toml")
    ):
        return ""
    return shlex.join(["./" * place.startswith("-") + place, *as_flags(options)])
