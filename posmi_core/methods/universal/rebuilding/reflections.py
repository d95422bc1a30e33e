"""A corpus backwards, by its sentences or by its words. It needs no consensus of its own.

Most treebanks are of languages with suffixes and prepositions, and many other languages are not.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import regex

from posmi_core.corpus.text import Ints, Text
from posmi_core.methods.universal.rebuilding.variants import WHOLE
from posmi_core.spelling.features import PUNCTUATION

Reflection = Callable[[Text, Ints], tuple[Text, Ints]]
"""Of a text and its tags. Each word keeps its number."""


def respelled(forms: Text, tags: Ints) -> tuple[Text, Ints]:
    def backwards(word: str) -> str:
        turned = "".join(regex.findall(r"\X", word)[::-1])
        return turned.capitalize() if word.istitle() else turned

    return replace(forms, words=tuple(map(backwards, forms.words))), tags


def mirrored(forms: Text, tags: Ints) -> tuple[Text, Ints]:
    """A mark at the end of a sentence stays there."""
    marks = np.array([PUNCTUATION.fullmatch(word) is not None for word in forms.words])
    lasts, places = forms.offsets[1:] - 1, np.arange(len(forms))
    starts, ends = (
        np.repeat(own, np.diff(forms.offsets))
        for own in (forms.offsets[:-1], lasts - marks[forms.tokens[lasts]])
    )
    order = np.where(places > ends, places, starts + ends - places)
    return replace(forms, tokens=forms.tokens[order]), tags[order]


REFLECTED: dict[str, list[tuple[Reflection, ...]]] = {
    WHOLE: [(mirrored,), (respelled,)],
    "bare": [(mirrored, respelled)],
    "fused": [(mirrored,), (respelled,)],
}
"""By variant."""
