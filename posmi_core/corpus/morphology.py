"""The stems and affixes of words that a file cuts into morphemes, and the labels in its glosses."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import regex

from posmi_core.corpus.layers import Layers

JOINER = regex.compile(r"(?<=[^-=~])([-=~])[-=~]*(?=[^-=~])")
"""Between two morphemes, by the Leipzig rules: of an affix, a clitic or a reduplication."""

GLOSS_PART = regex.compile(r"[^-=~.:;\\_<>()\[\]/+\s]+")
GRAMMATICAL = regex.compile(r"\$.+|[123]\p{L}{1,4}|[123]|(?=.*\p{Lu}.*\p{Lu})[\p{Lu}\d]+")


class WordStructure(NamedTuple):
    """A word's morphemes. An affix or a clitic keeps its joiner, as in `un-` and `=te`."""

    prefixes: tuple[str, ...] = ()
    stem: str = ""
    suffixes: tuple[str, ...] = ()


def morphemes_of(word: str) -> list[str]:
    """The pieces of a segmented word or of its gloss, without their joiners."""
    return JOINER.split(word)[::2]


def grammatical_labels(gloss: str) -> list[str]:
    """The labels in a gloss, such as `2SG` and `PST` in `2SG-become.PST`.

    A label is in capitals, or names a person, or has `$` before it, as Toolbox users mark them.
    """
    labels = list[str]()
    for morpheme in morphemes_of(gloss):
        parts = GLOSS_PART.findall(morpheme)
        if morpheme.startswith("$"):  # which holds for all the parts of `$neg.real`
            parts = ["$" + part.removeprefix("$") for part in parts]
        labels += filter(GRAMMATICAL.fullmatch, parts)
    return list(dict.fromkeys(labels))


def is_lexical(gloss: str) -> bool:
    """Whether a gloss has a word, and not only grammatical labels."""
    return len(grammatical_labels(gloss)) < len(set(GLOSS_PART.findall(gloss)))


def word_structures(layers: Layers) -> list[WordStructure]:
    """The structure of each value of the layer of morphemes, in lower case.

    Files do not say which morpheme is the stem. It is taken to be the first with a lexical gloss,
    or else the one that is in the fewest different words, since affixes recur.
    """
    if (layer := layers.morphemes) is None:
        return []
    cut_words = [JOINER.split(value.lower()) for value in layer.values]
    word_counts = Counter(morpheme for pieces in cut_words for morpheme in set(pieces[::2]))
    gloss_ids = np.zeros(len(layer.values), np.int32)
    if layers.glosses:
        np.maximum.at(gloss_ids, layer.ids, layers.glosses.ids)  # any gloss that it has will do
    structures = []
    for pieces, gloss_id in zip(cut_words, gloss_ids.tolist(), strict=True):
        forms, joiners = pieces[::2], pieces[1::2]
        glosses = morphemes_of(layers.glosses.values[gloss_id]) if layers.glosses else []
        lexical = [at for at, gloss in enumerate(glosses) if is_lexical(gloss)]
        if lexical and len(glosses) == len(forms):
            stem = lexical[0]
        else:
            stem = min(range(len(forms)), key=lambda at: (word_counts[forms[at]], -len(forms[at])))
        prefixes = tuple(forms[at] + joiners[at] for at in range(stem))
        suffixes = tuple(joiners[at - 1] + forms[at] for at in range(stem + 1, len(forms)))
        structures.append(WordStructure(prefixes, forms[stem], suffixes))
    return structures
