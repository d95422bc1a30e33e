"""Questions about a stored run, as the pages, the commands and Python programs ask them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from posmi_core.analysis import concordance as lines
from posmi_core.analysis.confusion import Confusion
from posmi_core.analysis.metrics import Scores, accuracy_of_chance, score, scores_apart
from posmi_core.analysis.neighbours import nearest
from posmi_core.analysis.structure import Structure
from posmi_core.corpus.builder import corpus_from_sentences, normalise
from posmi_core.corpus.text import Corpus, Floats, Gold, Ints, Text
from posmi_core.errors import PosmiError, quote
from posmi_core.store.derived import lexicon_of, supervised_accuracies, word_vectors, words_of
from posmi_core.store.run import Run


def distinct_names(runs: Sequence[Run]) -> list[str]:
    """The runs' titles, with the id added to any that two of them share."""
    names = {run: run.title for run in runs}
    uses = Counter(names.values())
    return [names[run] if uses[names[run]] == 1 else f"{names[run]} ({run.id})" for run in runs]


def history(runs: Sequence[Run]) -> pd.DataFrame:
    """What was measured during training: run, step, tokens, seconds, then the measures."""
    named = zip(runs, distinct_names(runs), strict=True)
    rows = [{"run": name, **row} for run, name in named for row in run.metrics()]
    return pd.DataFrame(rows, columns=None if rows else ["run", "step", "tokens", "seconds"])


def label_text(run: Run, text: Text, device: str = "cpu") -> Ints:
    """(N,) clusters for any text. The run's own text gets the labels that were scored."""
    if text.same_as(run.corpus.text):
        return run.labels()
    return run.tagger(device).labels(text)


def tag_tokens(run: Run, text: Text) -> pd.DataFrame:
    """A row per token: sentence (from 1), word, cluster, label, confidence and unseen.

    The confidence is the model's probability for the label. A word that was moved or pinned has 1.
    """
    labels, start, sure = label_text(run, text), 0, np.empty(len(text))
    for block in run.tagger().posterior_blocks(text):
        span = slice(start, start := start + len(block))
        sure[span] = block[np.arange(len(block)), labels[span]].clip(max=1)
    columns = {
        "sentence": np.repeat(np.arange(text.sentence_count) + 1, np.diff(text.offsets)),
        "word": np.array(text.words, object)[text.tokens],
        "cluster": labels,
        "label": np.array(run.cluster_names, object)[labels],
        "confidence": sure.round(3),
        "unseen": (run.corpus.text.ids_of(text.words) < 0)[text.tokens],
    }
    return pd.DataFrame(columns)


def lexicon(run: Run) -> pd.DataFrame:
    """A row per word: count, cluster, any name, confidence, runner_up, pinned and any gold_tag."""
    return lexicon_of(run).table.copy(deep=False)


def evaluate(run: Run, corpus: Corpus | None = None, *, device: str = "cpu") -> Scores:
    """Score a run against the gold tags of its own corpus, or of another."""
    corpus = corpus or run.corpus
    gold = _gold_of(corpus)
    return score(label_text(run, corpus.text, device), gold, run.cluster_names)


def _gold_of(corpus: Corpus) -> Gold:
    if corpus.gold is None:
        raise PosmiError(f"The corpus {quote(corpus.name)} has no gold tags to score against.")
    return corpus.gold


def all_scores(
    run: Run, corpus: Corpus | None, device: str = "cpu", edited: bool = True
) -> dict[str, float]:
    """As `evaluate`. Any words that the run never saw are also scored apart."""
    corpus = corpus or run.corpus
    gold, text = _gold_of(corpus), corpus.text
    labels = (
        label_text(run, text, device) if edited else run.tagger(device, edited=False).labels(text)
    )
    unseen = (run.corpus.text.ids_of(text.words) < 0)[text.tokens]
    scores = score(labels, gold, run.cluster_names if edited else run.first_names)
    return scores.known() | scores_apart(labels, gold, unseen)


def confusion(run: Run, other: Run | None = None) -> Confusion:
    """A run's clusters against the gold tags, or against another run on the same corpus."""
    corpus = run.corpus
    if other is not None:
        reference = label_text(other, corpus.text)
        names = other.cluster_names
        if len(set(names)) < len(names):
            names = tuple(map(other.corrections.title, range(len(names))))
    elif corpus.gold:
        reference, names = corpus.gold.tags, corpus.gold.names
    else:
        raise PosmiError("This corpus has no gold tags. Compare the run with another run.")
    return Confusion(corpus.text, run.labels(), run.cluster_names, reference, names)


def references(run: Run, wait: bool = True) -> dict[str, float]:
    """Plain accuracies on the run's corpus to judge it by. Without `wait`, only the quick ones."""
    corpus, found = run.corpus, {}
    if corpus.gold and (dictionary := run.dictionary):
        found["random choice"] = accuracy_of_chance(corpus.text, corpus.gold, dictionary)
    supervised = supervised_accuracies(run, wait).items()
    return found | {f"{size:,} tagged sentences": value for size, value in supervised}


def structure(run: Run) -> Structure:
    return Structure(run.corpus.text, run.labels(), run.cluster_names)


def clusters(run: Run) -> pd.DataFrame:
    """A row per cluster: its tokens and types, the method's notes, and its commonest words."""
    table = structure(run).sizes()
    for heading, notes in run.tagger().notes().items():
        table.insert(len(table.columns) - 1, heading, notes)
    return table.iloc[run.corrections.clusters].reset_index(drop=True)


def _checked_word(word: str) -> str:
    if not word.strip():
        raise PosmiError("Give a word to look up.")
    return normalise(word)


def neighbours(run: Run, word: str, *, count: int = 10, min_count: int = 1) -> pd.DataFrame:
    """The nearest words by cosine: word, similarity, count, cluster and any gold_tag.

    The word need not be in the corpus. Neighbours occur in it at least `min_count` times.
    """
    if count < 1:
        raise PosmiError("Ask for at least one neighbour.")
    text, vectors, word = run.corpus.text, word_vectors(run), _checked_word(word)
    eligible = text.counts >= min_count
    if (own := text.index.get(word)) is None:
        query = run.tagger().word_vectors([word])[0]
    else:
        query, eligible[own] = vectors[own], False
    ids, cosines = nearest(vectors, query, count, eligible)
    table = words_of(run).iloc[ids].reset_index(drop=True)
    table.insert(1, "similarity", cosines.astype(np.float64))
    return table


def word_posterior(run: Run, word: str) -> Floats:
    """(K,) P(cluster | word), for a word from the corpus or not."""
    alone = corpus_from_sentences([[_checked_word(word)]]).text
    posterior: Floats = run.tagger().word_posteriors(alone)[0]
    return posterior


def concordance(run: Run, positions: Ints) -> pd.DataFrame:
    """Tokens in their sentences, with what the context alone makes of each."""
    table = lines.concordance(run.corpus, positions, run.labels())
    predicted = run.tagger().context_posteriors(run.corpus.text, positions)
    if predicted is not None:
        table["context_cluster"] = predicted.argmax(1)
        table["context_probability"] = predicted.max(1)
    return table
