"""Files and folders that are written whole or not at all, and arrays whose damage is noticed."""

import ctypes
import json
import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save, save_file

from posmi_core.support.errors import DamageError, PosmiError, WriteError

HOST = f"{zlib.crc32(platform.node().encode()):08x}"
TEMPORARY = re.compile(r"\..+\.(?:([0-9a-f]{8})-(\d{1,9})-)?[0-9a-f]{8}\.tmp")
EXCHANGE = 2  # the flag, on Linux and on macOS
ABANDONED_AFTER = 24 * 3_600  # seconds, for a temporary file whose writer cannot be looked up


def _temporary(path: Path) -> Path:
    """A name beside the path that says who writes it. What dead writers left there is swept."""
    sweep(path.parent)
    return path.with_name(f".{path.name[:40]}.{HOST}-{os.getpid()}-{secrets.token_hex(4)}.tmp")


def sweep(folder: Path) -> None:
    """Delete the temporary files and folders whose writers have died."""
    import psutil

    with suppress(OSError):
        for name in os.listdir(folder):
            if match := TEMPORARY.fullmatch(name):
                path = folder / name
                dead = match[1] == HOST and not psutil.pid_exists(int(match[2]))
                if dead or time.time() - path.stat().st_mtime > ABANDONED_AFTER:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make any failure name the path, and not a temporary file or nothing."""
    try:
        yield
    except OSError as error:
        if type(error) is OSError:
            raise WriteError(error.errno, error.strerror or str(error), str(path)) from error
        if not isinstance(error, WriteError):
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` if the block succeeds."""
    temporary = _temporary(path)
    with writing(path):
        try:
            yield temporary
            if durable:
                with temporary.open("rb+") as file:
                    os.fsync(file.fileno())
            rename(temporary, path)
        finally:
            with suppress(OSError):
                temporary.unlink()


def rename(source: Path, target: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either open, so wait for them."""
    for pause in [0.001, 0.01] * 50 + [0.05] * 200:  # about ten seconds
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in (5, 32, 33) or target.is_dir():
                raise  # which is for good, unlike denied access, a shared file or a locked one
        time.sleep(pause)
    source.replace(target)


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    temporary = _temporary(beside)
    with writing(beside):
        try:
            temporary.mkdir()
            yield temporary
        finally:
            shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder that appears at `path`, whole, if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(path) as temporary:
        yield temporary
        rename(temporary, path)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yield a copy of a folder, or an empty one, which takes its place if the block succeeds."""
    if not path.exists():
        with new_folder(path) as temporary:
            yield temporary
        return
    with scratch_folder(path := path.resolve()) as temporary:
        shutil.copytree(path, temporary, symlinks=True, dirs_exist_ok=True)
        yield temporary
        if not _exchange(temporary, path):
            # A crash between these steps leaves the old folder whole, under a name that shows.
            rename(path, previous := path.with_name(f"{path.name}-{secrets.token_hex(2)}.previous"))
            rename(temporary, path)
            rename(previous, temporary)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two absolute paths in one step, if the system can. Python has no call for that."""
    library, paths = ctypes.CDLL(None) if os.name == "posix" else None, (bytes(one), bytes(other))
    if linux := getattr(library, "renameat2", None):
        return bool(linux(0, paths[0], 0, paths[1], EXCHANGE) == 0)
    macos = getattr(library, "renamex_np", None)
    return bool(macos and macos(*paths, EXCHANGE) == 0)


def remove_folder(path: Path) -> None:
    """Take the folder out of sight in one step, then delete it."""
    if path.exists():
        rename(path, temporary := _temporary(path))
        shutil.rmtree(temporary, ignore_errors=True)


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


def write_output(file: str | os.PathLike[str], chunks: Iterable[bytes]) -> None:
    """A file of the user's choice. One that is there keeps its links and its permissions."""
    if (path := Path(file)).exists() and not path.is_file():  # a pipe or a device
        with writing(path), path.open("wb") as stream:
            stream.writelines(chunks)
        return
    with replacing(path := path.resolve()) as temporary:
        with temporary.open("wb") as stream:
            stream.writelines(chunks)
        if path.exists():
            path.open("ab").close()  # which fails if it is write-protected
            shutil.copymode(path, temporary)


@contextmanager
def reading(path: Path, remedy: str = "Restore it from a backup.") -> Iterator[None]:
    """Turn the failures of a stored file into one message. remedy: what to do about damage."""
    try:
        yield
    except FileNotFoundError as error:
        raise PosmiError(f"{path} is missing. It may have been deleted.") from error
    except OSError as error:
        raise PosmiError(f"{path} cannot be read. {error.strerror or error}.") from error
    except (ValueError, LookupError, TypeError, RecursionError, SafetensorError) as error:
        raise DamageError(f"{path} is damaged and cannot be read. {remedy}") from error


def _checksum(content: np.ndarray | str) -> int:
    if isinstance(content, str):
        return zlib.crc32(content.encode())
    return zlib.crc32(content.ravel().data, _checksum(f"{content.dtype} {content.shape}"))


def _contents(
    arrays: Mapping[str, np.ndarray], values: Any
) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    arrays, text = {name: np.ascontiguousarray(x) for name, x in arrays.items()}, json.dumps(values)
    checksums = {name: _checksum(array) for name, array in arrays.items()} | {"": _checksum(text)}
    return arrays, {"values": text, "checksums": json.dumps(checksums)}


def encode_arrays(arrays: Mapping[str, np.ndarray], values: Any = None) -> bytes:
    """What `save_arrays` would write."""
    return save(*_contents(arrays, values))


def save_arrays(
    path: Path, arrays: Mapping[str, np.ndarray], values: Any = None, durable: bool = True
) -> None:
    """As safetensors, with a checksum for each. `values` is JSON that changes with the arrays."""
    arrays, metadata = _contents(arrays, values)
    # The library writes a temporary file of its own, which a folder of ours keeps in sight.
    with replacing(path, durable) as temporary, scratch_folder(path) as folder:
        try:
            save_file(arrays, folder / "arrays", metadata)
        except SafetensorError as error:
            if not (code := re.search(r"os error (\d+)", str(error))):
                raise
            raise OSError(int(code[1]), os.strerror(int(code[1]))) from error
        rename(folder / "arrays", temporary)


def load_arrays(
    path: Path, wanted: Callable[[str], bool] = bool, remedy: str = "Restore it from a backup."
) -> tuple[dict[str, np.ndarray], Any]:
    """The wanted arrays, checked, and the values. Files of format 1 have no checksums."""
    with reading(path, remedy), safe_open(path, framework="numpy") as file:
        metadata, names = file.metadata(), file.keys()
        arrays = {name: file.get_tensor(name) for name in filter(wanted, names)}
        if len(metadata) > 1:
            stored, found = json.loads(metadata["checksums"]), {**arrays, "": metadata["values"]}
            if {*stored} != {*names, ""} or any(
                stored[n] != _checksum(x) for n, x in found.items()
            ):
                raise ValueError("A checksum differs.")
        return arrays, json.loads(metadata["values"])
