"""The bytes of a run's log of edits, and what can be recovered when they are damaged.

The file is JSON. Each step has a line and a checksum to itself, so damage costs only the steps
that it touches. Step 0 holds the inherited edits. Formats 1 and 3 had no checksums.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, NonNegativeInt

from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import Add, Checks, Edit, NarrowTokens, TagTokens
from posmi_core.model.log import EditLog, EditStep
from posmi_core.store.versions import FORMAT, Record
from posmi_core.support.errors import DamageError, PosmiError, counted

NO_DATE = datetime(1970, 1, 1, tzinfo=UTC)


class StoredLog(NamedTuple):
    log: EditLog  # all that is sound. A step that says so stands in for any that are lost
    damage: str | None = None  # the message for the user


class _Line(BaseModel):
    number: NonNegativeInt
    last: NonNegativeInt  # the last step's number, which shows if the end of the file is missing
    clusters: NonNegativeInt  # before the step. Later steps need their numbers if it is lost
    step: EditStep


class _LogWithoutChecksums(Record):
    inherited: tuple[Edit, ...] = ()
    entries: list[EditStep]


def _checksum(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _lines(log: EditLog) -> Iterator[_Line]:
    inherited = EditStep(id="", made=NO_DATE, summary="", edits=list(log.inherited))
    clusters = len(log.names)
    for number, step in enumerate([inherited, *log.entries]):
        yield _Line(number=number, last=len(log.entries), clusters=clusters, step=step)
        clusters += sum(isinstance(edit, Add) for edit in step.edits)


def encode(log: EditLog) -> str:
    fields = (line.model_dump(mode="json") for line in _lines(log))
    lines = ",\n".join(json.dumps({"checksum": _checksum(line)} | line) for line in fields)
    return f'{{"format": {FORMAT}, "steps": [\n{lines}\n]}}\n'


def damaged_name(data: bytes) -> str:
    """Return the name that a damaged file is set aside under."""
    return f"edits-{hashlib.sha256(data).hexdigest()[:8]}.damaged"


def _objects(data: bytes) -> Iterator[Any]:
    """Yield whatever parses as JSON where a step begins, however the file is laid out."""
    text, decoder = data.decode(errors="replace"), json.JSONDecoder()
    for start in re.finditer(r'\{\s*"checksum"', text):
        with suppress(ValueError):
            yield decoder.raw_decode(text, start.start())[0]


def _sound_lines(data: bytes, path: Path, names: tuple[str, ...]) -> dict[int, _Line]:
    """Return the steps that are as they were written, by number."""
    if not (found := list(_objects(data))):
        with suppress(DamageError):
            old = _LogWithoutChecksums.decode(data, path)
            log = EditLog(names, old.inherited, tuple(old.entries))
            return dict(enumerate(_lines(log)))
    elif version := re.match(rb'\s*\{\s*"format": (\d{1,9})', data):
        Record.decode(b'{"format": %d}' % int(version[1]), path)  # which refuses a newer one
    lines = {}
    for fields in found:
        if fields.pop("checksum") == _checksum(fields):
            with suppress(ValueError):
                lines[fields["number"]] = _Line.model_validate(fields)
    return lines


def _usable(lines: dict[int, _Line], names: tuple[str, ...], tokens: int | None) -> set[int]:
    """Return the numbers of the steps that can be applied, given those that are lost."""
    corrections, usable = Corrections(names), set[int]()
    for number, line in sorted(lines.items()):
        edit_count = len(corrections.edits)
        try:
            for edit in [Add()] * (line.clusters - len(corrections.names)) + line.step.edits:
                corrections.apply(edit)
                if tokens is not None and _last_position(edit) >= tokens:
                    raise PosmiError("An answer lies beyond the end of the corpus.")
            usable.add(number)
        except (PosmiError, ValueError):
            corrections = Corrections(names, corrections.edits[:edit_count])
    return usable


def _last_position(edit: Edit) -> int:
    """Return the last position in the corpus that an edit is about, or -1."""
    if isinstance(edit, Checks):
        return max([*edit.positions, *edit.skipped], default=-1)
    if isinstance(edit, NarrowTokens) or (isinstance(edit, TagTokens) and not edit.sentence):
        return max(edit.positions, default=-1)
    return -1


def decode(data: bytes, path: Path, names: tuple[str, ...], tokens: int | None) -> StoredLog:
    """names: of the clusters before any edit. tokens: the corpus's size, if it is known."""
    lines = _sound_lines(data, path, names)
    usable, last = _usable(lines, names, tokens), max((x.last for x in lines.values()), default=0)
    inherited = tuple(lines[0].step.edits) if 0 in usable else ()
    clusters = len(names) + sum(isinstance(edit, Add) for edit in inherited)
    entries, aside = list[EditStep](), damaged_name(data)
    for is_usable, group in groupby(range(0 in usable, last + 1), usable.__contains__):
        numbers = list(group)
        if is_usable:
            steps = [lines[number].step for number in numbers]
        else:
            following = lines[numbers[-1] + 1].clusters if numbers[-1] < last else clusters
            lost = counted(len(numbers), "step") if lines else "every step"
            summary = f"Lost {lost} to damage; the damaged file is {aside}"
            added: list[Edit] = [Add()] * (following - clusters)
            made = entries[-1].made if entries else NO_DATE
            steps = [EditStep(id=f"lost-{numbers[0]}", made=made, summary=summary, edits=added)]
        clusters += sum(isinstance(edit, Add) for step in steps for edit in step.edits)
        entries += steps
    log = EditLog(names, inherited, tuple(entries))
    if len(usable) > last:
        return StoredLog(log)
    recovered = f"{len(usable - {0}):,} of its {counted(last, 'step')}" if lines else "None of it"
    return StoredLog(
        log,
        f"{path} is damaged. {recovered} could be recovered"
        f"{', but not what the run inherited' * (bool(lines) and 0 not in usable)}, and the run "
        "cannot be exported. Restore the file from a backup, or accept the loss (`posmi edit RUN "
        f"--accept-loss`). That, or any edit, sets the file aside as {aside}.",
    )
