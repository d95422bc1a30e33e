"""More corpora from one, by reversing each sentence's words or each word's letters.

Most treebanks are of languages with suffixes and prepositions, and many other languages are not. A
reversed corpus keeps the consensus of the original.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import regex

from posmi_core.corpus.text import Ints, Text
from posmi_core.methods.universal.rebuilding.variants import WHOLE
from posmi_core.spelling.features import PUNCTUATION

Reversal = Callable[[Text, Ints], tuple[Text, Ints]]
"""Takes and gives a text and its tags. Each word keeps its number."""


def reverse_letters(forms: Text, tags: Ints) -> tuple[Text, Ints]:
    def backwards(word: str) -> str:
        turned = "".join(regex.findall(r"\X", word)[::-1])
        return turned.capitalize() if word.istitle() else turned

    return replace(forms, words=tuple(map(backwards, forms.words))), tags


def reverse_words(forms: Text, tags: Ints) -> tuple[Text, Ints]:
    """A mark at the end of a sentence stays there."""
    marks = np.array([PUNCTUATION.fullmatch(word) is not None for word in forms.words])
    lasts, places = forms.offsets[1:] - 1, np.arange(len(forms))
    starts, ends = (
        np.repeat(edges, np.diff(forms.offsets))
        for edges in (forms.offsets[:-1], lasts - marks[forms.tokens[lasts]])
    )
    order = np.where(places > ends, places, starts + ends - places)
    return replace(forms, tokens=forms.tokens[order]), tags[order]


REVERSALS: dict[str, list[tuple[Reversal, ...]]] = {
    WHOLE: [(reverse_words,), (reverse_letters,)],
    "bare": [(reverse_words, reverse_letters)],
    "fused": [(reverse_words,), (reverse_letters,)],
}
"""For each variant of a treebank, the sequences of reversals that make more corpora of it."""
