"""What the reader of every format returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from posmi_core.corpus.builder import AnySentence
from posmi_core.corpus.splitting import Splitting

NO_TAG = "_"
"""Stands in a tag's place, in a file, for a token that has none."""

NO_COLUMN = "none"
"""The tag column to ask for in order to read a file without its tags."""


@dataclass(frozen=True)
class FileContents:
    """A file's sentences, which are read as they are asked for, and how they were found."""

    sentences: Iterator[AnySentence]
    tag_column: str | None = None
    notes: tuple[str, ...] = ()
    tiers: dict[str, str] = field(default_factory=dict)  # a sample of each, by its name
    columns: dict[str, str] = field(default_factory=dict)
    splitting: Splitting | None = None  # a Segmenter's, if one split the words
    layer_tiers: dict[str, str] = field(default_factory=dict)  # if they are not the `tiers`
    gloss_language: str = ""  # as the file names it, if it does
