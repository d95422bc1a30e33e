"""A folder of treebanks, and the groups of related languages among them."""

import csv
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.text import UNTAGGED, Corpus, Ints
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.weights import find_group
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError, quote

SOURCES = "SOURCES.tsv"


class Treebank(NamedTuple):
    name: str
    group: str
    corpus: Corpus


def _groups(folder: Path) -> dict[Path, str]:
    """By file, from a table in the folder or else in its parent."""
    for table in (folder / SOURCES, folder.parent / SOURCES):
        if table.exists():
            with disk.reading(table, "It needs the columns file and group, parted by tabs."):
                lines = table.read_text("utf-8-sig").splitlines()
                head, *rows = (row for row in csv.reader(lines, delimiter="\t") if any(row))
                file, group = map([name.strip().lower() for name in head].index, ("file", "group"))
                return {table.parent / PurePosixPath(row[file]): row[group].strip() for row in rows}
    return {}


def read_treebanks(folder: Path, leave_out: Collection[str] = ()) -> list[Treebank]:
    """Each file is one. A file that the table of sources lacks is a group of its own."""
    if not (folder := folder.resolve()).is_dir():
        raise PosmiError(
            f"{folder} is not a folder. Give one with a tagged file for each language."
        )
    files = [
        file
        for file in sorted(folder.iterdir())
        if file.is_file() and file.name != SOURCES and not file.name.startswith(".")
    ]
    listed = _groups(folder)
    names = [file.name.partition(".")[0] for file in files]
    groups = [listed.get(file) or name for file, name in zip(files, names, strict=True)]
    unwanted = {find_group(group, groups) for group in leave_out}
    if len(set(groups) - unwanted) < 2:
        raise PosmiError("Treebanks of two groups at least are needed: one checks the other.")
    return [
        Treebank(name if names.count(name) == 1 else file.name, group, read_treebank(file))
        for file, name, group in zip(files, names, groups, strict=True)
        if group not in unwanted
    ]


def read_treebank(file: Path) -> Corpus:
    corpus = read_corpus(file)
    if not corpus.gold:
        raise PosmiError(f"{file} has no tags. It must be a treebank.")
    if others := [tag for tag in corpus.gold.names if tag not in UPOS]:
        raise PosmiError(f"{file} has the tag {quote(others[0])}, which is not a universal one.")
    return corpus


def universal_tags(corpus: Corpus) -> Ints:
    """(N,) each token's place in UPOS, or UNTAGGED."""
    if not corpus.gold:
        return np.full(len(corpus.text), UNTAGGED, np.int8)
    places: Ints = np.array([*map(UPOS.index, corpus.gold.names), UNTAGGED], np.int8)
    return places[corpus.gold.tags]
