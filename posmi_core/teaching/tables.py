"""A session's words, clusters and scores, as the functions, exports and experiments give them."""

import numpy as np
import pandas as pd

from posmi_core.analysis.metrics import Scores, contingency, plain_accuracy, score, scores_apart
from posmi_core.analysis.tables import with_names
from posmi_core.corpus.text import Corpus, Ints
from posmi_core.corpus.upos import universal_tag
from posmi_core.support.errors import PosmiError, counted, quote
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


class Scored:
    """A session's labels for any corpus, beside the gold tags of the tokens not answered."""

    def __init__(
        self, session: Session, corpus: Corpus | None, device: str = "cpu", edited: bool = True
    ) -> None:
        corpus, trained = corpus or session.corpus, session.trained
        gold, self._answered = session.gold_to_score(corpus) if edited else (corpus.gold, 0)
        if gold is None and self._answered:
            raise PosmiError(
                f"All {counted(self._answered, 'token')} with a gold tag in {quote(corpus.name)} "
                "were given as answers, so none is left to score. Give another tagged text."
            )
        if gold is None:
            raise PosmiError(f"The corpus {quote(corpus.name)} has no gold tags to score against.")
        self._gold, self._text, self._trained = gold, corpus.text, trained
        if edited:
            self._labels, self._names = session.labels_of(corpus, device), session.names
        else:
            self._labels = trained.tagger(device, corpus).labels(corpus.text)
            self._names = trained.names

    def scores(self) -> Scores:
        scores = score(self._labels, self._gold, self._names)
        return scores._replace(answered=self._answered or None)

    def all_scores(self) -> dict[str, float]:
        """Words that training never saw are also scored apart."""
        unseen = (self._trained.text.ids_of(self._text.words) < 0)[self._text.tokens]
        return self.scores().known() | scores_apart(self._labels, self._gold, unseen)

    def by_tag(self) -> pd.DataFrame:
        """Return a row per tag, the commonest first: tokens, precision, recall and f1.

        Where there is no plain accuracy, a cluster counts as its commonest gold tag.
        """
        tags, names = list(self._gold.names), list(self._names)
        counts = contingency(self._labels, self._gold.tags, (len(names), len(tags)))
        if plain_accuracy(counts, names, tags) is None:
            names = [tags[at] for at in counts.argmax(1)]
        gives_tag = np.array(names, object)[:, None] == np.array(tags, object)  # (C, G)
        right, given, wanted = (counts * gives_tag).sum(0), counts.sum(1) @ gives_tag, counts.sum(0)
        table = pd.DataFrame({"tag": tags, "tokens": wanted})
        with np.errstate(invalid="ignore"):  # a tag that is never given has no precision
            table["precision"], table["recall"] = 100 * right / given, 100 * right / wanted
            table["f1"] = 200 * right / (given + wanted)
        table = table.iloc[np.flatnonzero(wanted + given)]
        return table.sort_values("tokens", ascending=False, kind="stable", ignore_index=True)


def may_ask_for_upos(session: Session, labels: Ints) -> bool:
    """Whether these labels could fill CoNLL-U's UPOS column, though they would not by default."""
    used = (session.names[label] for label in np.flatnonzero(np.bincount(labels)).tolist())
    return not session.trained.method.universal_tags and all(map(universal_tag, used))
