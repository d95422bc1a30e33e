"""What the texts say of a user's dictionary, for Python programs and the commands."""

import os
from typing import Any

import pandas as pd

from posmi_core.analysis.tables import write_table
from posmi_core.api.editing import check_word_count
from posmi_core.corpus.dictionaries import entries_as_asked
from posmi_core.corpus.files import FileLike
from posmi_core.corpus.tables import FrameFile
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.teaching.dictionary_comparison import Comparison

Output = str | os.PathLike[str] | None


def _comparison(
    run: Run | Model, dictionary: FileLike | pd.DataFrame, reading: dict[str, Any]
) -> Comparison:
    source = FrameFile(dictionary) if isinstance(dictionary, pd.DataFrame) else dictionary
    return Comparison(session_of(run), entries_as_asked(source, **reading))


def _write_if_asked(table: pd.DataFrame, output: Output) -> pd.DataFrame:
    if output is not None:
        write_table(table, output, "Words")
    return table


def coverage(run: Run | Model, dictionary: FileLike | pd.DataFrame, **reading: Any) -> pd.DataFrame:
    """Count a dictionary's entries, and how much of a run's corpus they cover.

    Args:
        run: A run or a model.
        dictionary: LIFT, Toolbox, CLDF entries or a table; or a DataFrame.
        reading: Any of encoding, word_column, tag_column and header, as `fill` takes them.

    Returns:
        One row: how many entries there are, with_class, classes, affixes and phrases; how many are
        in_texts; and the percentages of the tokens whose word has a class (coverage), and has an
        entry at all (listed).

    Example:
        >>> entries = pd.DataFrame({"Headword": ["dog", "-s"], "POS": ["n", "suffix"]})
        >>> posmi.coverage(run, entries)["affixes"].item()
        1
    """
    return pd.DataFrame([_comparison(run, dictionary, reading).coverage()])


def missing(
    run: Run | Model,
    dictionary: FileLike | pd.DataFrame,
    count: int = 50,
    *,
    output: Output = None,
    **reading: Any,
) -> pd.DataFrame:
    """List the commonest words of a run's corpus that a dictionary lacks.

    Args:
        run: A run or a model. It does not change.
        dictionary: As `coverage` takes it. The guesses are in its own classes.
        count: How many to list.
        output: Also write the list, as xlsx if the name ends so, and otherwise as CSV.
        reading: As for `coverage`.

    Returns:
        A row per word: word, count, its likeliest class and that one's probability, and an example
        with its sentence's number and any reference and translation.

    Example:
        >>> list(posmi.missing(run, pd.DataFrame({"Headword": ["dog"]})))
        ['word', 'count', 'class', 'probability', 'sentence', 'example']
    """
    check_word_count(count)
    return _write_if_asked(_comparison(run, dictionary, reading).missing(count), output)


def contradicted(
    run: Run | Model,
    dictionary: FileLike | pd.DataFrame,
    count: int = 50,
    *,
    output: Output = None,
    **reading: Any,
) -> pd.DataFrame:
    """List the entries of a dictionary whose words are used as those of another class are.

    Args:
        run: A run or a model. It does not change.
        dictionary: As `coverage` takes it.
        count: How many to list at most, the surest first.
        output: Also write the list, as xlsx if the name ends so, and otherwise as CSV.
        reading: As for `coverage`.

    Returns:
        The columns of `missing`, and also the entry's line, and the classes that are listed for it.

    Example:
        >>> len(posmi.contradicted(run, pd.DataFrame({"Headword": ["dog"], "POS": ["n"]})))
        0
    """
    check_word_count(count)
    return _write_if_asked(_comparison(run, dictionary, reading).contradicted(count), output)
