"""Writing classes into the user's own files, for Python programs."""

import os
from collections.abc import Sequence

import pandas as pd

from posmi_core.analysis.tables import to_csv
from posmi_core.corpus.files import FileLayout, FileLike
from posmi_core.exports.filling import fill_file, fill_frame
from posmi_core.model.model import Model
from posmi_core.store.run import Run
from posmi_core.support import disk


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
        table = fill_frame(run, file, layout, format, tag_column)
        if output is not None:
            disk.write_output(output, [to_csv(table)])
        return table
    filled = fill_file(run, file, layout, format, encoding, tag_column)
    if output is not None:
        disk.write_output(output, [filled.data])
    return filled.table()
