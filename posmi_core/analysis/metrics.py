"""How well labels agree with gold tags, or with other labels."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import UNTAGGED, Gold, Ints, Text
from posmi_core.corpus.upos import UPOS


class Scores(NamedTuple):
    """How well labels agree with gold tags, as `evaluate` gives it."""

    many_to_one: float  # percent
    one_to_one: float  # percent, under the best assignment
    v_measure: float  # percent
    variation_of_information: float  # bits
    accuracy: float | None = None  # percent, where clusters are named by the gold tags' names
    answered: int | None = None  # how many tokens were left out, since the user had tagged them

    def known(self) -> dict[str, float]:
        return {name: value for name, value in self._asdict().items() if value is not None}


def contingency(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Ints:
    """How many tokens have each pair of labels. Untagged tokens are left out."""
    cells = (rows.astype(np.int64) * shape[1] + columns)[columns != UNTAGGED]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def score_table(counts: Ints) -> Scores:
    """counts: (K, G) tokens by cluster and tag."""
    from scipy.optimize import linear_sum_assignment

    total = counts.sum()
    separate = _entropy(counts.sum(0)) + _entropy(counts.sum(1))
    shared = max(0.0, separate - _entropy(counts))
    return Scores(
        many_to_one=float(100 * counts.max(1).sum() / total),
        one_to_one=float(100 * counts[linear_sum_assignment(counts, maximize=True)].sum() / total),
        v_measure=200 * shared / separate if separate else 100.0,
        variation_of_information=max(0.0, separate - 2 * shared),
    )


def plain_accuracy(counts: Ints, names: Sequence[str], tags: Sequence[str]) -> float | None:
    """The percentage of tokens whose cluster is called as their tag is, if any cluster is.

    Clusters that all go by their own numbers have no names, even where the tags are numbers. Nor
    do the universal tags mean anything in another tag set, which may share a SYM or an X with them.
    """
    foreign = counts[:, [tag not in UPOS for tag in tags]].sum()
    if set(UPOS) <= set(names) and 2 * foreign > counts.sum() and not set(tags) <= set(names):
        return None
    named = any(name != str(row) for row, name in enumerate(names))
    if not named or not (same := np.array(names, object)[:, None] == np.array(tags, object)).any():
        return None
    return float(100 * counts[same].sum() / counts.sum())


def score(labels: Ints, gold: Gold, names: Sequence[str] = ()) -> Scores:
    """names: what the clusters are called."""
    shape = max(int(labels.max()) + 1, len(names)), len(gold.names)
    counts = contingency(labels, gold.tags, shape)
    return score_table(counts)._replace(accuracy=plain_accuracy(counts, names, gold.names))


def scores_apart(labels: Ints, gold: Gold, unseen: np.ndarray) -> dict[str, float]:
    """Many-to-one on the seen and the unseen tokens, under the mapping of all of them."""
    tagged = gold.tags != UNTAGGED
    if not (unseen & tagged).any():
        return {}
    mapping = contingency(labels, gold.tags, (int(labels.max()) + 1, len(gold.names))).argmax(1)
    right = mapping[labels] == gold.tags
    parts = {"seen": ~unseen & tagged, "unseen": unseen & tagged}
    scores = {
        f"{name}_many_to_one": float(100 * right[part].mean())
        for name, part in parts.items()
        if part.any()
    }
    return scores | {"unseen_share": float(100 * unseen[tagged].mean())}


def commonest_label(text: Text, labels: Ints) -> tuple[Ints, Ints]:
    """(V,) each word's commonest label, or UNTAGGED, and (V,) how many of its tokens have it."""
    size = int(labels.max()) + 1
    keys = (text.tokens.astype(np.int64) * size + labels)[labels != UNTAGGED]
    pairs, counts = np.unique(keys, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    words, first = np.unique(pairs[order] // size, return_index=True)
    best, support = np.full(len(text.words), UNTAGGED), np.zeros(len(text.words), dtype=np.int64)
    best[words], support[words] = pairs[order[first]] % size, counts[order[first]]
    return best, support


def accuracy_floor(gold: Gold) -> float:
    """The percentage that is right when every token gets the commonest tag."""
    return float(100 * gold.counts.max() / gold.counts.sum())


def accuracy_ceiling(text: Text, gold: Gold) -> float:
    """The most that any labelling with one tag per word can get right."""
    return float(100 * commonest_label(text, gold.tags)[1].sum() / gold.counts.sum())


@lru_cache(maxsize=2)  # the Train page asks at each refresh
def accuracy_of_chance(text: Text, gold: Gold, dictionary: TagDictionary) -> float:
    """The percentage that is right, on average, when each token gets any tag that it may take."""
    allowed = np.pad(dictionary.allowed(text.words), ((0, 0), (0, 1)))  # the last: any other tag
    columns = [dictionary.tags.index(tag) if tag in dictionary.tags else -1 for tag in gold.names]
    tagged = gold.tags != UNTAGGED
    words, right_columns = text.tokens[tagged], np.array(columns)[gold.tags[tagged]]
    return float(100 * np.mean(allowed[words, right_columns] / allowed.sum(1)[words]))
