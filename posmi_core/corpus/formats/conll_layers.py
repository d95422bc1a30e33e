"""The references, translations, glosses and morphemes that CoNLL-U has in comments and in MISC."""

import re
from collections.abc import Sequence
from functools import lru_cache

from posmi_core.corpus.languages import known_language
from posmi_core.corpus.metadata import REFERENCE
from posmi_core.corpus.text import AnnotatedSentence

# In lower case, and the preferred name first.
GLOSS_NAMES = ("mgloss", "gloss", "glosses", "ge", "gls")
MORPHEME_NAMES = ("mseg", "morphemes", "morphs", "morf", "segmentation")

NO_VALUE = ("", "_", "PUNCT")  # the last is a tag, which some treebanks give in a gloss's place
COMMENT = re.compile(r"#\s*([^=]{1,40}?)\s*=(.*)")
QUALIFIED = re.compile(r"(?:(text|translation|transl|trans)[-_ \[(]+([\w-]+)[\])]?)")
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-\w+)*")
OTHER_SPELLINGS = frozenset({"ipa", "lat", "cyr", "ort", "raw", "old", "seg", "src", "std", "tok"})
"""What looks like a language in `text_ipa`, but is the sentence itself in another form."""


@lru_cache(1_024)
def _translation_language(key: str) -> str | None:
    """The language of a comment such as `text_en`, `text[eng]` or `english`.

    It is empty for `translation`, and None for a comment that holds no translation.
    """
    if key in ("translation", "transl", "trans", "free_translation"):
        return ""
    if not (found := QUALIFIED.fullmatch(key)):
        return known_language(key.removesuffix("_text")) if len(key) > 3 else None
    kind, name = found.groups()
    if name.isdecimal():  # another translation, in a language that is not named
        return f"#{name}" if kind == "translation" else None
    is_code = LANGUAGE_CODE.fullmatch(name) and name not in OTHER_SPELLINGS
    return name if is_code or known_language(name) or kind == "translation" else None


class SentenceComments:
    """What the comments above one sentence say."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    def take(self, line: str) -> None:
        if found := COMMENT.match(line):
            self._values.setdefault(found[1].lower(), found[2].strip())

    def _for_each_word(self, names: Sequence[str], length: int) -> Sequence[str]:
        """The items of a comment such as `gloss` or `text[gloss]`, if it has one for each word."""
        for key, value in self._values.items():
            if key.removeprefix("text").strip("_[]") in names and len(value.split()) == length:
                return ["" if item in NO_VALUE else item for item in value.split()]
        return ()

    def sentence(
        self, words: list[str], tags: list[str], glosses: Sequence[str], morphemes: Sequence[str]
    ) -> AnnotatedSentence:
        """The sentence with what its comments say. An id that is a mere number is no reference."""
        if not (values := self._values):
            return AnnotatedSentence(words, tags, glosses=glosses, morphemes=morphemes)
        id = values.get("sent_id", "")
        translations = {
            language: value
            for key, value in values.items()
            if (language := _translation_language(key)) is not None and value not in NO_VALUE
        }
        return AnnotatedSentence(
            words,
            tags,
            {REFERENCE: values.get("reference") or ("" if id.isdecimal() else id)},
            translations,
            glosses or self._for_each_word(GLOSS_NAMES, len(words)),
            morphemes or self._for_each_word(MORPHEME_NAMES, len(words)),
        )


def _first(values: dict[str, str], names: Sequence[str]) -> str:
    return next((values[name] for name in names if values.get(name, "") not in NO_VALUE), "")


@lru_cache(2**14)
def _in_misc(cell: str) -> tuple[str, str]:
    """The gloss and the morphemes in a cell such as `MSeg=ye=m|Gloss=3PC=REAL`."""
    pairs = (item.partition("=") for item in cell.split("|"))
    values = {name.strip().lower(): value.strip() for name, _, value in pairs}
    return _first(values, GLOSS_NAMES), _first(values, MORPHEME_NAMES)


class LayerCells:
    """Finds the glosses and morphemes of rows: in MISC, or in CoNLL-U Plus's own columns."""

    def __init__(self, columns: Sequence[str], tag_column: int | None) -> None:
        places = {
            name.rpartition(":")[2].lower(): at
            for at, name in enumerate(columns)
            if at != tag_column  # gold tags are never evidence
        }
        self._misc = places.get("misc")
        self._columns = [
            next((places[name] for name in names if name in places), None)
            for names in (GLOSS_NAMES, MORPHEME_NAMES)
        ]

    def read(self, rows: list[list[str]]) -> list[Sequence[str]]:
        """The glosses and the morphemes of a sentence's rows. Either is empty if no row has any."""
        layers: list[Sequence[str]] = [(), ()]
        if (misc := self._misc) is not None and rows:
            layers = list(zip(*[_in_misc(row[misc]) for row in rows], strict=True))
        for layer, column in enumerate(self._columns):
            if column is not None:
                layers[layer] = ["" if row[column] in NO_VALUE else row[column] for row in rows]
        return [strings if any(strings) else () for strings in layers]
