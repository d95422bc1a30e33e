"""ELAN's tab-delimited text: an annotation to a row, or a column for each tier."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.elan.annotations import Annotation, Tier, Timeline
from posmi_core.corpus.formats.tiers import Role, role_of
from posmi_core.corpus.tables.headers import HEADER_DEPTH
from posmi_core.corpus.tables.names import header_key
from posmi_core.corpus.tables.table import Table, candidate_tables, cell_of, share_of_phrases

TIME = re.compile(r"(?:(\d{1,4}):(\d\d):)?(\d{1,12})(?:[.,](\d{1,3})|(:\d\d))?")
TIME_HEADER = re.compile(r"(?i)(begin time|end time|duration)\b|.* - (hh:mm:ss|ss\.msec|msec|PAL)")
MEDIA = re.compile(r'"?#(file:|\w+://|.* -- offset)')
FILE_HEADERS = ("file", "filepath", "filename")
RECORDING = 10**10  # milliseconds between the files of one export, to keep them in order


class ExportShape(NamedTuple):
    table: Table  # with a header only if each tier has a column
    times: list[int]  # which the user may have left out
    end: int


def _milliseconds(cell: str) -> int:
    if not (time := TIME.fullmatch(cell)):
        raise ValueError(cell)
    hours, minutes, seconds, fraction, _ = time.groups()
    if hours is fraction is None:
        return int(seconds)
    whole = 3_600 * int(hours or 0) + 60 * int(minutes or 0) + int(seconds)
    return 1_000 * whole + int((fraction or "").ljust(3, "0"))


def shape_of(file: InputFile) -> ExportShape | None:
    """How an export is laid out, or None if the file is none."""
    for table in candidate_tables(file):
        if table.separator != " " and (
            shape := _by_columns(table) or _by_rows(table) or _untimed(table)
        ):
            return shape
    return None


def _by_columns(table: Table) -> ExportShape | None:
    for depth, row in enumerate(table.sample[:HEADER_DEPTH]):
        times = [column for column, name in enumerate(row) if TIME_HEADER.match(name)]
        keys = {header_key(name) for name in row}
        if not len(row) > len(times) > 1 or keys & {"tier", "tiername"}:
            continue
        if times[0] == 0 or role_of(row[0]) is not Role.UNKNOWN:  # else column 0 may list tiers
            times.sort(key=lambda c: (row[c][:3].lower() != "beg", row[c][:3].lower() != "end"))
            kinds = [row[column].partition(" - ")[0] for column in times]
            ends = (c for c, kind in zip(times, kinds, strict=True) if kind != kinds[0])
            return ExportShape(table.headed_by(depth), times, next(ends, times[0]))
    return None


def _by_rows(table: Table) -> ExportShape | None:
    """Whole numbers are times only if they add up, and other numbers if they run forwards."""
    rows = [row for row in table.sample if len(row) > 2 and not MEDIA.match(row[0])]
    rows = rows[not any(map(TIME.fullmatch, rows[0])) :] if rows else []  # a header
    first = next((c for c in (1, 2) if rows and all(TIME.fullmatch(r[c]) for r in rows)), None)
    if first is None or 2 * len(rows) < len(table.sample) - HEADER_DEPTH:
        return None
    times = [first]
    while all(len(row) > times[-1] + 1 and TIME.fullmatch(row[times[-1] + 1]) for row in rows):
        times.append(times[-1] + 1)
    kinds = [re.sub(r"\d+", "", rows[0][column]) for column in times]
    same = [column for column, kind in zip(times, kinds, strict=True) if kind == kinds[0]]
    spans = [[_milliseconds(row[column]) for column in same[:3]] for row in rows]
    adding_up = len(same) > 2 and all(abs(b - a - length) < 3 for a, b, length in spans)
    forwards = len(same) > 1 and all(span[0] <= span[1] for span in spans)
    names = {row[0] for row in rows}
    few = len(names) <= max(0.8 * len(rows), 1) or all("@" in name for name in names)
    few |= any(TIME_HEADER.match(cell) for row in table.sample[:HEADER_DEPTH] for cell in row[1:])
    timed = adding_up or (":" in kinds[0] and few) or (kinds[0] and forwards and few)
    worded = any(any(row[times[-1] + 1 :]) for row in rows) and not any(map(str.isdecimal, names))
    return ExportShape(table, times, same[min(1, len(same) - 1)]) if timed and worded else None


def _untimed(table: Table) -> ExportShape | None:
    """A tier's name, perhaps a speaker, and an annotation. The rows of each tier stand together."""
    rows = [row for row in table.sample if not MEDIA.match(row[0])]
    names = [name for name, _ in groupby(row[0] for row in rows)]
    grouped = len(set(names)) == len(names) <= len(rows) / 2 and table.width in (2, 3)
    if not grouped:
        return None
    spoken = [row[-1] for row in rows if role_of(row[0]) is Role.TEXT and len(row) == table.width]
    found = len(spoken) > 1 and share_of_phrases(spoken) > 0.5
    return ExportShape(table, [], 0) if found else None


