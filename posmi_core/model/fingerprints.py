"""Numbers that tell a sentence again in any text, and do not spell it out."""

from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.corpus.text import Ints, Text

EVERY_COPY = -1


class Fingerprints(NamedTuple):
    prints: Ints  # (S,) the same for sentences with the same words
    copies: Ints  # (S,) how many earlier sentences have the same words


@lru_cache(maxsize=3)
def fingerprints(text: Text) -> Fingerprints:
    digests = b"".join(blake2b(word.encode(), digest_size=8).digest() for word in text.words)
    places = np.arange(len(text)) - np.repeat(text.offsets[:-1], np.diff(text.offsets))
    mixed = np.frombuffer(digests, "<u8")[text.tokens] + places.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):  # SplitMix
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    prints = np.add.reduceat(mixed, text.offsets[:-1]).view(np.int64)
    return Fingerprints(prints, pd.Series(prints).groupby(prints).cumcount().to_numpy())


def mark_tokens(text: Text, positions: Ints) -> Ints:
    """(B, 3) each token's sentence, which copy of it, and its place there."""
    sentences = text.sentence_of(positions)
    prints, copies = (part[sentences] for part in fingerprints(text))
    return np.column_stack([prints, copies, positions - text.offsets[sentences]])


def find_tokens(text: Text, marks: Ints) -> tuple[Ints, Ints]:
    """The rows of the marks that a text has, in order, and the positions that they have there."""
    own = pd.DataFrame(dict(zip(("print", "own"), fingerprints(text), strict=True))).reset_index()
    wanted = pd.DataFrame(marks, columns=["print", "copy", "place"]).reset_index(names="row")
    every = wanted["copy"] == EVERY_COPY
    exact = wanted[~every].merge(own, left_on=["print", "copy"], right_on=["print", "own"])
    found = pd.concat([wanted[every].merge(own, on="print"), exact]).sort_values("row")
    sentences = found["index"].to_numpy()
    positions = text.offsets[sentences] + found["place"].to_numpy()
    inside = positions < text.offsets[sentences + 1]
    return found["row"].to_numpy()[inside], positions[inside]
