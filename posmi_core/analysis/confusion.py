"""Clusters against gold tags, or against another run's clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from posmi_core.analysis.metrics import Scores, contingency, plain_accuracy, score_table
from posmi_core.analysis.tables import distinct_titles
from posmi_core.analysis.words import commonest_words, count_words
from posmi_core.corpus.text import Ints, Text

Shares = Literal["counts", "rows", "columns"]


@dataclass(frozen=True, eq=False)
class Confusion:
    """Two labellings of one text. A row is a cluster, and a column is a reference label."""

    text: Text
    labels: Ints  # (N,)
    row_names: Sequence[str]  # which several rows may share
    reference: Ints  # (N,) indices into column_names, or UNTAGGED
    column_names: Sequence[str]

    @cached_property
    def row_titles(self) -> Sequence[str]:
        """The names as tables show them: no two are alike."""
        return distinct_titles(self.row_names)

    @cached_property
    def column_titles(self) -> Sequence[str]:
        return distinct_titles(self.column_names)

    @cached_property
    def counts(self) -> Ints:
        shape = len(self.row_names), len(self.column_names)
        return contingency(self.labels, self.reference, shape)

    @cached_property
    def mapping(self) -> Ints:
        """(K,) the column that each cluster stands for, under many-to-one."""
        mapping: Ints = self.counts.argmax(1)
        return mapping

    def scores(self) -> Scores:
        accuracy = plain_accuracy(self.counts, self.row_names, self.column_names)
        return score_table(self.counts)._replace(accuracy=accuracy)

    def order(self) -> tuple[Ints, Ints]:
        """The rows and columns in use, arranged so that each row's peak lies on a staircase.

        Columns that some cluster stands for come first, largest first.
        """
        rows, columns = (np.flatnonzero(self.counts.sum(axis)) for axis in (1, 0))
        unclaimed = ~np.isin(columns, self.mapping[rows])
        columns = columns[np.lexsort((-self.counts.sum(0)[columns], unclaimed))]
        place = np.zeros(len(self.column_titles), dtype=np.int64)
        place[columns] = np.arange(len(columns))
        return rows[np.lexsort((-self.counts.max(1)[rows], place[self.mapping[rows]]))], columns

    def matrix(self, shares: Shares = "counts") -> pd.DataFrame:
        """The ordered table, as tokens or as percentages of each row or column."""
        rows, columns = self.order()
        cells: np.ndarray = self.counts[np.ix_(rows, columns)]
        if shares != "counts":
            cells = 100 * cells / cells.sum(1 if shares == "rows" else 0, keepdims=True)
        titles = [self.column_titles[column] for column in columns]
        return pd.DataFrame(cells, pd.Index(rows, name="cluster"), titles)

    def row_words(self) -> list[list[str]]:
        """Each cluster's commonest words."""
        return commonest_words(self.text, self.labels, len(self.row_names), each=3)

    def per_tag(self) -> pd.DataFrame:
        """Precision, recall and F1 (percent) of each column, under the many-to-one mapping.

        A column that no cluster stands for is never predicted, and has no precision.
        """
        rows, columns = self.order()
        merged = np.zeros((len(self.column_titles),) * 2, dtype=np.int64)
        np.add.at(merged, self.mapping, self.counts)
        right, predicted, actual = (
            x[columns] for x in (merged.diagonal(), merged.sum(1), merged.sum(0))
        )
        return pd.DataFrame(
            {
                "tag": [self.column_titles[column] for column in columns],
                "tokens": actual,
                "precision": 100 * right / np.where(predicted, predicted, np.nan),
                "recall": 100 * right / actual,
                "f1": 200 * right / (predicted + actual),
                "clusters": [
                    ", ".join(self.row_titles[row] for row in rows[self.mapping[rows] == column])
                    for column in columns
                ],
            }
        )

    def costliest(self, count: int = 12) -> pd.DataFrame:
        """The largest cells that the mapping gets wrong, with the points of accuracy they cost."""
        wrong = self.counts.copy()
        wrong[np.arange(len(self.row_names)), self.mapping] = 0
        count = min(count, int(np.count_nonzero(wrong)))
        largest = np.argsort(-wrong, axis=None, kind="stable")[:count]
        rows, columns = np.unravel_index(largest, wrong.shape)
        words = (
            count_words(self.text, self.positions(*cell))
            for cell in zip(rows, columns, strict=True)
        )
        return pd.DataFrame(
            {
                "cluster": rows,
                "tag": [self.column_titles[column] for column in columns],
                "taken_for": [self.column_titles[column] for column in self.mapping[rows]],
                "tokens": wrong[rows, columns],
                "cost": 100 * wrong[rows, columns] / self.counts.sum(),
                "examples": [" ".join(table["word"][:5]) for table in words],
            }
        )

    def positions(self, row: int, column: int) -> Ints:
        """The tokens in one cell."""
        return np.flatnonzero((self.labels == row) & (self.reference == column))
