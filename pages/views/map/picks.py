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
from posmi_core.store.derived import word_vectors
from posmi_core.store.run import Run

NEIGHBOURS = 10


@dataclass
class _Memory:
    query: str = ""
    lassoed: list[int] = field(default_factory=list)
    typed: bool = False  # whether the last choice was made in the Search field


@dataclass(frozen=True)
class Picks:
    """Word ids. The chosen word is the one that follows the user from page to page."""

    query: str
    found: list[int]
    lassoed: list[int]
    chosen: int | None
    neighbours: list[int]  # of the chosen word, among those laid out
    typed: bool

    @property
    def words(self) -> list[int]:
        """What the page lists, and what Pin and Move act on."""
        return self.lassoed or self.found if self.chosen is None else [self.chosen]


def picks_of(run: Run, words: pd.DataFrame, laid_out: int, query: str) -> Picks:
    """A new search takes the place of any lasso and chosen word."""
    memory, index = remembered(_Memory, run.record.corpus), run.corpus.text.index
    found = search_words(words["word"], query) if (query := query.strip()) else []
    if (exact := index.get(normalise(query))) is not None:
        found = [exact]
    if query != memory.query:
        if query:
            selection.choose("word", words["word"][found[0]] if len(found) == 1 else None)
            memory.lassoed = []
        memory.query, memory.typed = query, True
    selection.write_url("word")
    chosen, neighbours = index.get(selection.get("word") or ""), []
    if chosen is not None:
        vectors = word_vectors(run)
        others = np.arange(laid_out) != chosen
        neighbours = nearest(vectors[:laid_out], vectors[chosen], NEIGHBOURS, others)[0].tolist()
    return Picks(query, found, memory.lassoed, chosen, neighbours, memory.typed)


def take(run: Run, picked: dict[str, Any]) -> None:
    """What the map reports: a `word`, which may be None, or those that are `lassoed`."""
    memory, word = remembered(_Memory, run.record.corpus), picked.get("word")
    memory.lassoed, memory.typed = sorted(picked.get("lassoed", memory.lassoed)), False
    selection.choose("word", None if word is None else run.corpus.text.words[word])
