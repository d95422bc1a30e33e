"""Which columns of a corpus's table hold translations, glosses and morphemes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from posmi_core.corpus.formats.interlinear import by_order, grouped_by_breaks
from posmi_core.corpus.formats.tiers import for_layer
from posmi_core.corpus.languages import known_language
from posmi_core.corpus.tables.names import GLOSS_HEADERS, MORPHEME_HEADERS, TRANSLATION_HEADERS
from posmi_core.corpus.tables.table import Table, cell_of
from posmi_core.support.errors import quote

BESIDE_A_LANGUAGE = {"text", "sentence", *TRANSLATION_HEADERS}  # as in `text_en`


class LayerColumns(NamedTuple):
    """The column of each layer that a table has."""

    translations: dict[str, int]  # by language, as an AnnotatedSentence names it
    glosses: int | None
    morphemes: int | None
    gloss_language: str

    @classmethod
    def of(cls, table: Table, text: int, tag: int | None, by_word: bool) -> "LayerColumns":
        """Find them by the user's choice or their headers. by_word: whether a row is a word."""
        layout = table.file.layout
        free = {
            table.name(c): c for c in range(table.width) if c not in (text, tag) and table.cells(c)
        }
        words = {c: re.findall(r"[^\W\d_]+", name.lower()) for name, c in free.items()}

        def chosen(asked: Sequence[str], recognised: list[int]) -> list[int]:
            return [free[name] for name in for_layer(asked, free, map(table.name, recognised))]

        def language(column: int) -> str:
            return next(filter(None, map(known_language, words[column])), "")

        translating = [c for c in words if _names_a_translation(table.keys[c], words[c])]
        translating.sort(key=lambda c: table.keys[c] not in TRANSLATION_HEADERS)
        glossing = [c for c in words if not set(words[c]).isdisjoint(GLOSS_HEADERS)]
        if by_word:
            glossing += [c for c in translating if _changes_with_each_row(table, c)]
        else:  # a “gloss” may be a free translation
            translating += [c for c in glossing if c not in translating]
            glossing = [c for c in glossing if _has_an_item_for_each_word(table, text, c)]
        translations, stated = dict[str, int](), _stated_language(table)
        for column in chosen(
            layout.translation_tiers, [c for c in translating if c not in glossing]
        ):
            name = language(column) or stated * (not translations)
            translations[f"{name}#{column}" if name in translations else name] = column
        gloss = next(iter(chosen(layout.gloss_tier, glossing)), None)
        segmenting = [c for c in words if table.keys[c] in MORPHEME_HEADERS]
        morphemes = next(iter(chosen(layout.morpheme_tier, segmenting)), None)
        gloss_language = "" if gloss is None else language(gloss) or stated
        return cls(translations, gloss, morphemes, gloss_language)

    @property
    def columns(self) -> list[int]:
        found = (*self.translations.values(), self.glosses, self.morphemes)
        return [column for column in found if column is not None]

    def translations_in(self, row: list[str]) -> dict[str, str]:
        return {language: row[column] for language, column in self.translations.items()}

    def by_word(self, words: Sequence[str], row: list[str]) -> tuple[Sequence[str], Sequence[str]]:
        """The morphemes and the gloss of each word of a row that is a sentence, if it has any."""
        lines = [items_of(cell_of(row, column)) for column in (self.morphemes, self.glosses)]
        return by_order(words, *lines) if any(lines) else ((), ())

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
    pairs = list(pairwise(cell_of(row, column) for row in table.sample))
    return 2 * sum(a != b and "" not in (a, b) for a, b in pairs) >= max(1, len(pairs))


def items_of(cell: str) -> list[str]:
    """Split a cell with an item for each word. CLDF writes a backslash and a t between them."""
    items = re.split(r"\\t|\t", cell)
    return [item.strip() for item in items] if len(items) > 1 else cell.split()


def _has_an_item_for_each_word(table: Table, text: int, column: int) -> bool:
    rows = [row for row in table.sample if len(row) > max(text, column) and row[column]]
    lines = ((row[text].split(), [item or "_" for item in items_of(row[column])]) for row in rows)
    fitting = sum(grouped_by_breaks(*pair) is not None for pair in lines)
    return fitting >= 0.7 * len(rows) or table.column(MORPHEME_HEADERS) is not None


def _stated_language(table: Table) -> str:
    """Return the language that CLDF gives for most translations and glosses."""
    column = table.column(["metalanguageid"])
    counts = Counter(() if column is None else table.cells(column))
    return max(counts, key=counts.__getitem__, default="")
