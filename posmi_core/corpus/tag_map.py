"""Renaming gold tags by a file with an old and a new tag on each line."""

from collections.abc import Sequence

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import FileLayout, FileLike, InputFile
from posmi_core.corpus.tables import read_table
from posmi_core.support.errors import quote


class TagMap:
    """Renames tags by a file. A tag that is not in it as written is looked up in upper case."""

    def __init__(self, source: FileLike) -> None:
        self._file = file = InputFile(source)
        self._tags, file.layout = {"": ""}, FileLayout(header=False)
        for number, cells, line in read_table(file).records():
            row = [normalise(cell.strip()) for cell in cells if cell.strip()]
            if len(row) not in (0, 2):
                raise file.error(number, f"expected an old and a new tag but found {quote(line)}.")
            if row and self._tags.setdefault(row[0], row[1]) != row[1]:
                raise file.error(number, f"the tag {quote(row[0])} is mapped a second way.")

    def __call__(self, tags: Sequence[str]) -> list[str]:
        return [self._tags.get(tag) or self._other_spelling(tag) for tag in tags]

    def _other_spelling(self, tag: str) -> str:
        for spelling in (normalise(tag), normalise(tag).upper()):
            if spelling in self._tags:
                return self._tags[spelling]
        raise self._file.error(None, f"the corpus has the tag {quote(tag)}, which this map lacks.")
