"""Between words and their tokens. A word has three rows of scores: for its own tokens, for the
token after it, and for the token before it. A token's logits are the sum of three such rows."""

from collections.abc import Iterable, Iterator

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.numerics.sparse import count_pairs

TOKENS_AT_ONCE = 65_536


def token_logits(scores: Floats, words: Ints, around: Ints) -> Floats:
    """(B, 17). around: (B, 2) neighbours, where BOUNDARY picks the edge's row."""
    logits: Floats = scores[words, 0] + scores[around[:, 0], 1] + scores[around[:, 1], 2]
    return logits


def token_blocks(forms: Text) -> Iterator[tuple[Ints, Ints]]:
    """A text's tokens, some at a time: their (B,) words and their (B, 2) neighbours."""
    for start in range(0, len(forms), TOKENS_AT_ONCE):
        positions = np.arange(start, min(start + TOKENS_AT_ONCE, len(forms)))
        yield forms.tokens[positions], forms.contexts(positions, 1)


def word_means(forms: Text, blocks: Iterable[Floats], width: int) -> Floats:
    """(V, width) each word's mean over its tokens, whose rows come in consecutive blocks."""
    sums, start = np.zeros((len(forms.words), width), np.float32), 0
    for block in blocks:
        words, places = np.unique(forms.tokens[start : start + len(block)], return_inverse=True)
        sums[words] += count_pairs(places, np.arange(len(block)), (len(words), len(block))) @ block
        start += len(block)
    sums /= forms.counts[:, None]
    return sums
