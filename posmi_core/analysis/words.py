"""Tables about the word types of a corpus."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd

from posmi_core.analysis.metrics import commonest_label
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.text import UNTAGGED, Corpus, Floats, Gold, Ints, Text


def word_table(
    corpus: Corpus, labels: Ints | None = None, confidence: Floats | None = None
) -> pd.DataFrame:
    """A row per word id: word, count and, where known, cluster, confidence and gold tag."""
    table = pd.DataFrame({"word": corpus.text.words, "count": corpus.text.counts})
    if labels is not None:
        table["cluster"] = commonest_label(corpus.text, labels)[0]
    if confidence is not None:
        table["confidence"] = confidence.astype(np.float64).round(3)
    if corpus.gold:
        table["gold_tag"] = corpus.gold.spell(commonest_label(corpus.text, corpus.gold.tags)[0])
    return table


def commonest_words(text: Text, labels: Ints, size: int, each: int = 10) -> list[list[str]]:
    """For each of `size` labels, the words that have it most often."""
    types = len(text.words)
    pairs, counts = np.unique(labels.astype(np.int64) * types + text.tokens, return_counts=True)
    bounds = np.searchsorted(pairs, np.arange(size + 1) * types)
    lists = []
    for start, stop in pairwise(bounds):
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


def tags_of_word(text: Text, gold: Gold, word: int) -> dict[str, int]:
    """How often a word has each gold tag, commonest first."""
    tags = gold.tags[text.tokens == word]
    counts = Counter(tags[tags != UNTAGGED].tolist())
    return {gold.names[tag]: count for tag, count in counts.most_common()}


def search_words(words: "pd.Series[str]", query: str) -> list[int]:
    """The places of the words that match a query, in any letter case.

    The query is a whole word if there is such a word. If not, `-ing` is an ending, `un-` a
    beginning, and anything else is looked for inside words.
    """
    lowered, query = words.str.lower(), normalise(query.strip())
    query = pd.Series([query]).str.lower()[0]  # pandas and Python lower a few letters differently
    if not (hits := lowered == query).any():
        if query.startswith("-") and not query.endswith("-"):
            hits = lowered.str.endswith(query[1:])
        elif query.endswith("-") and not query.startswith("-"):
            hits = lowered.str.startswith(query[:-1])
        else:
            hits = lowered.str.contains(query, regex=False)
    places: list[int] = np.flatnonzero(hits).tolist()
    return places
