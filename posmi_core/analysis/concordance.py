"""Tokens in their sentences."""

from typing import Literal

import numpy as np
import pandas as pd

from posmi_core.corpus.metadata import REFERENCE, TRANSLATION
from posmi_core.corpus.text import Corpus, Ints

Side = Literal["left", "right"]
WIDTH = 7  # words on each side


def spread(positions: Ints, count: int) -> Ints:
    """At most `count` of the positions, evenly spaced through the corpus."""
    if len(positions) <= count:
        return positions
    return positions[np.linspace(0, len(positions) - 1, count).astype(np.int64)]


def concordance(
    corpus: Corpus, positions: Ints, labels: Ints | None = None, width: int = WIDTH
) -> pd.DataFrame:
    """A row per position: sentence (from 1), left, word and right; and any cluster, gold tag,
    reference and translation."""
    text, rows = corpus.text, []
    sentences = text.sentence_of(positions).tolist()
    for position, sentence in zip(positions, sentences, strict=True):
        start, stop = text.offsets[sentence : sentence + 2]
        left = ["…"] * int(position - width > start) + text.spell(
            max(start, position - width), position
        )
        right = text.spell(position + 1, min(stop, position + width + 1))
        right += ["…"] * int(position + width + 1 < stop)
        rows.append(
            (sentence + 1, " ".join(left), text.words[text.tokens[position]], " ".join(right))
        )
    table = pd.DataFrame(rows, columns=["sentence", "left", "word", "right"])
    if labels is not None:
        table["cluster"] = labels[positions]
    if corpus.gold:
        table["gold_tag"] = corpus.gold.spell(corpus.gold.tags[positions])
    if REFERENCE in corpus.metadata:
        table[REFERENCE] = [corpus.metadata[REFERENCE][sentence] for sentence in sentences]
    if corpus.layers.translations:
        table[TRANSLATION] = [corpus.layers.translation_of(sentence) for sentence in sentences]
    return table


def sort_lines(lines: pd.DataFrame, side: Side | None) -> pd.DataFrame:
    """By the words on one side, from the nearest outwards."""
    if side is None:
        return lines
    keys = [words.casefold().split(" ")[:: -1 if side == "left" else 1] for words in lines[side]]
    return lines.iloc[sorted(range(len(keys)), key=keys.__getitem__)]
