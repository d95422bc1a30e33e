"""The ways to sort the map's words into groups, each with a name, a colour and a shape."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd

from posmi_core.analysis.tables import distinct_titles
from posmi_core.api.exploring import confidence_title
from posmi_core.corpus.text import Ints
from posmi_core.figures.style import colour_of, gold_colours
from posmi_core.store.run import Run

EXAMPLES = 3
# Steps from warm to cool, each of which shows on white and on black.
STEPS = ("#d8403f", "#ee9a20", "#6fbf73", "#1f9fb8", "#5560d8")
COUNTS: dict[str, float] = {
    "1 to 2": 1,
    "3 to 9": 3,
    "10 to 29": 10,
    "30 to 299": 30,
    "300 or more": 300,
}
SHARES: dict[str, float] = {
    "under 0.4": 0,
    "0.4 to 0.6": 0.4,
    "0.6 to 0.8": 0.6,
    "0.8 to 0.95": 0.8,
    "0.95 to 1": 0.95,
}
SCALES = {"count": COUNTS, "confidence": SHARES}


class Group(TypedDict):
    name: str
    colour: str
    number: int  # which also chooses its shape
    examples: list[str]


class Colouring(NamedTuple):
    title: str
    groups: list[Group]  # those that have words
    of: list[int]  # each word's place among the groups
    ordered: bool  # steps of a scale, which have no regions to name


def colouring_titles(run: Run, words: pd.DataFrame) -> dict[str, str]:
    """The titles of the columns by which these words can be coloured."""
    every = {
        "cluster": "Cluster",
        "other_cluster": "Other run",
        "gold_tag": "Gold tag",
        "count": "Frequency",
        "confidence": confidence_title(run),
    }
    return {column: title for column, title in every.items() if column in words}


class Grouping(NamedTuple):
    numbers: Ints  # (words,) each word's group
    names: Sequence[str]  # by number, as are the colours
    colours: Sequence[str]


def group_words(run: Run, other: Run | None, words: pd.DataFrame, column: str) -> Grouping:
    """Sort the words into groups by one of the columns in `colouring_titles`."""
    values = words[column]
    if scale := SCALES.get(column):
        steps = np.searchsorted(list(scale.values()), values.to_numpy(), "right") - 1
        return Grouping(steps, list(scale), STEPS)
    if column == "gold_tag" and (gold := run.corpus.gold):
        tags = [*gold.names, ""]
        names = [tag or "no tag" for tag in tags]
        return Grouping(pd.Categorical(values, tags).codes, names, gold_colours(tags))
    clusters = (other if other and column == "other_cluster" else run).cluster_names
    colours = [colour_of(number, name) for number, name in enumerate(clusters)]
    return Grouping(values.to_numpy(), distinct_titles(clusters), colours)


def colourings(run: Run, other: Run | None, words: pd.DataFrame) -> dict[str, Colouring]:
    """Every colouring of these words, by its column, as the chart takes it."""
    found = {}
    for column, title in colouring_titles(run, words).items():
        groups, places = _legend(words, group_words(run, other, words, column))
        found[column] = Colouring(title, groups, places, ordered=column in SCALES)
    return found


def _legend(words: pd.DataFrame, grouping: Grouping) -> tuple[list[Group], list[int]]:
    """The groups that have words, and each word's place among those."""
    used, places, sizes = np.unique(grouping.numbers, return_inverse=True, return_counts=True)
    members = np.split(np.argsort(places, kind="stable"), sizes.cumsum()[:-1])
    spellings, (_, names, colours) = words["word"].array, grouping
    groups = [
        Group(name=names[n], colour=colours[n], number=n, examples=list(spellings[rows[:EXAMPLES]]))
        for n, rows in zip(used.tolist(), members, strict=True)
    ]
    return groups, places.tolist()
