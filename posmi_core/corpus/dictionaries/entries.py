"""A dictionary's entries, whatever file they came from."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import regex

from posmi_core.corpus.builder import normalise
from posmi_core.corpus.invisible import clean_word
from posmi_core.corpus.text import Text
from posmi_core.support import limits
from posmi_core.support.errors import ReadError

Kind = Literal["word", "affix", "phrase"]

BOUND = regex.compile(r"^[-‐‑–=~*][^\d]*?\w|\w[-‐‑–=~]$|\w-?(?:\.\.\.|…)-?\w|^<\w+>$")
HOMOGRAPH_NUMBER = regex.compile(r"(?<=[\p{L}\p{M}'’])(?: ?\([1-9]\)|[ _]?[1-9]|[¹²³⁴-⁹₁-₉])$")
NO_CLASS = regex.compile(r"(?i)[-–—_?*]+|#?n/a|<?not sure>?|<?unknown>?")
BETWEEN_CLASSES = regex.compile(r"(?<=\w\.?\)?)\s*[;,/\n]\s*(?![^()]*\))(?=\w|$)")


def tidied(text: str) -> str:
    """Return text as a corpus would spell it: in NFC, and without invisible characters."""
    return normalise(clean_word(text.strip()))


def kind_of(form: str) -> Kind:
    """Tell a word, an affix and a phrase by spelling. A clitic or a bound stem is an affix."""
    if " " in HOMOGRAPH_NUMBER.sub("", form):
        return "phrase"
    return "affix" if BOUND.search(form[:200]) else "word"


def _kind_of_morph_type(morph_type: str) -> Kind | None:
    if morph_type.endswith(("fix", "clitic")) or morph_type.startswith("bound"):
        return "affix"
    return "phrase" if morph_type.endswith("phrase") else None


def _as_affix(form: str, morph_type: str) -> str:
    """Give an affix a hyphen, so that it is not taken for a word of the same letters."""
    if not form or kind_of(form) == "affix":
        return form
    return f"{form}-" if morph_type.startswith("prefix") else f"-{form}"


def listed_classes(value: str) -> tuple[str, ...]:
    """Return the classes in a cell or a field, such as `n; v`. A mark such as `?` is none."""
    if NO_CLASS.fullmatch(value := value.strip()):
        return ()
    return tuple(filter(None, (" ".join(tidied(c).split()) for c in BETWEEN_CLASSES.split(value))))


@dataclass(frozen=True, slots=True)
class Entry:
    """A headword of a dictionary, with what the dictionary says of it."""

    headword: str
    classes: tuple[str, ...]  # the user's own, without any that posmi guessed
    line: int
    kind: Kind
    spellings: tuple[str, ...] = ()  # in other writing systems, and its citation form
    variants: tuple[str, ...] = ()  # which the dictionary does not lack, but which teach nothing
    glosses: tuple[str, ...] = ()  # of its senses, in one language; or else their definitions
    capitalised: bool = False  # whether any capital is only the dictionary's style

    @classmethod
    def of(
        cls,
        spellings: Sequence[str],
        classes: Iterable[str],
        line: int,
        variants: Iterable[str] = (),
        morph_type: str = "",
        glosses: Iterable[str] = (),
    ) -> "Entry":
        """spellings: the headword first. morph_type: as FLEx names it."""
        if (morph_type := morph_type.lower()).endswith("fix"):
            spellings = [_as_affix(form, morph_type) for form in spellings]
        headword, *others = map(tidied, spellings)
        others.append(HOMOGRAPH_NUMBER.sub("", headword))
        return cls(
            headword,
            tuple(dict.fromkeys(classes)),
            line,
            _kind_of_morph_type(morph_type) or kind_of(headword),
            tuple(dict.fromkeys(other for other in others if other not in ("", headword))),
            tuple(filter(None, map(tidied, variants))),
            tuple(dict.fromkeys(filter(None, (" ".join(tidied(g).split()) for g in glosses)))),
        )

    def word_in(self, words: Container[str]) -> str | None:
        """Return the first of the entry's spellings that is one of these words."""
        forms = (self.headword, *self.spellings)
        forms = (*map(str.lower, forms), *forms) if self.capitalised else forms
        return next((form for form in forms if form in words), None)


