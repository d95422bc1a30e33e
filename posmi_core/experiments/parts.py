"""The parts that an experiment cuts from a corpus, to train on or to hold out."""

from typing import NamedTuple

import numpy as np

from posmi_core.corpus.builder import sub_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.store import corpora
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, quote


class Parts(NamedTuple):
    whole: Corpus
    training: Corpus
    held_out: Corpus | None


def split(corpus: Corpus, share: float) -> Parts:
    """Hold out a share of the tokens from the corpus's end, in whole sentences."""
    if not share:
        return Parts(corpus, corpus, None)
    cut = int(np.searchsorted(corpus.text.offsets, (1 - share) * len(corpus.text)))
    training = _part(corpus, slice(cut), f"first {1 - share:.0%}")
    return Parts(corpus, training, _part(corpus, slice(cut, None), f"last {share:.0%}"))


def first_tokens(corpus: Corpus, tokens: int) -> Corpus:
    """The fewest sentences from the corpus's start that have so many tokens."""
    cut = int(np.searchsorted(corpus.text.offsets, tokens))
    return _part(corpus, slice(cut), f"first {tokens:,} tokens")


def _part(corpus: Corpus, sentences: slice, which: str) -> Corpus:
    if not (numbers := range(corpus.text.sentence_count)[sentences]):
        raise PosmiError(f"The corpus {quote(corpus.name)} has too few sentences to hold some out.")
    return sub_corpus(corpus, numbers, f"{corpus.name}, {which}")


def store_part(workspace: Workspace, part: Corpus) -> None:
    """Store a part, marked so that the app lists it after the user's corpora.

    One that is stored already takes this name, since its whole may have been renamed. If the user
    has added the same text as a corpus, that is left as it is.
    """
    is_new = workspace.add_corpus(part)
    path = workspace.layout.corpora / part.digest / corpora.RECORD
    record = corpora.CorpusRecord.load(path)
    if is_new or record.is_part:
        record.model_copy(update={"is_part": True, "name": part.name}).save(path)
