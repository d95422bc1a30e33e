"""The ways to sort the map's words into groups, each with a name, a colour and a shape."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd

from posmi_core.analysis.tables import distinct_titles
from posmi_core.corpus.text import Ints
from posmi_core.figures.style import colour_of, gold_colours
from posmi_core.queries import confidence_title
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


class Group(TypedDict):
    name: str
    colour: str
    shape: int
    examples: list[str]


class Colouring(NamedTuple):
    title: str
    groups: list[Group]  # those that have words
    of: list[int]  # each word's place among the groups
    ordered: bool  # steps of a scale, which have no regions to name


def titles(run: Run, words: pd.DataFrame) -> dict[str, str]:
    """Of the columns that the words can be coloured by."""
    every = {
        "cluster": "Cluster",
        "other_cluster": "Other run",
        "gold_tag": "Gold tag",
        "count": "Frequency",
        "confidence": confidence_title(run),
    }
    return {column: title for column, title in every.items() if column in words}


def colourings(run: Run, other: Run | None, words: pd.DataFrame) -> dict[str, Colouring]:
    found = {}
    for column, title in titles(run, words).items():
        values, scale = words[column], {"count": COUNTS, "confidence": SHARES}.get(column)
        if scale:
            names, colours = list(scale), list(STEPS)
            numbers = np.searchsorted(list(scale.values()), values.to_numpy(), "right") - 1
        elif column == "gold_tag" and (gold := run.corpus.gold):
            tags = [*gold.names, ""]
            names, colours = [tag or "no tag" for tag in tags], gold_colours(tags)
            numbers = pd.Categorical(values, tags).codes
        else:
            own = (other if other and column == "other_cluster" else run).cluster_names
            names, colours = list(distinct_titles(own)), list(map(colour_of, range(len(own)), own))
            numbers = values.to_numpy()
        found[column] = Colouring(title, *_groups(words, numbers, names, colours), bool(scale))
    return found


def _groups(
    words: pd.DataFrame, numbers: Ints, names: Sequence[str], colours: Sequence[str]
) -> tuple[list[Group], list[int]]:
    used, places, sizes = np.unique(numbers, return_inverse=True, return_counts=True)
    members = np.split(np.argsort(places, kind="stable"), sizes.cumsum()[:-1])
    spellings = words["word"].array
    groups = [
        Group(name=names[n], colour=colours[n], shape=n, examples=list(spellings[rows[:EXAMPLES]]))
        for n, rows in zip(used.tolist(), members, strict=True)
    ]
    return groups, places.tolist()
