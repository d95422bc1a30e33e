"""From treebanks to weights.

The groups are divided into folds, and each network leaves one fold out. So the same networks that
are averaged in the end can be calibrated and measured on languages that they have never seen.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from joblib import Parallel, delayed

from posmi_core.methods.universal import clustering, graph
from posmi_core.methods.universal.network import Network
from posmi_core.methods.universal.rebuilding import assessment
from posmi_core.methods.universal.rebuilding.examples import StoredGraph, prepare
from posmi_core.methods.universal.rebuilding.learning import learn
from posmi_core.methods.universal.rebuilding.recipe import Recipe
from posmi_core.methods.universal.rebuilding.treebanks import Treebank
from posmi_core.methods.universal.weights import Card, Weights

R = TypeVar("R")
PREPARING, TRAINING, MEASURING = "preparing corpora", "training", "tagging what was left out"
STAGES = {PREPARING: (0, 0.4), TRAINING: (0.4, 0.95), MEASURING: (0.95, 1)}


def make_folds(groups: Iterable[str], folds: int) -> list[list[str]]:
    """Folds of about as many languages. groups: that of each treebank."""
    sizes = Counter(groups)
    divided: list[list[str]] = [[] for _ in range(min(folds, len(sizes)))]
    for group in sorted(sizes, key=lambda group: (-sizes[group], group)):
        min(divided, key=lambda fold: sum(sizes[member] for member in fold)).append(group)
    return divided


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

    def graphs(self, treebanks: Sequence[Treebank], cache: Path) -> list[StoredGraph]:
        cache.mkdir(parents=True, exist_ok=True)
        tasks = [(treebank, cache) for treebank in treebanks]
        return list(chain.from_iterable(self._each(PREPARING, prepare, tasks)))

    def weights(
        self, graphs: Sequence[StoredGraph], recipe: Recipe
    ) -> tuple[Weights, pd.DataFrame]:
        """Train the weights. Returns them, and their accuracies on languages that were left out."""
        groups = {corpus.treebank: corpus.group for corpus in graphs}
        unseen = make_folds(groups.values(), recipe.folds) * recipe.repeats
        tasks = []
        for number, fold in enumerate(unseen):
            seen = [corpus for corpus in graphs if corpus.group not in fold]
            tasks.append((seen, recipe, recipe.seed * 1_000 + number))
        networks = self._each(TRAINING, learn, tasks)
        assessments = self._assess(networks, unseen, graphs)
        card = Card(
            consensus_version=clustering.VERSION,
            graph_version=graph.VERSION,
            treebanks=groups,
            unseen=unseen,
            temperature=assessment.calibrate(assessments),
            trust=assessment.trust_in(assessments),
        )
        return Weights(networks, card), assessment.accuracy_table(assessments, card.temperature)

    def _assess(
        self, networks: list[Network], unseen: list[list[str]], graphs: Sequence[StoredGraph]
    ) -> list[assessment.Assessment]:
        """Tag each corpus by the networks that never saw its group."""
        pairs = list(zip(networks, unseen, strict=True))
        tasks = [
            ([network for network, fold in pairs if corpus.group in fold], corpus)
            for corpus in graphs
            if corpus.variant in assessment.CONDITIONS
        ]
        return self._each(MEASURING, assessment.assess, tasks)
