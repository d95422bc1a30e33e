"""Questions about a stored run, as the pages, the commands and Python programs ask them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pandas as pd

from posmi_core.analysis import concordance as lines
from posmi_core.analysis.confusion import Confusion
from posmi_core.analysis.metrics import Scores, accuracy_of_chance, score, scores_apart
from posmi_core.analysis.neighbours import nearest
from posmi_core.analysis.structure import Structure
from posmi_core.analysis.tables import with_names
from posmi_core.analysis.tokens import token_table
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.sentences import corpus_like
from posmi_core.corpus.text import Corpus, Floats, Gold, Ints, Text
from posmi_core.corpus.upos import universal_tag
from posmi_core.model.model import Model, Tagged, TextLike
from posmi_core.numerics.devices import resolve_device
from posmi_core.store.derived import lexicon_of, supervised_accuracies, word_vectors, words_of
from posmi_core.store.run import Revision, Run
from posmi_core.support.errors import DamageError, PosmiError, quote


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


def model_of(source: Run | Model) -> Model:
    return source if isinstance(source, Model) else source.model()


def has_universal_tags(source: Run | Model) -> bool:
    """Whether it was trained to give them. Names that a user gave do not count."""
    return source.method.universal_tags


def may_ask_for_upos(run: Run, labels: Ints) -> bool:
    """Whether these labels could fill UPOS, though they would not by default."""
    names, used = run.cluster_names, np.flatnonzero(np.bincount(labels)).tolist()
    return not has_universal_tags(run) and all(universal_tag(names[label]) for label in used)


def label_text(source: Run | Model, text: Text, device: str = "cpu") -> Ints:
    """(N,) clusters for any text. A run's own text gets the labels that were scored."""
    if isinstance(source, Run):
        with suppress(DamageError):  # a model can do without its corpus
            if text.same_as(source.corpus.text):
                return source.labels()
    return source.tagger(device).labels(text)


def tag(run: Run | Model, text: TextLike, *, device: str = "cpu") -> Tagged:
    """Label each word of some text, obeying any edits.

    Args:
        run: A run or a model.
        text: A string, which is split as the run's corpus was; a corpus; a list of words for each
            sentence; or a Series or a DataFrame, as `corpus_from_sentences` takes them.
        device: auto, cpu, cuda or mps.

    Returns:
        A list of (word, label) for each sentence. A label is a cluster's name, or its number.

    Example:
        >>> [word for word, label in posmi.tag(run, "The dog barks.")[0]]
        ['The', 'dog', 'barks', '.']
    """
    own = (model := model_of(run)).read(text).text
    return model.spell(own, label_text(run, own, resolve_device(device)))


def tokens(run: Run | Model, text: TextLike | None = None, *, device: str = "cpu") -> pd.DataFrame:
    """Make a table of every token and its label.

    Args:
        run: A run or a model.
        text: Whatever `tag` takes. By default, the run's own corpus.
        device: auto, cpu, cuda or mps.

    Returns:
        A row per token: sentence and token (both from 1), word, label, the model's probability for
        that label, and the gold tag, which is missing where there is none.

    Example:
        >>> list(posmi.tokens(run))
        ['sentence', 'token', 'word', 'label', 'probability', 'gold']
    """
    model = model_of(run)
    corpus = _own_corpus(run) if text is None else model.read(text)
    return token_table(model, corpus, device).drop(columns=["cluster", "unseen"])


def tag_tokens(run: Run, text: Text) -> pd.DataFrame:
    """As the Tagger page has them: sentence, word, cluster, label, confidence and unseen."""
    table = token_table(run.model(), Corpus(text)).drop(columns=["token", "gold"])
    return table.rename(columns={"probability": "confidence"}).round({"confidence": 3})


def _own_corpus(source: Run | Model) -> Corpus:
    if isinstance(source, Model):
        raise PosmiError("A model has no corpus of its own. Give one too.")
    return source.corpus


def lexicon(run: Run) -> pd.DataFrame:
    """Make a table of every word type and its cluster.

    Args:
        run: A run that has a model.

    Returns:
        A row per word, commonest first: word, count, cluster, any name, confidence, runner_up,
        pinned and any gold_tag. Words that were moved or pinned, but are not in the corpus, come
        last with a count of 0.

    Example:
        >>> posmi.lexicon(run)["word"][0] == run.corpus.text.words[0]
        True
    """
    table, corrections, known = lexicon_of(run).table, run.corrections, run.corpus.text.index
    rows = [
        {
            "word": word,
            "count": 0,
            "cluster": cluster,
            "confidence": 1.0,
            "pinned": word in corrections.pins,
        }
        for word, cluster in sorted(corrections.moves.items())
        if word not in known
    ]
    if not rows:
        return table.copy(deep=False)
    added = with_names(pd.DataFrame(rows), corrections.names)
    return pd.concat(
        [table, added.reindex(columns=table.columns, fill_value="")], ignore_index=True
    )


