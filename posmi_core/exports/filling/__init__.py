"""The user's own text or dictionary, written again with classes added."""

import os
from dataclasses import dataclass

import pandas as pd

from posmi_core.corpus.containers import Unpacker
from posmi_core.corpus.dictionaries import dictionary_files, is_dictionary
from posmi_core.corpus.files import FileLayout, FileLike, InputFile, Upload, column_key
from posmi_core.corpus.tables.frames import FIRST_LINE, FrameFile
from posmi_core.exports.filling import new_columns
from posmi_core.exports.filling.filler import PROBABILITY, TAG, FillRequest, FillResult, Guess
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


def fill_frame(
    source: Run | Model,
    frame: pd.DataFrame,
    layout: FileLayout,
    format: str | None,
    tag_column: str | int | None,
) -> pd.DataFrame:
    """Return a copy of a DataFrame with columns for the guesses and their probabilities."""
    if isinstance(source, Run):
        source.require_all_edits()
    file = FrameFile(frame)
    file.layout, file.like = layout, session_of(source).model.splitting
    request = FillRequest(source, file, column_key(tag_column), file)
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
    given = whole.source if isinstance(whole.source, Upload) else given  # a pipe has been read
    parts, column = _parts(whole, given), column_key(tag_column)
    is_workbook = parts[0].sheet is not None
    if is_workbook and (format == "dictionary" or (not format and is_dictionary(given))):
        parts = dictionary_files(given, encoding, layout, column).files

    results, notes = dict[InputFile, FillResult](), list[str]()
    for file in parts:
        file.layout, file.like = layout, model.splitting
        request = FillRequest(source, file, column, given)
        filler = filler_for(request, format)
        results[file] = filler.fill(request)
        notes += [*results[file].notes, *file.warnings]

    guesses = [guess for result in results.values() for guess in result.guesses]
    numbers = {name for number, name in enumerate(model.cluster_names) if name == str(number)}
    if any(not numbers.isdisjoint(guess.tag.split()) for guess in guesses):
        notes.append(NUMBERS_WERE_WRITTEN)
    data = _filled_workbook(whole, results) if is_workbook else _filled_text(results[parts[0]])
    kept = sum(result.kept for result in results.values())
    return FilledFile(data, filler.title, guesses, kept, tuple(dict.fromkeys(notes)))


def _parts(whole: InputFile, given: FileLike) -> list[InputFile]:
    """A workbook's sheets, or else the file itself. Anything else that is packed is refused."""
    parts = list(Unpacker(whole.encoding).files(given))
    is_workbook = parts[0].sheet is not None and parts[0].name.startswith(f"{whole.name}, ")
    if not is_workbook and (len(parts) > 1 or parts[0].source != whole.source):
        raise whole.error(None, "posmi cannot write into an archive or a document. Unpack it.")
    return parts


def _filled_text(result: FillResult) -> bytes:
    if isinstance(table := result.output, bytes):
        return table
    return new_columns.text_with_cells(table, new_columns.new_cells(table, result.guesses))


def _filled_workbook(book: InputFile, results: dict[InputFile, FillResult]) -> bytes:
    sheets = {}
    for file, result in results.items():
        if isinstance(result.output, bytes):
            raise file.error(None, "a workbook can only be filled as a table.")
        sheets[file.sheet or ""] = new_columns.new_cells(result.output, result.guesses)
    return new_columns.workbook_with_cells(book, sheets)
