"""Tokens in their sentences, as the lines of a concordance."""

from typing import Literal

import numpy as np
import pandas as pd

from posmi_core.corpus.metadata import REFERENCE, TRANSLATION
from posmi_core.corpus.text import BOUNDARY, Corpus, Ints, Text

Side = Literal["left", "right"]
WIDTH = 7  # words on each side


def spread(positions: Ints, count: int) -> Ints:
    """At most `count` of the positions, evenly spaced through the corpus."""
    if len(positions) <= count:
        return positions
    return positions[np.linspace(0, len(positions) - 1, count).astype(np.int64)]


def sentence_span(text: Text, position: int) -> tuple[int, int, int]:
    """The number of a token's sentence (from 0), its first position, and that after its last."""
    sentence = int(text.offsets.searchsorted(position, "right")) - 1
    return sentence, int(text.offsets[sentence]), int(text.offsets[sentence + 1])


def _line(text: Text, start: int, stop: int, width: int) -> tuple[str, str, str]:
    """The words before some tokens, those tokens, and the words after. … marks a cut."""
    _, first, end = sentence_span(text, start)
    left = ["…"] * (start - width > first) + text.spell(max(first, start - width), start)
    right = text.spell(stop, min(end, stop + width)) + ["…"] * (stop + width < end)
    return " ".join(left), " ".join(text.spell(start, stop)), " ".join(right)


def marked_context(text: Text, position: int, width: int = WIDTH) -> str:
    """A token in brackets, among the words around it."""
    left, word, right = _line(text, position, position + 1, width)
    return f"{left} [{word}] {right}".strip()


def reference_of(corpus: Corpus, position: int) -> str:
    """The file's own name for a token's sentence, or else the sentence's number."""
    sentence, _, _ = sentence_span(corpus.text, position)
    references = corpus.metadata.get(REFERENCE)
    return (references[sentence] if references else "") or f"sentence {sentence + 1}"


def concordance(
    corpus: Corpus,
    positions: Ints,
    labels: Ints | None = None,
    width: int = WIDTH,
    stops: Ints | None = None,
) -> pd.DataFrame:
    """A row per position: sentence (from 1), left, word and right; and any cluster, gold tag,
    morphemes, gloss, reference and translation.

    stops: where each line's middle ends, if it is several words. The tags are the first one's.
    """
    text, layers = corpus.text, corpus.layers
    stops = positions + 1 if stops is None else stops
    spans = list(zip(positions.tolist(), stops.tolist(), strict=True))
    sentences = text.sentence_of(positions)
    lines = [_line(text, start, stop, width) for start, stop in spans]
    table = pd.DataFrame(lines, columns=["left", "word", "right"])
    table.insert(0, "sentence", sentences + 1)
    if labels is not None:
        table["cluster"] = labels[positions]
    if corpus.gold:
        table["gold_tag"] = corpus.gold.spell(corpus.gold.tags[positions])
    for name, layer in (("morphemes", layers.morphemes), ("gloss", layers.glosses)):
        if layer:
            table[name] = [" ".join(layer.spell(*span)).strip() for span in spans]
    if REFERENCE in corpus.metadata:
        table[REFERENCE] = [corpus.metadata[REFERENCE][at] for at in sentences.tolist()]
    if layers.translations:
        table[TRANSLATION] = [layers.translation_of(at) for at in sentences.tolist()]
    return table


def context_order(text: Text, starts: Ints, stops: Ints, side: Side) -> Ints:
    """The order that sorts some spans by the words on one side, from the nearest outwards."""
    folded = np.array([word.casefold() for word in text.words], object)
    ranks = pd.factorize(folded, sort=True)[0]
    around = text.contexts(starts if side == "left" else stops - 1, WIDTH)  # in reading order
    furthest_first = around[:, :WIDTH] if side == "left" else around[:, : WIDTH - 1 : -1]
    keys = np.where(furthest_first == BOUNDARY, -1, ranks[furthest_first])
    return np.lexsort(keys.T)  # whose last key decides first
