"""The user's own text or dictionary, written again with classes added."""

import os
from dataclasses import dataclass

import pandas as pd

from posmi_core.corpus.containers import Unpacker
from posmi_core.corpus.dictionaries import dictionary_files, is_dictionary
from posmi_core.corpus.files import FileLayout, FileLike, InputFile, Upload
from posmi_core.corpus.tables.frames import FIRST_LINE, FrameFile
from posmi_core.exports.filling import new_columns
from posmi_core.exports.filling.filler import PROBABILITY, TAG, FillRequest, Guess
from posmi_core.exports.filling.fillers import filler_for
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.support.errors import ReadError

NUMBERS_WERE_WRITTEN = (
    "Some of the run's classes have no name, so their numbers were written. Name the clusters, or "
    "teach the run your own classes, and fill the file again."
)


@dataclass(frozen=True)
class FilledFile:
    data: bytes
    title: str  # of its format
    guesses: list[Guess]
    kept: int
    notes: tuple[str, ...]

    def table(self) -> pd.DataFrame:
        return guess_table(self.guesses)


def guess_table(guesses: list[Guess]) -> pd.DataFrame:
    return pd.DataFrame(guesses, columns=["line", "word", TAG, PROBABILITY])


def _column_key(tag_column: str | int | None) -> str | None:
    return None if tag_column is None else str(tag_column).strip().lower()


def fill_frame(
    source: Run | Model,
    frame: pd.DataFrame,
    layout: FileLayout,
    format: str | None,
    tag_column: str | int | None,
) -> pd.DataFrame:
    """Return a copy of a DataFrame with columns for the guesses and their probabilities."""
    file = FrameFile(frame)
    file.layout, file.like = layout, session_of(source).model.splitting
    request = FillRequest(source, file, _column_key(tag_column), file)
    added = guess_table(filler_for(request, format).fill(request).guesses).set_index("line")
    added = added.reindex(range(FIRST_LINE, FIRST_LINE + len(frame)))
    return frame.assign(**{name: added[name].to_numpy() for name in (TAG, PROBABILITY)})


def fill_file(
    source: Run | Model,
    given: FileLike,
    layout: FileLayout,
    format: str | None = None,
    encoding: str = "utf-8",
    tag_column: str | int | None = None,
) -> FilledFile:
    """Return the bytes of a file with guesses added, and what they were."""
    if isinstance(given, str | os.PathLike) and os.path.isdir(given):
        raise ReadError(os.fspath(given), None, "this is a folder. Fill its files one at a time.")
    if isinstance(source, Run):
        source.require_all_edits()
    whole, model = InputFile(given, encoding), session_of(source).model
    again = whole.again if isinstance(whole.again, Upload) else given  # a pipe has been read
    parts = list(Unpacker(encoding).files(again))
    is_workbook = parts[0].sheet is not None and parts[0].name.startswith(f"{whole.name}, ")
    if not is_workbook and (len(parts) > 1 or parts[0].again != whole.again):
        raise whole.error(None, "posmi cannot write into an archive or a document. Unpack it.")
    column = _column_key(tag_column)
    if is_workbook and (format == "dictionary" or (not format and is_dictionary(again))):
        parts = dictionary_files(again, encoding, layout, column).files
    data, sheets, guesses, kept, notes = b"", {}, list[Guess](), 0, list[str]()
    for file in parts:
        file.layout, file.like = layout, model.splitting
        filler = filler_for(request := FillRequest(source, file, column, again), format)
        filled = filler.fill(request)
        guesses, kept, notes = guesses + filled.guesses, kept + filled.kept, [*notes, *filled.notes]
        notes += file.warnings
        if not isinstance(filled.output, bytes):
            cells = new_columns.new_cells(filled.output, filled.guesses)
            if file.sheet is None:
                data = new_columns.text_with_cells(filled.output, cells)
            else:
                sheets[file.sheet] = cells
        elif is_workbook:
            raise file.error(None, "a workbook can only be filled as a table.")
        else:
            data = filled.output
    numbers = {name for number, name in enumerate(model.cluster_names) if name == str(number)}
    notes += [NUMBERS_WERE_WRITTEN] * any(
        not numbers.isdisjoint(guess.tag.split()) for guess in guesses
    )
    data = new_columns.workbook_with_cells(whole, sheets) if is_workbook else data
    return FilledFile(data, filler.title, guesses, kept, tuple(dict.fromkeys(notes)))
