"""The user's own text or dictionary, written again with classes added."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from posmi_core.analysis.tables import to_csv
from posmi_core.corpus.containers import Unpacker
from posmi_core.corpus.dictionaries import dictionary_files, is_dictionary
from posmi_core.corpus.files import FileLayout, FileLike, InputFile, Upload
from posmi_core.corpus.tables.frames import FIRST_LINE, FrameFile
from posmi_core.exports.filling import new_columns
from posmi_core.exports.filling.filler import PROBABILITY, TAG, Guess, Request
from posmi_core.exports.filling.fillers import filler_for
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.support import disk
from posmi_core.support.errors import ReadError

UNNAMED = (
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


def _fill_frame(
    source: Run | Model,
    frame: pd.DataFrame,
    layout: FileLayout,
    format: str | None,
    tag_column: str | int | None,
) -> pd.DataFrame:
    file = FrameFile(frame)
    file.layout, file.like = layout, session_of(source).model.splitting
    request = Request(source, file, _column_key(tag_column), file)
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
    if isinstance(given, str | os.PathLike) and os.path.isdir(given):
        raise ReadError(os.fspath(given), None, "this is a folder. Fill its files one at a time.")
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
        filler = filler_for(request := Request(source, file, column, again), format)
        filled = filler.fill(request)
        guesses, kept, notes = guesses + filled.guesses, kept + filled.kept, [*notes, *filled.notes]
        notes += file.warnings
        if not isinstance(filled.into, bytes):
            cells = new_columns.new_cells(filled.into, filled.guesses)
            if file.sheet is None:
                data = new_columns.in_text(filled.into, cells)
            else:
                sheets[file.sheet] = cells
        elif is_workbook:
            raise file.error(None, "a workbook can only be filled as a table.")
        else:
            data = filled.into
    numbers = {name for number, name in enumerate(model.cluster_names) if name == str(number)}
    notes += [UNNAMED] * any(not numbers.isdisjoint(guess.tag.split()) for guess in guesses)
    data = new_columns.in_workbook(whole, sheets) if is_workbook else data
    return FilledFile(data, filler.title, guesses, kept, tuple(dict.fromkeys(notes)))


def fill(
    run: Run | Model,
    file: FileLike | pd.DataFrame,
    output: str | os.PathLike[str] | None = None,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    tier: str | Sequence[str] | None = None,
    word_column: str | int | None = None,
    header: bool | None = None,
    tag_column: str | int | None = None,
) -> pd.DataFrame:
    """Write a text or a dictionary again, with classes added and marked as guesses.

    Args:
        run: A run or a model.
        file: A table, a dictionary, or a text from FLEx, ELAN or Toolbox; or a DataFrame.
        output: Where to write the new file. A DataFrame is written as CSV.
        format: By default it is recognised.
        encoding: That of the file, and so of the new one.
        tier: The tiers or markers that hold the text. A name may hold *.
        word_column: The header or number of a table's words.
        header: Whether a table's first row is one. By default it is recognised.
        tag_column: The column or tier with the user's own classes.

    Returns:
        A DataFrame comes back with the columns posmi_tag and posmi_probability. For a file, there
        is a row for each guess, with its line, its word and those two.

    Example:
        >>> table = posmi.tokens(run)[["sentence", "word"]]
        >>> list(posmi.fill(run, table))
        ['sentence', 'word', 'posmi_tag', 'posmi_probability']
    """
    layout = FileLayout.of(tier, word_column, header)
    if isinstance(file, pd.DataFrame):
        table = _fill_frame(run, file, layout, format, tag_column)
        if output is not None:
            disk.write_output(output, [to_csv(table)])
        return table
    filled = fill_file(run, file, layout, format, encoding, tag_column)
    if output is not None:
        disk.write_output(output, [filled.data])
    return filled.table()
