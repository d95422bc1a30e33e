"""Word vectors from a GloVe or word2vec text file."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import FileLike, InputFile, split_at_spaces
from posmi_core.corpus.text import Floats, Ints
from posmi_core.support.errors import quote


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: tuple[str, ...]
    values: Floats  # (len(words), D)

    def rows_of(self, words: Sequence[str]) -> Ints:
        """The row of each word, else of its lower case, else -1."""
        index = {word: row for row, word in enumerate(self.words)}
        return np.array([index.get(word, index.get(word.lower(), -1)) for word in words])

    @cached_property
    def digest(self) -> str:
        content = json.dumps(self.words).encode() + self.values.astype("<f4").tobytes()
        return hashlib.sha256(content).hexdigest()[:16]


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1 in float32. A row of zeros stays so."""
    vectors = vectors.astype(np.float32)
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None]
    vectors /= np.where(lengths > 0, lengths, 1)
    return vectors


def read_vectors(source: FileLike, vocabulary: Sequence[str]) -> WordVectors:
    """Read the vectors of a vocabulary's words alone, so that any file fits in memory."""
    file = InputFile(source)
    wanted = {*vocabulary, *map(str.lower, vocabulary)}
    found: dict[str, Floats] = {}
    dimension = 0
    for number, line in file.lines():
        fields = (
            split_at_spaces(line) if "\t" in line or "  " in line else line.strip(" ").split(" ")
        )
        if not any(fields):
            continue
        if not dimension:
            counted = len(fields) == 2 and all(map(str.isdecimal, fields))  # word2vec's first line
            dimension = int(fields[1][:9]) if counted else len(fields) - 1
            if counted and dimension:
                continue
        word = normalise(" ".join(fields[:-dimension]))  # GloVe has words with spaces in them
        too_long = len(fields) > dimension + 1 and _numbers([fields[-dimension - 1]]) is not None
        if not word or too_long or word in wanted or not found:
            vector = _numbers(fields[-dimension:]) if word and not too_long else None
            if vector is None:
                raise file.error(
                    number, f"expected a word and {dimension or 'its'} numbers in {quote(line)}."
                )
            if word in wanted:
                found.setdefault(word, vector)
    if not dimension:
        raise file.error(1, "the file is empty.")
    if not found:
        raise file.error(None, "the file has a vector for none of this corpus's words.")
    return WordVectors(tuple(found), np.stack(list(found.values())))


def _numbers(fields: list[str]) -> Floats | None:
    try:
        vector = np.array(fields, dtype=np.float64)
    except ValueError:
        return None
    return vector.astype(np.float32) if (np.abs(vector) < np.finfo(np.float32).max).all() else None
