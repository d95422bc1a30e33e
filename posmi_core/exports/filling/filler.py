"""What the filler of every format takes and gives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from posmi_core.analysis.tokens import token_table
from posmi_core.corpus.builder import AnySentence, CorpusBuilder, retagged
from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.invisible import clean_word
from posmi_core.corpus.tables import FrameFile, Table
from posmi_core.model.model import Model
from posmi_core.store.run import Run, session_of

TAG, PROBABILITY = "posmi_tag", "posmi_probability"


class TokenGuess(NamedTuple):
    tag: str
    probability: float


class Guess(NamedTuple):
    line: int  # where the word's row, entry or element begins
    word: str
    tag: str
    probability: float


@dataclass(frozen=True)
class FillRequest:
    """A file to fill, and the run or model that guesses."""

    source: Run | Model
    file: InputFile  # with the user's layout, and the model's splitting
    tag_column: str | None  # where the user's own classes are, in lower case
    whole: FileLike | FrameFile  # the file again, or the workbook that it is a sheet of

    def tag(self, sentences: Iterable[AnySentence], gloss_language: str) -> Iterator[TokenGuess]:
        """Guess the class of each token in turn, with any glosses. An invisible one gets none."""
        builder, are_visible = CorpusBuilder(), bytearray()
        for sentence in retagged(sentences, lambda tags: [""] * len(tags)):
            are_visible.extend(bool(clean_word(word)) for word in sentence.words)
            builder.add([sentence], gloss_language)
        if not any(are_visible):
            raise self.file.error(None, "it has no words to give classes to.")
        model = session_of(self.source).model
        table, names = token_table(model, builder.build()), model.cluster_names
        shared = cache(lambda cluster, probability: TokenGuess(names[cluster], probability))
        found = map(shared, table["cluster"], table["probability"].round(3))
        return (next(found) if is_visible else TokenGuess("", 0.0) for is_visible in are_visible)


@dataclass(frozen=True)
class FillResult:
    """What a filler made of one file or sheet."""

    guesses: list[Guess]  # those that are written
    kept: int  # how many words had a class already
    output: bytes | Table  # the whole new file; or its table, whose rows then gain the guesses
    notes: tuple[str, ...] = ()


class Filler(NamedTuple):
    """A format that can be filled."""

    title: str
    fill: Callable[[FillRequest], FillResult]
