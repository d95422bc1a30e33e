"""A pipeline for spaCy, as a zip or as a folder. spaCy is imported only when one is made."""

import io
import json
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile

from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

if TYPE_CHECKING:
    from posmi_core.model.model import Model
    from posmi_core.store.run import Run

NO_SPACY = "This export needs spaCy, which `pip install 'posmi[spacy]'` adds."


def has_spacy() -> bool:
    return find_spec("spacy") is not None


def zipped_pipeline(run: "Run | Model") -> bytes:
    if not has_spacy():
        raise PosmiError(NO_SPACY)
    from posmi_core.exports.spacy.pipeline import write_pipeline

    with TemporaryDirectory() as folder, ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as zipped:
        write_pipeline(run, Path(folder))
        for path in sorted(Path(folder).rglob("*")):
            zipped.write(path, path.relative_to(folder))
    return data.getvalue()


def _is_ours(folder: Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        return "posmi" in json.loads((folder / "meta.json").read_bytes())
    return False


def check_folder(folder: str | os.PathLike[str]) -> None:
    path = Path(folder)
    with disk.writing(path):
        if Path.cwd().is_relative_to(path.resolve()):
            raise PosmiError("A pipeline replaces its folder, so it cannot be the current one.")
        if path.exists() and not (path.is_dir() and (_is_ours(path) or not any(path.iterdir()))):
            raise PosmiError(
                f"{path} is there already, and is no pipeline of posmi's. Name a new folder."
            )


def unzip(data: bytes, folder: str | os.PathLike[str]) -> None:
    """Write the folder whole or not at all. It keeps whatever else the user has put in it."""
    path = Path(folder).resolve()
    with (
        disk.writing(path),
        ZipFile(io.BytesIO(data)) as zipped,
        disk.replacing_folder(path) as new,
    ):
        zipped.extractall(new)
