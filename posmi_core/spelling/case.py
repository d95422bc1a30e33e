"""Capitals that only open a sentence. A form is a word with such a capital folded away."""

from collections.abc import Sequence

import numpy as np
import regex

from posmi_core.corpus.text import Ints, Text

WORDLIKE = regex.compile(r"[\p{L}\p{N}]")


def opening_positions(text: Text) -> Ints:
    """Each sentence's first token that has a letter or a digit."""
    wordlike = np.array([word.isalpha() or bool(WORDLIKE.search(word)) for word in text.words])
    positions = np.append(np.flatnonzero(wordlike[text.tokens]), len(text))
    first = positions[np.searchsorted(positions, text.offsets[:-1])]
    opening: Ints = first[first < text.offsets[1:]]
    return opening


def keeping_case(text: Text) -> list[str]:
    """The words that are commoner than their lower case, where they do not open a sentence."""
    opening = np.bincount(text.tokens[opening_positions(text)], minlength=len(text.words))
    inside = dict(zip(text.words, (text.counts - opening).tolist(), strict=True))
    return [word for word, count in inside.items() if count > inside.get(word.lower(), 0)]


def as_forms(text: Text, kept: Sequence[str] | None) -> Text:
    """The text with the words that open sentences in lower case, but for the `kept` ones."""
    if kept is None:
        return text
    index, staying, opening = dict(text.index), set(kept), opening_positions(text)
    lowered = [
        index.setdefault(word if word in staying else word.lower(), len(index))
        for word in text.words
    ]
    tokens = text.tokens.copy()
    tokens[opening] = np.array(lowered)[tokens[opening]]
    counts, words = np.bincount(tokens), list(index)
    order = np.argsort(-counts, kind="stable")
    ranks = np.argsort(order).astype(np.int32)
    used = order[: np.count_nonzero(counts)].tolist()
    return Text(tuple(words[i] for i in used), ranks[tokens], text.offsets)


def usual_forms(text: Text, forms: Text) -> Ints:
    """(V,) for each word, the form that most of its tokens take."""
    same = forms.ids_of(text.words).astype(np.int32)
    changed = np.flatnonzero(forms.tokens != same[text.tokens])
    lowered = same.copy()
    lowered[text.tokens[changed]] = forms.tokens[changed]
    mostly = 2 * np.bincount(text.tokens[changed], minlength=len(same)) > text.counts
    return np.where(mostly, lowered, same)