@dataclass(frozen=True, eq=False)
class Dictionary:
    """All that a file lists, with or without a class."""

    file: str
    format: str
    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()  # on how it was read
    gloss_language: str = ""  # empty if the file does not say

    @classmethod
    def of(
        cls, file: str, format: str, entries: Iterable[Entry], notes: Sequence[str] = ()
    ) -> "Dictionary":
        taken = list[Entry]()
        for entry in entries:
            taken.append(entry)
            limits.check_limit(len(taken), limits.MAX_TYPES, "entries")
        return cls(file, format, tuple(taken), tuple(notes))

    def error(self, cause: str) -> ReadError:
        return ReadError(self.file, None, cause)

    @cached_property
    def classes(self) -> Counter[str]:
        """How many entries have each class."""
        return Counter(name for entry in self.entries for name in entry.classes)

    def with_one_spelling_of_classes(self) -> "Dictionary":
        """`Noun`, `noun` and `noun.` become the commonest of them."""
        usual: dict[str, str] = {}
        names = {
            name: usual.setdefault(
                unicodedata.normalize("NFKC", name).casefold().rstrip(".") or name, name
            )
            for name, _ in self.classes.most_common()
        }
        if not (merged := [f"{old} as {new}" for old, new in names.items() if old != new]):
            return self
        entries = (
            replace(entry, classes=tuple(dict.fromkeys(map(names.__getitem__, entry.classes))))
            for entry in self.entries
        )
        note = f"Classes that were typed in two ways are read as one: {', '.join(merged[:10])}."
        return replace(self, entries=tuple(entries), notes=(*self.notes, note))

    def with_small_letters(self) -> "Dictionary":
        """Where nearly every headword has a capital, the texts may spell them without."""
        firsts = Counter(e.headword[0].isupper() for e in self.entries if e.headword[:1].isalpha())
        if firsts[True] < max(3, 9 * firsts[False]):
            return self
        return replace(self, entries=tuple(replace(e, capitalised=True) for e in self.entries))

    def words(self, text: Text) -> Iterator[tuple[str, Entry]]:
        """Each entry that is a word, as the text would spell it.

        An affix or a phrase is one where the text has it as a token.
        """
        spaced = any(" " in word for word in text.words)
        for entry in self.entries:
            if word := entry.word_in(text.index):
                yield word, entry
            elif entry.kind == "word" or (spaced and entry.kind == "phrase"):
                yield entry.headword, entry

    def meanings(self) -> dict[str, tuple[str, ...]]:
        """Return the glosses of each spelling, with those of its homographs."""
        meanings = defaultdict[str, dict[str, None]](dict)
        for entry in (entry for entry in self.entries if entry.glosses):
            for form in (entry.headword, *entry.spellings, *entry.variants):
                word = form.lower() if entry.capitalised else form
                meanings[word] |= dict.fromkeys(entry.glosses)
        return {form: tuple(glosses) for form, glosses in meanings.items()}

    def counts(self) -> dict[str, int]:
        kinds = Counter(entry.kind for entry in self.entries)
        return {
            "entries": len(self.entries),
            "with_class": sum(bool(entry.classes) for entry in self.entries),
            "classes": len(self.classes),
            "affixes": kinds["affix"],
            "phrases": kinds["phrase"],
        }

    @property
    def summary(self) -> str:
        return (
            "Entries: {entries:,}, of which {with_class:,} have a class. Classes: {classes:,}. "
            "Set aside, unless the text has them as words: affixes and clitics, {affixes:,}; "
            "phrases, {phrases:,}."
        ).format_map(self.counts())


def guess_note(name: str, probability: float, basis: str = "") -> str:
    """Return what marks a class as posmi's. basis: what was judged, if no text has the word."""
    return f"posmi guessed: {name} ({probability:.0%}{f', by {basis}' * bool(basis)})"


def guessed_class(note: str) -> str | None:
    """Return the class in a note that `guess_note` wrote, or None for any other note."""
    found = regex.fullmatch(r"posmi guessed: (.+) \(\d+%[^()]*\)", " ".join(note[:1_000].split()))
    return tidied(found[1]) if found else None
