"""What the filler of every format takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from posmi_core.analysis.tokens import token_table
from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.formats import detect
from posmi_core.corpus.invisible import clean_word
from posmi_core.corpus.tables import FrameFile, Table
from posmi_core.model.model import Model
from posmi_core.queries import model_of
from posmi_core.store.run import Run

TAG, PROBABILITY = "posmi_tag", "posmi_probability"


class Guess(NamedTuple):
    line: int  # where the word's row, entry or element begins
    word: str
    tag: str
    probability: float


@dataclass(frozen=True)
class Request:
    source: Run | Model
    file: InputFile  # with the user's layout, and the model's splitting
    tag_column: str | None  # where the user's own classes are, in lower case
    whole: FileLike | FrameFile  # the file again, or the workbook that it is a sheet of

    @cached_property
    def text_format(self) -> str:
        """That which the file has as a corpus."""
        return detect(self.file, self.tag_column)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[tuple[str, float]]:
        """A class and its probability for each token in turn. An invisible one has none."""
        seen = [bool(clean_word(word)) for words in sentences for word in words]
        if not any(seen):
            raise self.file.error(None, "it has no words to give classes to.")
        builder = CorpusBuilder()
        builder.add((words, [""] * len(words)) for words in sentences)
        table = token_table(model_of(self.source), builder.build())
        found = zip(table["label"].tolist(), np.round(table["probability"], 3), strict=True)
        return [next(found) if visible else ("", 0.0) for visible in seen]


@dataclass(frozen=True)
class Filled:
    guesses: list[Guess]  # those that are written
    kept: int  # how many words had a class already
    into: bytes | Table  # the whole new file; or its table, whose rows then gain the guesses
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Filler:
    title: str
    detect: Callable[[Request], bool]
    fill: Callable[[Request], Filled]
