"""Tables of the words, clusters and curves of a run or a model."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from posmi_core.analysis import concordance as lines
from posmi_core.analysis.confusion import Confusion
from posmi_core.analysis.metrics import accuracy_of_chance
from posmi_core.analysis.neighbours import nearest
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.marks import EDITED
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.tables import cluster_table, lexicon_table


def lexicon(run: Run | Model) -> pd.DataFrame:
    """Make a table of every word type and its cluster.

    Args:
        run: A run or a model.

    Returns:
        A row per word, commonest first: word, count, cluster, any name, confidence, runner_up,
        pinned and any gold_tag. Words that were moved or pinned, but are not in the corpus, come
        last with a count of 0.

    Example:
        >>> posmi.lexicon(run)["word"][0] == run.corpus.text.words[0]
        True
    """
    return lexicon_table(session_of(run))


def clusters(run: Run | Model) -> pd.DataFrame:
    """Make a table of the clusters.

    Args:
        run: A run or a model.

    Returns:
        A row per cluster: cluster, any name, tokens, types, any notes of the method's, such as
        Brown's bits, and its commonest words as examples.

    Example:
        >>> int(posmi.clusters(run)["tokens"].sum()) == len(run.corpus.text)
        True
    """
    return cluster_table(session_of(run))


def neighbours(run: Run | Model, word: str, *, count: int = 10, min_count: int = 1) -> pd.DataFrame:
    """Find the words nearest a word, by the cosine of their vectors.

    Args:
        run: A run or a model.
        word: It need not be in the corpus.
        count: How many to list.
        min_count: Leave out words that the corpus has fewer times than this.

    Returns:
        A row per neighbour, nearest first: word, similarity, count, cluster and any gold_tag.

    Example:
        >>> len(posmi.neighbours(run, "dog", count=3))
        3
    """
    if count < 1:
        raise PosmiError("Ask for at least one neighbour.")
    session, word = session_of(run), _checked_word(word)
    vectors, eligible = session.word_vectors, session.text.counts >= min_count
    if (word_id := session.text.index.get(word)) is None:
        query = session.baseline.tagger.word_vectors([word])[0]
    else:
        query, eligible[word_id] = vectors[word_id], False
    ids, cosines = nearest(vectors, query, count, eligible)
    table = session.words.iloc[ids].reset_index(drop=True)
    table.insert(1, "similarity", cosines.astype(np.float64))
    return table


def _checked_word(word: str) -> str:
    if not word.strip():
        raise PosmiError("Give a word to look up.")
    return normalise(word)


def word_posterior(run: Run | Model, word: str) -> Floats:
    """Return P(cluster | word) for each cluster. The word need not be in the corpus."""
    return session_of(run).labelling.word_posterior(_checked_word(word))


def confidence_title(run: Run | Model) -> str:
    """Say what the column `confidence` holds, which is never a chance of being right."""
    trained, corrections = (session := session_of(run)).trained, session.corrections
    as_trained = not (EDITED in trained.marks or trained.stages or corrections.taught)
    return (
        "Agreement" if trained.method.name == "consensus" and as_trained else "Model's probability"
    )


def concordance(run: Run | Model, positions: Ints) -> pd.DataFrame:
    """List tokens in their sentences, with what the context alone makes of each."""
    session = session_of(run)
    table = lines.concordance(session.corpus, positions, session.labels)
    predicted = session.model.tagger().context_posteriors(session.text, positions)
    if predicted is not None:
        table["context_cluster"] = predicted.argmax(1)
        table["context_probability"] = predicted.max(1)
    return table


def confusion(run: Run | Model, other: Run | Model | None = None) -> Confusion:
    """Count the clusters' tokens against the gold tags, or against another model's labels."""
    corpus = (session := session_of(run)).corpus
    if other is not None:
        reference, names = session_of(other).labels_of(corpus), other.cluster_names
    elif corpus.gold:
        reference, names = corpus.gold.tags, corpus.gold.names
    else:
        raise PosmiError("This corpus has no gold tags. Compare the run with another run.")
    return Confusion(corpus.text, session.labels, session.names, reference, names)


def references(run: Run, wait: bool = True) -> dict[str, float]:
    """Return plain accuracies to judge a run by. Without `wait`, only those that take no time."""
    corpus, cache, found = run.corpus, run.corpus_cache, {}
    if corpus.gold and (dictionary := run.dictionary):
        found["random choice"] = accuracy_of_chance(corpus.text, corpus.gold, dictionary)

    def compute() -> np.ndarray:
        from posmi_core.analysis.references import supervised_accuracies

        return np.array(list(supervised_accuracies(corpus).items())).reshape(-1, 2)

    if wait or cache.load("supervised"):
        for size, accuracy in cache.array("supervised", compute).tolist():
            found[f"{int(size):,} tagged sentences"] = accuracy
    return found


def distinct_names(runs: Sequence[Run | Model]) -> list[str]:
    """Return the titles. Where two are the same, a run gets its id too, and a model its place."""
    titles = {run: run.title for run in runs}
    uses = Counter(titles.values())
    return [
        titles[run] + f" ({run.id if isinstance(run, Run) else place})" * (uses[titles[run]] > 1)
        for place, run in enumerate(runs, 1)
    ]


def history(runs: Sequence[Run | Model]) -> pd.DataFrame:
    """List what was measured during training: run, step, tokens, seconds, then the measures."""
    named = zip(runs, distinct_names(runs), strict=True)
    rows = [{"run": name, **row} for run, name in named for row in run.metrics()]
    return pd.DataFrame(rows, columns=None if rows else ["run", "step", "tokens", "seconds"])
