"""Versioned records and arrays, written so that a crash leaves the old file or the new."""

import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from posmi_core.errors import PosmiError

FORMAT = 1
"""The version of everything in a workspace. Raising it needs a migration from each earlier one."""


def _temporary(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` if the block succeeds."""
    temporary = _temporary(path)
    try:
        yield temporary
        if durable:
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder that appears at `path`, whole, if the block succeeds."""
    temporary = _temporary(path)
    temporary.mkdir(parents=True)
    try:
        yield temporary
        temporary.rename(path)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def remove_folder(path: Path) -> None:
    """Take the folder out of sight in one step, then delete it."""
    if path.exists():
        shutil.rmtree(path.rename(_temporary(path)), ignore_errors=True)


def remove_temporaries(folder: Path) -> None:
    """Delete the arrays that a crash left half written. Only a folder's lock holder may."""
    for path in (*folder.glob(".*.safetensors.*.tmp"), *folder.glob(".tmp*")):
        path.unlink(missing_ok=True)


def subfolder_names(path: Path) -> list[str]:
    try:
        return sorted(e.name for e in os.scandir(path) if e.name[0] != "." and e.is_dir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def subfolders(path: Path) -> list[Path]:
    return [path / name for name in subfolder_names(path)]


def write_text(path: Path, text: str, durable: bool = True) -> None:
    with replacing(path, durable) as temporary:
        temporary.write_text(text, encoding="utf-8")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the failures of a stored file into one message."""
    try:
        yield
    except FileNotFoundError:
        raise PosmiError(f"{path} is missing. It may have been deleted.") from None
    except OSError as error:
        raise PosmiError(f"{path} cannot be read. {error.strerror or error}.") from None
    except (ValueError, KeyError, TypeError, RecursionError, SafetensorError):
        raise PosmiError(f"{path} is damaged and cannot be read.") from None


class Record(BaseModel):
    format: int = FORMAT

    def save(self, path: Path, durable: bool = True) -> None:
        write_text(path, self.model_dump_json(indent=1), durable)

    @classmethod
    def load(cls, path: Path) -> Self:
        with reading(path):
            return cls.decode(path.read_bytes(), path)

    @classmethod
    def decode(cls, data: bytes, path: Path) -> Self:
        with reading(path):
            fields = json.loads(data)
            if fields["format"] > FORMAT:
                raise PosmiError(f"{path} was written by a newer posmi. Upgrade to open it.")
            return cls.model_validate(fields)


def save_arrays(
    path: Path, arrays: Mapping[str, np.ndarray], values: Any = None, durable: bool = True
) -> None:
    """`values` is JSON that changes together with the arrays."""
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    with replacing(path, durable) as temporary:
        try:
            save_file(contiguous, temporary, {"values": json.dumps(values)})
        except SafetensorError as error:
            raise PosmiError(f"{path} could not be saved. {error}") from None


def load_arrays(
    path: Path, wanted: Callable[[str], bool] = bool
) -> tuple[dict[str, np.ndarray], Any]:
    with reading(path), safe_open(path, framework="numpy") as file:
        arrays = {name: file.get_tensor(name) for name in filter(wanted, file.keys())}
        return arrays, json.loads(file.metadata()["values"])
