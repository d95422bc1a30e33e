"""Tagging text with a run or a model, and scoring the result."""

from typing import Literal, overload

import pandas as pd

from posmi_core.analysis.metrics import Scores
from posmi_core.analysis.tokens import token_table
from posmi_core.corpus.text import Corpus
from posmi_core.model.model import Model, Tagged, TextLike
from posmi_core.numerics.devices import resolve_device
from posmi_core.store.run import Run, session_of
from posmi_core.teaching.tables import Scored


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
    session = session_of(run)
    corpus = session.model.read(text)
    return session.model.spell(corpus.text, session.labels_of(corpus, resolve_device(device)))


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
    session = session_of(run)
    corpus = session.corpus if text is None else session.model.read(text)
    return token_table(session.model, corpus, device).drop(columns=["cluster", "unseen"])


@overload
def evaluate(run: Run | Model, corpus: Corpus | None = ..., *, device: str = ...) -> Scores: ...
@overload
def evaluate(
    run: Run | Model, corpus: Corpus | None = ..., *, device: str = ..., by_tag: Literal[True]
) -> pd.DataFrame: ...
def evaluate(
    run: Run | Model, corpus: Corpus | None = None, *, device: str = "cpu", by_tag: bool = False
) -> Scores | pd.DataFrame:
    """Score labels against gold tags. Tokens that were given as answers are left out.

    Args:
        run: A run or a model.
        corpus: One with gold tags. By default, the run's own.
        device: auto, cpu, cuda or mps.
        by_tag: Give a table instead, with each tag's tokens, precision, recall and f1.

    Returns:
        Many-to-one, one-to-one and V-measure in percent, and variation of information in bits.
        Where clusters are named as gold tags are, the plain accuracy too. If any tokens were
        answered, how many.

    Example:
        >>> posmi.evaluate(run).many_to_one > 50
        True
    """
    scored = Scored(session_of(run), corpus, device)
    return scored.by_tag() if by_tag else scored.scores()
