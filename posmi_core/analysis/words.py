"""Tables about the word types of a corpus."""

import numpy as np
import pandas as pd

from posmi_core.analysis.metrics import commonest_label
from posmi_core.corpus.text import Corpus, Gold, Ints, Text


def tag_names(gold: Gold, tags: Ints) -> np.ndarray:
    """Names for tag ids, and the empty string for UNTAGGED."""
    return np.array([*gold.names, ""], dtype=object)[tags]


def word_table(corpus: Corpus, labels: Ints | None = None) -> pd.DataFrame:
    """A row per word id: word, count and, where known, its commonest cluster and gold tag."""
    table = pd.DataFrame({"word": corpus.text.words, "count": corpus.text.counts})
    if labels is not None:
        table["cluster"] = commonest_label(corpus.text, labels)[0]
    if corpus.gold:
        table["gold_tag"] = tag_names(corpus.gold, commonest_label(corpus.text, corpus.gold.tags)[0])
    return table


def commonest_words(text: Text, labels: Ints, size: int, each: int = 10) -> list[list[str]]:
    """For each of `size` labels, the words that have it most often."""
    types = len(text.words)
    pairs, counts = np.unique(labels.astype(np.int64) * types + text.tokens, return_counts=True)
    bounds = np.searchsorted(pairs, np.arange(size + 1) * types)
    lists = []
    for start, stop in zip(bounds, bounds[1:], strict=False):
        best = pairs[start:stop][np.argsort(-counts[start:stop], kind="stable")[:each]]
        lists.append([text.words[word] for word in (best % types).tolist()])
    return lists


def count_words(text: Text, positions: Ints) -> pd.DataFrame:
    """The words at some positions, commonest first, with the columns word and count."""
    words, counts = np.unique(text.tokens[positions], return_counts=True)
    table = pd.DataFrame({"word": [text.words[i] for i in words.tolist()], "count": counts})
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def tag_table(text: Text, gold: Gold) -> pd.DataFrame:
    """A row per gold tag: tag, tokens, share (percent) and examples."""
    examples = commonest_words(text, gold.tags, len(gold.names), each=6)
    return pd.DataFrame(
        {
            "tag": gold.names,
            "tokens": gold.counts,
            "share": 100 * gold.counts / gold.counts.sum(),
            "examples": [" ".join(words) for words in examples],
        }
    )
