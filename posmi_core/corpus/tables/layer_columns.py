"""Which columns of a corpus's table hold translations, glosses and morphemes."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from posmi_core.corpus.languages import known_language
from posmi_core.corpus.tables.names import GLOSS_HEADERS, MORPHEME_HEADERS, TRANSLATION_HEADERS
from posmi_core.corpus.tables.table import Table
from posmi_core.support.errors import quote

BESIDE_A_LANGUAGE = {"text", "sentence", *TRANSLATION_HEADERS}  # as in `text_en`


class LayerColumns(NamedTuple):
    translations: dict[str, int]  # by language, as an AnnotatedSentence names it
    glosses: int | None
    morphemes: int | None
    gloss_language: str

    @classmethod
    def of(cls, table: Table, taken: Collection[int | None], by_word: bool) -> "LayerColumns":
        """taken: the columns of the text and its tags. by_word: whether a row is a word."""
        free = [c for c in range(len(table.header)) if c not in taken and table.cells(c)]
        words = {c: re.findall(r"[^\W\d_]+", table.header[c].lower()) for c in free}
        translating = [c for c in free if _names_a_translation(table.keys[c], words[c])]
        translating.sort(key=lambda c: table.keys[c] not in TRANSLATION_HEADERS)
        glossing = [c for c in free if not set(words[c]).isdisjoint(GLOSS_HEADERS)]
        glossing += [c for c in translating if by_word and _changes_with_each_row(table, c)]

        def language(column: int) -> str:
            return next(filter(None, map(known_language, words[column])), "")

        translations, stated = dict[str, int](), _stated_language(table)
        for column in (column for column in translating if column not in glossing):
            name = language(column) or stated * (not translations)
            translations[f"{name}#{column}" if name in translations else name] = column
        gloss = next(iter(glossing), None)
        morphemes = next((c for c in free if table.keys[c] in MORPHEME_HEADERS), None)
        return cls(
            translations, gloss, morphemes, "" if gloss is None else language(gloss) or stated
        )

    @property
    def columns(self) -> list[int]:
        found = (*self.translations.values(), self.glosses, self.morphemes)
        return [column for column in found if column is not None]

    def notes(self, table: Table) -> list[str]:
        layers = [("glosses", self.glosses), ("morphemes", self.morphemes)]
        layers += [("translations", column) for column in self.translations.values()]
        return [
            f"There are {name} in {quote(table.name(c))}." for name, c in layers if c is not None
        ]


def _names_a_translation(key: str, words: list[str]) -> bool:
    """A header may be the language's name alone, but not its code: `id` is no Indonesian."""
    if key in TRANSLATION_HEADERS or "translation" in key:
        return True
    if len(words) == 2 and words[0] in BESIDE_A_LANGUAGE and words[1] != "id":
        return known_language(words[1]) is not None
    return len(key) > 4 and len(words) == 1 and known_language(words[0]) is not None


def _changes_with_each_row(table: Table, column: int) -> bool:
    """A sentence's translation stands on its first row, or on each. A word's gloss does not."""
    return 2 * sum(a != b for a, b in pairwise(table.cells(column))) >= len(table.sample)


def _stated_language(table: Table) -> str:
    """Return the language that CLDF gives for most translations and glosses."""
    column = table.column(["metalanguageid"])
    counts = Counter(() if column is None else table.cells(column))
    return max(counts, key=counts.__getitem__, default="")
