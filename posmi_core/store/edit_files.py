"""A run's log of edits as a file, and beside it the scores that the edits lead to."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from posmi_core.model.log import EditLog
from posmi_core.store import corpora, log_format
from posmi_core.store.log_format import StoredLog
from posmi_core.store.versions import Record
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

EDITS, SUMMARY = "edits.json", "scores.json"


class EditedScores(Record):
    """What lists show of an edited run, so that they need not compute its labels."""

    log: str  # the digest of the file of edits that it describes
    scores: dict[str, float]
    clusters: int  # how many are in use


class LogFacts(NamedTuple):
    """What lists need to know of a log. Many more of these than of logs fit in memory."""

    is_edited: bool = False
    has_inherited: bool = False
    damage: str | None = None


_known_facts: dict[Path, tuple[str, LogFacts]] = {}  # by run, with the digest of its log


def log_bytes(folder: Path) -> bytes | None:
    with disk.reading(folder / EDITS), suppress(FileNotFoundError):
        return (folder / EDITS).read_bytes()
    return None


def read_log(folder: Path, names: tuple[str, ...], corpus_folder: Path) -> StoredLog:
    """Return the same object for as long as the file stays the same."""
    return _decode(log_bytes(folder), folder / EDITS, names, corpus_folder)


def read_facts(folder: Path, names: tuple[str, ...], corpus_folder: Path) -> LogFacts:
    """Decode the log only if it has changed since the last call."""
    digest, known = _digest(data := log_bytes(folder)), _known_facts.get(folder)
    if not known or known[0] != digest:
        log, damage = _decode(data, folder / EDITS, names, corpus_folder)
        known = _known_facts[folder] = digest, LogFacts(log.is_edited, bool(log.inherited), damage)
    return known[1]


@lru_cache(maxsize=16)
def _decode(data: bytes | None, path: Path, names: tuple[str, ...], corpus: Path) -> StoredLog:
    if data is None:
        return StoredLog(EditLog(names))
    tokens = None
    with suppress(PosmiError):  # a corpus that is damaged has its own message
        tokens = corpora.CorpusRecord.load(corpus / corpora.RECORD).tokens
    return log_format.decode(data, path, names, tokens)


def write_log(folder: Path, log: EditLog) -> None:
    """An empty log leaves no file."""
    if not (log.inherited or log.entries):
        for name in (EDITS, SUMMARY):
            (folder / name).unlink(missing_ok=True)
        return
    disk.write_text(folder / EDITS, log_format.encode(log))


def set_aside(folder: Path) -> Path:
    """Keep a copy of a damaged log, since someone may yet mend it. Returns where."""
    data = log_bytes(folder) or b""
    disk.write_output(path := folder / log_format.damaged_name(data), [data])
    return path


def _digest(log: bytes | None) -> str:
    return hashlib.sha256(log or b"").hexdigest()[:16]


def read_summary(folder: Path) -> EditedScores | None:
    """Return that of the present log, if it has been stored."""
    with suppress(PosmiError):
        if (summary := EditedScores.load(folder / SUMMARY)).log == _digest(log_bytes(folder)):
            return summary
    return None


def write_summary(folder: Path, scores: dict[str, float], clusters: int) -> None:
    """Describe the present log, if there is one and the disk allows."""
    if (folder / EDITS).exists():
        with suppress(OSError):
            digest = _digest(log_bytes(folder))
            summary = EditedScores(log=digest, scores=scores, clusters=clusters)
            summary.save(folder / SUMMARY, durable=False)