def _rows(file: InputFile, shape: ExportShape) -> Iterator[tuple[int, list[str], int, int]]:
    """Yield each row's line, its cells, and its start and end in milliseconds."""
    table, begun = shape.table, False
    for number, row in table.rows():
        if not any(row) or MEDIA.match(row[0]):
            continue
        if not shape.times:
            yield number, row, 0, 0
            continue
        try:
            start, end = _milliseconds(row[shape.times[0]]), _milliseconds(row[shape.end])
        except (ValueError, IndexError):
            if begun:
                raise file.error(number, f"expected times in {table.shown(row)}.") from None
        else:
            begun = True
            yield number, row, start, end


def read_tiers(file: InputFile) -> list[Tier]:
    if (shape := shape_of(file)) is None:
        raise file.error(
            file.sample[0][0], "expected a tier's name, its times and a text, as ELAN exports them."
        )
    header, keys = shape.table.header, list(map(header_key, shape.table.header))
    value = shape.times[-1] + 1 if shape.times else shape.table.width - 1  # if there is no header
    has_speakers = not header and [*shape.times, value][0] == 2  # in the second column
    file_columns = [at for at, key in enumerate(keys) if key in FILE_HEADERS]
    file_column = next(iter(file_columns), None) if header else value + 1
    tier_columns = [at for at in range(len(header)) if at not in (*shape.times, *file_columns)]
    tiers, recordings = dict[str, Tier](), dict[str, int]()
    for number, row, start, end in _rows(file, shape):
        recording = cell if (cell := cell_of(row, file_column)).endswith(".eaf") else ""
        offset = RECORDING * recordings.setdefault(recording, len(recordings))
        for name, column in [(header[c], c) for c in tier_columns] if header else [(row[0], value)]:
            if text := cell_of(row, column):
                if name not in tiers:
                    tiers[name] = Tier(name, row[1] if has_speakers else "")
                annotation = Annotation(
                    tiers[name], text, offset + start, offset + end, line=number
                )
                tiers[name].annotations.append(annotation)
    if shape.times:
        _connect(list(tiers.values()), repeats=bool(header))
    return list(tiers.values())


def _connect(tiers: list[Tier], repeats: bool) -> None:
    """The export does not say which tier hangs from which. Names and times do."""
    by_speaker = defaultdict[str, dict[Role, Tier]](dict)
    for tier in tiers:
        by_speaker[tier.speaker].setdefault(tier.role, tier)
    for roles in by_speaker.values():
        text, words, classes = roles.get(Role.TEXT), roles.get(Role.WORDS), roles.get(Role.CLASSES)
        morphemes = roles.get(Role.MORPHEMES)
        if repeats and (words or morphemes):
            for tier in tiers:
                if tier.role in (Role.TEXT, Role.UNKNOWN) or (morphemes and tier is words):
                    _drop_repeats(tier)
        if text and words:
            _hang(words, text)
        above = words or text
        by_morpheme = morphemes and classes and len(morphemes.values) == len(classes.values)
        if classes and above and not (by_morpheme and len(classes.values) != len(above.values)):
            _hang(classes, above)
        if above and morphemes and morphemes.layer_role is Role.MORPHEMES:
            _hang(morphemes, above)
        if above and (glosses := roles.get(Role.GLOSSES)):
            by_morpheme = morphemes and morphemes.parent and len(glosses.values) > len(above.values)
            _hang(glosses, morphemes if morphemes and by_morpheme else above)


def _drop_repeats(tier: Tier) -> None:
    """ELAN can write an annotation again on the row of each of its parts."""
    kept = tier.annotations[:1]
    for annotation in tier.annotations[1:]:
        if annotation.value == kept[-1].value and annotation.span[0] <= kept[-1].span[1]:
            kept[-1].end = annotation.end
        else:
            kept.append(annotation)
    tier.annotations = kept


def _hang(tier: Tier, parent: Tier) -> None:
    """Make a tier the child of another, and each annotation that of the one at its time."""
    tier.parent, tier.divides, timeline = parent, tier.role is Role.WORDS, Timeline(parent)
    if [a.span for a in tier.annotations] == [a.span for a in parent.annotations]:
        for above, annotation in zip(parent.annotations, tier.annotations, strict=True):
            above.adopt(annotation)
        return
    for annotation in tier.annotations:
        if found := timeline.around(*annotation.span):
            found.adopt(annotation)
