"""Sentence hashes, which find an answered token in another corpus without storing its words."""

from functools import lru_cache
from hashlib import blake2b

import numpy as np
import pandas as pd

from posmi_core.corpus.text import Ints, Text

EVERY_COPY = -1
"""In a token's key, in place of the number of one copy of its sentence."""

SPLITMIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))  # shifts and factors


@lru_cache(maxsize=3)
def _sentence_hashes(text: Text) -> pd.DataFrame:
    """Return a row per sentence: its hash, and as `copy` how many earlier ones have the same."""
    digests = b"".join(blake2b(word.encode(), digest_size=8).digest() for word in text.words)
    places = np.arange(len(text)) - np.repeat(text.offsets[:-1], np.diff(text.offsets))
    mixed = np.frombuffer(digests, "<u8")[text.tokens] + places.astype(np.uint64)
    for shift, factor in SPLITMIX:
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    table = pd.DataFrame({"hash": np.add.reduceat(mixed, text.offsets[:-1]).view(np.int64)})
    return table.assign(copy=table.groupby("hash").cumcount())


def token_keys(text: Text, positions: Ints) -> Ints:
    """Return (B, 3) the hash of each token's sentence, which copy of it, and the place in it."""
    sentences = text.sentence_of(positions)
    hashes = _sentence_hashes(text).to_numpy()[sentences]
    return np.column_stack([hashes, positions - text.offsets[sentences]])


def find_tokens(text: Text, keys: Ints) -> tuple[Ints, Ints]:
    """Return the rows of the keys whose tokens a text has, in order, and their positions in it."""
    present = _sentence_hashes(text).reset_index(names="sentence")
    wanted = pd.DataFrame(keys, columns=["hash", "copy", "place"]).reset_index(names="row")
    any_copy = wanted["copy"] == EVERY_COPY
    matches = [
        wanted[any_copy].merge(present, on="hash"),
        wanted[~any_copy].merge(present, on=["hash", "copy"]),
    ]
    found = pd.concat(matches).sort_values("row")
    sentences = found["sentence"].to_numpy()
    positions = text.offsets[sentences] + found["place"].to_numpy()
    inside = positions < text.offsets[sentences + 1]
    return found["row"].to_numpy()[inside], positions[inside]
