"""What was deleted, until it is restored or the trash is emptied.

Each deletion has a folder, laid out as a workspace. It takes only renames, and so no room.
"""

import json
import secrets
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from posmi_core.store import corpora
from posmi_core.store.layout import Layout
from posmi_core.store.records import RECORD, read_name
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote


class Deleted(NamedTuple):
    id: str
    kind: Literal["corpus", "experiment", "run"]
    name: str
    runs: int  # how many went with it
    deleted: datetime
    bytes: int


def new_bin(layout: Layout) -> Path:
    """Where to put things that are to be restored together."""
    return layout.trash / f"t{secrets.token_hex(4)[:7]}"


def put(path: Path, bin: Path) -> None:
    """Move a corpus's or a run's folder, or a grid's file, into a bin."""
    (bin / path.parent.name).mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):  # it was deleted twice at once
        disk.rename(path, bin / path.parent.name / path.name)


def _field(path: Path, key: str) -> str:
    """One field of a JSON file, or "" if the file is damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads(path.read_bytes())[key])
    return ""


def _describe(bin: Path) -> Deleted | None:
    held = Layout(bin)
    runs, size = disk.subfolders(held.runs), sum(p.stat().st_size for p in bin.glob("*/**/*.*"))
    facts = len(runs), datetime.fromtimestamp(bin.stat().st_mtime, UTC), size
    for folder in disk.subfolders(held.corpora):
        return Deleted(bin.name, "corpus", _field(folder / corpora.RECORD, "name"), *facts)
    for path in held.grids.glob("*.json"):
        return Deleted(bin.name, "experiment", _field(path, "title"), *facts)
    return Deleted(bin.name, "run", read_name(runs[0]), *facts) if runs else None


def contents(layout: Layout) -> list[Deleted]:
    """What is in the trash, the latest first."""
    found = []
    for bin in disk.subfolders(layout.trash):
        with suppress(FileNotFoundError):  # it is being restored
            found.append(_describe(bin))
    return sorted(filter(None, found), key=lambda entry: entry.deleted, reverse=True)


def restore(layout: Layout, reference: str) -> Deleted:
    """Put something back, by its id in the trash, or by its name or its own id."""
    found = [
        entry
        for entry in contents(layout)
        if reference in (entry.id, entry.name)
        or (
            entry.kind == "run"
            and reference in disk.subfolder_names(layout.trash / entry.id / "runs")
        )
    ]
    if len(found) != 1:
        ids = ", ".join(entry.id for entry in found)
        raise PosmiError(
            f"{quote(reference)} could be any of {ids}. Give one of these."
            if found
            else f"{quote(reference)} is not in the trash. It may have been restored already."
        )
    bin = layout.trash / found[0].id
    for folder in disk.subfolders(bin / "runs"):
        _bring_corpus(layout, _field(folder / RECORD, "corpus"), bin)
    for path in sorted(bin.glob("*/[!.]*")):  # corpora come before their runs
        if not (home := layout.root / path.relative_to(bin)).exists():  # it may be back already
            home.parent.mkdir(exist_ok=True)
            disk.rename(path, home)
    disk.remove_folder(bin)
    return found[0]


def _bring_corpus(layout: Layout, digest: str, bin: Path) -> None:
    """Copy a run's corpus back from the trash, if it was deleted after the run was."""
    if digest.isalnum() and not any(
        (place.corpora / digest).exists() for place in (layout, Layout(bin))
    ):
        if not (copies := list(layout.trash.glob(f"[!.]*/corpora/{digest}"))):
            raise PosmiError("The run's corpus is gone. Add that corpus again, then restore it.")
        with disk.new_folder(layout.corpora / digest) as folder:
            for path in copies[0].glob("[!.]*.*"):
                shutil.copyfile(path, folder / path.name)


def empty(layout: Layout, ids: list[str] | None = None) -> None:
    """Delete for good all that is in the trash, or only what has these ids."""
    for bin in disk.subfolders(layout.trash):
        if ids is None or bin.name in ids:
            disk.remove_folder(bin)