def evaluate(run: Run | Model, corpus: Corpus | None = None, *, device: str = "cpu") -> Scores:
    """Score labels against gold tags.

    Args:
        run: A run or a model.
        corpus: One with gold tags. By default, the run's own.
        device: auto, cpu, cuda or mps.

    Returns:
        Many-to-one, one-to-one and V-measure in percent, and variation of information in bits.
        Where clusters are named as gold tags are, the plain accuracy too.

    Example:
        >>> posmi.evaluate(run).many_to_one > 50
        True
    """
    corpus = corpus or _own_corpus(run)
    gold = _gold_of(corpus)
    return score(label_text(run, corpus.text, device), gold, run.cluster_names)


def all_scores(
    source: Run | Model, corpus: Corpus | None, device: str = "cpu", edited: bool = True
) -> dict[str, float]:
    """As `evaluate`. Any words that training never saw are also scored apart."""
    own, corpus = corpus is None, corpus or _own_corpus(source)
    gold, text, corrections = _gold_of(corpus), corpus.text, source.corrections
    labels = (
        label_text(source, text, device)
        if edited
        else source.tagger(device, edited=False).labels(text)
    )
    unseen = ((text if own else model_of(source).vocabulary).ids_of(text.words) < 0)[text.tokens]
    scores = score(labels, gold, corrections.names if edited else corrections.first_names)
    return scores.known() | scores_apart(labels, gold, unseen)


def _gold_of(corpus: Corpus) -> Gold:
    if corpus.gold is None:
        raise PosmiError(f"The corpus {quote(corpus.name)} has no gold tags to score against.")
    return corpus.gold


def confusion(run: Run, other: Run | None = None) -> Confusion:
    """A run's clusters against the gold tags, or against another run on the same corpus."""
    corpus = run.corpus
    if other is not None:
        reference, names = label_text(other, corpus.text), other.cluster_names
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
    return _structure(run.revision)


@lru_cache(maxsize=2)
def _structure(revision: Revision) -> Structure:
    run = revision.run
    return Structure(run.corpus.text, run.labels(), run.cluster_names)


def clusters(run: Run) -> pd.DataFrame:
    """Make a table of the clusters.

    Args:
        run: A run that has a model.

    Returns:
        A row per cluster: cluster, any name, tokens, types, any notes of the method's, such as
        Brown's bits, and its commonest words as examples.

    Example:
        >>> int(posmi.clusters(run)["tokens"].sum()) == len(run.corpus.text)
        True
    """
    table = structure(run).sizes()
    for heading, notes in run.tagger().notes().items():
        table.insert(len(table.columns) - 1, heading, notes)
    return table.iloc[run.clusters_in_use()].reset_index(drop=True)


def _checked_word(word: str) -> str:
    if not word.strip():
        raise PosmiError("Give a word to look up.")
    return normalise(word)


def neighbours(run: Run, word: str, *, count: int = 10, min_count: int = 1) -> pd.DataFrame:
    """Find the words nearest a word, by the cosine of their vectors.

    Args:
        run: A run that has a model.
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


def confidence_title(run: Run) -> str:
    """What a word's `confidence` is in this run. It is never the chance of being right."""
    untouched = not (run.record.parent or run.corrections.taught)
    return "Agreement" if run.record.method == "consensus" and untouched else "Model's probability"


def word_posterior(run: Run, word: str) -> Floats:
    """(K,) P(cluster | word), for a word from the corpus or not."""
    word, text, corrections = _checked_word(word), run.corpus.text, run.corrections
    if corrections.taught and word in text.index:
        return np.asarray(lexicon_of(run).posteriors[text.index[word]])
    alone = corpus_like(run.corpus.splitting, [[word]]).text
    if corrections.taught:
        return np.asarray(run.tagger().posteriors(alone)[0])
    deciding = corrections.deciding_words(text)[text.index[word]] if word in text.index else word
    own = run.tagger(edited=False).word_posteriors(alone)
    posterior: Floats = corrections.reroute(own, *corrections.routes([deciding]))[0]
    return posterior


def concordance(run: Run, positions: Ints) -> pd.DataFrame:
    """Tokens in their sentences, with what the context alone makes of each."""
    table = lines.concordance(run.corpus, positions, run.labels())
    predicted = run.tagger().context_posteriors(run.corpus.text, positions)
    if predicted is not None:
        table["context_cluster"] = predicted.argmax(1)
        table["context_probability"] = predicted.max(1)
    return table
