"""What a corpus holds, in figures, and what to check before training on it."""

from typing import TYPE_CHECKING, Any

from posmi_core.analysis.metrics import accuracy_ceiling, accuracy_floor
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.text import Corpus

if TYPE_CHECKING:
    import pandas as pd


def inspect(corpus: "Corpus | pd.DataFrame") -> "pd.DataFrame":
    """Count what a corpus holds.

    Args:
        corpus: A corpus, or a DataFrame that `corpus_from_sentences` takes.

    Returns:
        One row: the files' format; the numbers of sentences, tokens, word types, gold tags and
        tagged tokens; the accuracy of the commonest tag (accuracy_floor) and of each word's
        commonest tag (accuracy_ceiling); and how many tokens are translated, glossed and segmented.

    Example:
        >>> text = posmi.corpus_from_sentences([["yem", "vyan"]], glosses=[["3PL=REAL", None]])
        >>> posmi.inspect(text)[["tokens", "glossed"]].values.tolist()
        [[2, 1]]
    """
    import pandas as pd

    corpus = corpus if isinstance(corpus, Corpus) else corpus_from_sentences(corpus)
    return pd.DataFrame([corpus_counts(corpus)])


def corpus_counts(corpus: Corpus) -> dict[str, Any]:
    """The row that `inspect` gives, without the wait for pandas."""
    text, gold = corpus.text, corpus.gold
    return {
        "format": ", ".join(dict.fromkeys(source.format for source in corpus.sources)),
        "sentences": text.sentence_count,
        "tokens": len(text),
        "types": len(text.words),
        "tags": len(gold.names) if gold else 0,
        "tagged_tokens": int(gold.counts.sum()) if gold else 0,
        "accuracy_floor": gold and accuracy_floor(gold),
        "accuracy_ceiling": gold and accuracy_ceiling(text, gold),
        **corpus.layers.token_counts(text.offsets),
    }


def translation_warnings(corpus: Corpus) -> list[str]:
    """A warning for each translation that has slipped out of step, or is of another text."""
    if not corpus.layers.translations:
        return []
    from posmi_core.methods.universal.matching import check_translation

    checked = (check_translation(corpus.text, each) for each in corpus.layers.translations)
    return [each.notice for each in checked if each.notice]
