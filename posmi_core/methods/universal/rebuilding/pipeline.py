"""From treebanks to weights.

The groups are dealt into folds, and each network leaves one fold out. So the same networks that
are averaged in the end can be calibrated and measured on languages that they have never seen.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from joblib import Parallel, delayed

from posmi_core.methods.universal import graph, sketch
from posmi_core.methods.universal.network import Network
from posmi_core.methods.universal.rebuilding import assessment
from posmi_core.methods.universal.rebuilding.learning import learn
from posmi_core.methods.universal.rebuilding.lessons import Prepared, prepare
from posmi_core.methods.universal.rebuilding.recipe import Recipe
from posmi_core.methods.universal.rebuilding.treebanks import Treebank
from posmi_core.methods.universal.weights import Card, Weights

R = TypeVar("R")
PREPARING, TRAINING, MEASURING = "preparing corpora", "training", "tagging what was left out"
STAGES = {PREPARING: (0, 0.4), TRAINING: (0.4, 0.95), MEASURING: (0.95, 1)}


def deal(groups: Iterable[str], folds: int) -> list[list[str]]:
    """Folds of about as many languages. groups: that of each treebank."""
    sizes = Counter(groups)
    dealt: list[list[str]] = [[] for _ in range(min(folds, len(sizes)))]
    for group in sorted(sizes, key=lambda group: (-sizes[group], group)):
        min(dealt, key=lambda fold: sum(sizes[own] for own in fold)).append(group)
    return dealt


class Rebuilding:
    def __init__(self, workers: int, report: Callable[[float, str], None]) -> None:
        """report: is told the share of all the work that is done, and what is being done."""
        self._workers, self._report = workers, report

    def _each(self, doing: str, work: Callable[..., R], tasks: Sequence[Sequence[Any]]) -> list[R]:
        pool, results = Parallel(self._workers, return_as="generator", max_nbytes=None), list[R]()
        start, end = STAGES[doing]
        self._report(start, doing)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "A worker stopped")  # joblib renews a large one
            for result in pool(delayed(work)(*task) for task in tasks):
                results.append(result)
                self._report(start + (end - start) * len(results) / len(tasks), doing)
        return results

    def lessons(self, treebanks: Sequence[Treebank], cache: Path) -> list[Prepared]:
        cache.mkdir(parents=True, exist_ok=True)
        tasks = [(treebank, cache) for treebank in treebanks]
        return [lesson for own in self._each(PREPARING, prepare, tasks) for lesson in own]

    def weights(self, lessons: Sequence[Prepared], recipe: Recipe) -> tuple[Weights, pd.DataFrame]:
        """With the table of accuracies on languages that were left out."""
        groups = {lesson.treebank: lesson.group for lesson in lessons}
        unseen = deal(groups.values(), recipe.folds) * recipe.repeats
        tasks = [
            (
                [own for own in lessons if own.group not in fold],
                recipe,
                recipe.seed * 1_000 + number,
            )
            for number, fold in enumerate(unseen)
        ]
        return self.assessed(self._each(TRAINING, learn, tasks), unseen, lessons)

    def assessed(
        self, networks: list[Network], unseen: list[list[str]], lessons: Sequence[Prepared]
    ) -> tuple[Weights, pd.DataFrame]:
        tasks = [
            ([one for one, fold in zip(networks, unseen, strict=True) if own.group in fold], own)
            for own in lessons
            if own.variant in assessment.CONDITIONS
        ]
        outcomes = self._each(MEASURING, assessment.assess, tasks)
        card = Card(
            consensus_version=sketch.VERSION,
            graph_version=graph.VERSION,
            treebanks={lesson.treebank: lesson.group for lesson in lessons},
            unseen=unseen,
            temperature=assessment.calibrate(outcomes),
            trust=assessment.trust_in(outcomes),
        )
        return Weights(networks, card), assessment.accuracy_table(outcomes, card.temperature)
