"""A run's log of edits as a file, and beside it the scores that the edits lead to."""

import hashlib
import json
import secrets
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from posmi_core.model.edits import Edit
from posmi_core.model.log import EditLog, EditStep
from posmi_core.store import corpora
from posmi_core.store.versions import FORMAT, Record
from posmi_core.support import disk
from posmi_core.support.errors import DamageError, PosmiError

EDITS, SUMMARY = "edits.json", "scores.json"
_EDITS = TypeAdapter(tuple[Edit, ...])


class _LogRecord(Record):
    remedy = "Restore it from a backup. Until then, or the next edit, the run has no edits."

    inherited: tuple[Edit, ...] = ()
    entries: tuple[EditStep, ...] = ()


class StoredLog(NamedTuple):
    log: EditLog  # which is empty if the file is damaged
    damage: str | None = None  # the message for the user


class EditedScores(Record):
    """What lists show of an edited run, so that they need not compute its labels."""

    log: str  # the digest of the file of edits that it describes
    scores: dict[str, float]
    clusters: int  # how many are in use


def log_bytes(folder: Path) -> bytes | None:
    with disk.reading(folder / EDITS), suppress(FileNotFoundError):
        return (folder / EDITS).read_bytes()
    return None


def read_log(folder: Path, names: tuple[str, ...], corpus_folder: Path) -> StoredLog:
    """Return the same object for as long as the file stays the same."""
    return _decode(log_bytes(folder), folder / EDITS, names, corpus_folder)


@lru_cache(maxsize=16)
def _decode(data: bytes | None, path: Path, names: tuple[str, ...], corpus: Path) -> StoredLog:
    if data is None:
        return StoredLog(EditLog(names))
    try:
        record = _LogRecord.decode(data, path)
        log = EditLog(names, record.inherited, record.entries)
        with disk.reading(path, _LogRecord.remedy):
            _check(log, corpus)
    except DamageError as error:
        return StoredLog(EditLog(names), str(error))
    return StoredLog(log)


def _check(log: EditLog, corpus_folder: Path) -> None:
    try:
        positions = [*log.corrections.answers, *log.corrections.checks]
    except PosmiError as error:
        raise ValueError("An edit names a cluster that the run lacks.") from error
    with suppress(PosmiError):  # a corpus that is damaged has its own message
        record = corpora.CorpusRecord.load(corpus_folder / corpora.RECORD) if positions else None
        if record and max(positions) >= record.tokens:
            raise ValueError("An answer lies beyond the end of the corpus.")


def write_log(folder: Path, log: EditLog) -> None:
    """Write JSON in which each step has a line to itself. An empty log leaves no file."""
    if not (log.inherited or log.entries):
        for name in (EDITS, SUMMARY):
            (folder / name).unlink(missing_ok=True)
        return
    inherited = json.dumps(_EDITS.dump_python(log.inherited, mode="json"))
    steps = ",\n".join(json.dumps(step.model_dump(mode="json")) for step in log.entries)
    text = f'{{"format": {FORMAT},\n"inherited": {inherited},\n"entries": [\n{steps}\n]}}\n'
    disk.write_text(folder / EDITS, text)


def set_aside(folder: Path) -> None:
    """Keep a damaged log under another name, since someone may yet mend it."""
    disk.rename(folder / EDITS, folder / f"edits-{secrets.token_hex(4)}.damaged")


def _digest(folder: Path) -> str:
    return hashlib.sha256(log_bytes(folder) or b"").hexdigest()[:16]


def read_summary(folder: Path) -> EditedScores | None:
    """Return that of the present log, if it has been stored."""
    with suppress(PosmiError):
        if (summary := EditedScores.load(folder / SUMMARY)).log == _digest(folder):
            return summary
    return None


def write_summary(folder: Path, scores: dict[str, float], clusters: int) -> None:
    """Describe the present log, if there is one and the disk allows."""
    if (folder / EDITS).exists():
        with suppress(OSError):
            summary = EditedScores(log=_digest(folder), scores=scores, clusters=clusters)
            summary.save(folder / SUMMARY, durable=False)
