"""A session's words, clusters and scores, as the functions, exports and experiments give them."""

import numpy as np
import pandas as pd

from posmi_core.analysis.metrics import score, scores_apart
from posmi_core.analysis.tables import with_names
from posmi_core.corpus.text import Corpus, Gold, Ints
from posmi_core.corpus.upos import universal_tag
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.session import Session


def lexicon_table(session: Session) -> pd.DataFrame:
    """Return a row for each word of the corpus, and then for each tagged word that it lacks."""
    table, pins = session.lexicon.table, session.corrections.pins
    rows = [
        {"word": word, "count": 0, "cluster": cluster, "confidence": 1.0, "pinned": word in pins}
        for word, cluster in sorted(session.corrections.moves.items())
        if word not in session.text.index
    ]
    if not rows:
        return table.copy(deep=False)
    absent = with_names(pd.DataFrame(rows), session.names)
    absent = absent.reindex(columns=table.columns, fill_value="")
    return pd.concat([table, absent], ignore_index=True)


def cluster_table(session: Session) -> pd.DataFrame:
    """Return a row for each cluster in use, with its size, the method's notes and examples."""
    table = session.structure.sizes()
    for heading, notes in session.model.tagger().notes().items():
        table.insert(len(table.columns) - 1, heading, notes)
    return table.iloc[session.clusters_in_use].reset_index(drop=True)


def gold_of(corpus: Corpus) -> Gold:
    if corpus.gold is None:
        raise PosmiError(f"The corpus {quote(corpus.name)} has no gold tags to score against.")
    return corpus.gold


def all_scores(
    session: Session, corpus: Corpus | None = None, device: str = "cpu", edited: bool = True
) -> dict[str, float]:
    """Score any corpus with gold tags. Words that training never saw are also scored apart."""
    corpus, trained = corpus or session.corpus, session.trained
    gold, text = gold_of(corpus), corpus.text
    if edited:
        labels, names = session.labels_of(corpus, device), session.names
    else:
        labels, names = trained.tagger(device, corpus).labels(text), trained.names
    unseen = (trained.text.ids_of(text.words) < 0)[text.tokens]
    return score(labels, gold, names).known() | scores_apart(labels, gold, unseen)


def may_ask_for_upos(session: Session, labels: Ints) -> bool:
    """Whether these labels could fill CoNLL-U's UPOS column, though they would not by default."""
    used = (session.names[label] for label in np.flatnonzero(np.bincount(labels)).tolist())
    return not session.trained.method.universal_tags and all(map(universal_tag, used))
