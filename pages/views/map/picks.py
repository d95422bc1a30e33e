"""Which words are picked out: by a search, a lasso or a click."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pages.widgets import selection
from pages.widgets.state import remembered
from posmi_core.analysis.neighbours import nearest
from posmi_core.analysis.words import search_words
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.text import Ints
from posmi_core.store.run import Run

NEIGHBOURS = 10


@dataclass
class _LastPicks:
    query: str = ""
    lassoed: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Picks:
    """Word ids. The chosen word is the one that follows the user from page to page."""

    query: str
    found: list[int]
    lassoed: list[int]
    disputed: list[int] | None  # None if there is no other run
    chosen: int | None
    neighbours: list[int]  # of the chosen word, among those laid out
    hidden: set[int]  # by the legend

    @property
    def marked(self) -> list[int]:
        """The lassoed words, or else the search's matches, or else those in dispute."""
        return self.lassoed or (self.found if self.query else self.disputed or [])

    @property
    def listed(self) -> list[int]:
        """The marked words that the legend does not hide."""
        return [word for word in self.marked if word not in self.hidden]

    @property
    def words(self) -> list[int]:
        """The words that are shown beside the map, and so those that tagging acts on."""
        return self.listed if self.chosen is None else [self.chosen]


def picks_of(
    run: Run,
    words: pd.DataFrame,
    laid_out: int,
    query: str,
    disputed: Ints | None,
    hidden: set[int],
) -> Picks:
    """Work out what is picked now. A new search takes the place of any lasso and chosen word."""
    memory, index = remembered(_LastPicks, run.record.corpus), run.corpus.text.index
    found = search_words(words["word"], query) if (query := query.strip()) else []
    if (exact := index.get(normalise(query))) is not None:
        found = [exact]
    if query != memory.query:
        if query:
            selection.choose("word", words["word"][found[0]] if len(found) == 1 else None)
            memory.lassoed = []
        memory.query = query
    selection.write_url("word")
    chosen, neighbours = index.get(selection.get("word") or ""), []
    if chosen is not None:
        vectors = run.session.word_vectors
        others = np.arange(laid_out) != chosen
        neighbours = nearest(vectors[:laid_out], vectors[chosen], NEIGHBOURS, others)[0].tolist()
    in_dispute = None if disputed is None else disputed.tolist()
    return Picks(query, found, memory.lassoed, in_dispute, chosen, neighbours, hidden)


def note_pick(run: Run, picked: dict[str, Any]) -> None:
    """Note what the user picked on the chart: a `word`, which may be None, or `lassoed` words."""
    memory, word = remembered(_LastPicks, run.record.corpus), picked.get("word")
    memory.lassoed = sorted(picked.get("lassoed", memory.lassoed))
    selection.choose("word", None if word is None else run.corpus.text.words[word])
