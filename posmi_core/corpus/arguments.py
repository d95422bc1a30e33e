"""A reading of files, as the arguments that make `posmi experiment` read them alike."""

import os
import shlex
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import PurePath

from posmi_core.corpus.files import FileLike, Member, Upload

MOST_FILES = 20


def _name(file: FileLike) -> str:
    """A file's name for a printed command, without any folders above the working one."""
    if isinstance(file, Upload | Member):
        return file.name if PurePath(file.name).suffix else ""  # or it is typed text
    if not (os.path.isfile(file) or os.path.isdir(file)):  # a pipe
        return ""
    return PurePath(file).name if os.path.isabs(file) else os.fspath(file)


def as_flags(options: Mapping[str, object]) -> list[str]:
    """Flags for options that are given by their names in Python. Empty ones are left out."""
    flags = []
    for key, value in options.items():
        name = key.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{name}" if value else f"--no-{name}")
        elif value:
            values = value if isinstance(value, list | tuple) else [value]
            flags += [f"--{name}={one}" for one in values]
    return flags


def as_arguments(
    files: Sequence[FileLike], other_files: Mapping[str, Sequence[FileLike]], **options: object
) -> str:
    """The arguments with which a command reads the same corpus. Empty if no command could.

    Args:
        files: Those of the text.
        other_files: Those that flags name, such as the tag map, by the flags' names in Python.
        options: The other flags, as `as_flags` takes them.
    """
    names = list(map(_name, files))
    other_names = {
        flag: [file.name if isinstance(file, Upload) else _name(file) for file in given]
        for flag, given in other_files.items()
    }
    place = "+".join(names)
    if (
        not all(chain(names, *other_names.values()))
        or len(names) > min(MOST_FILES, len(set(names)))
        or (len(names) > 1 and place.split("+") != names)
        or place.lower().endswith(".toml")
    ):
        return ""
    return shlex.join(["./" * place.startswith("-") + place, *as_flags(options | other_names)])
