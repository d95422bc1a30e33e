"""Toolbox dictionaries, with the markers of the Multi-Dictionary Formatter (MDF) or the like."""

from collections.abc import Iterator
from typing import NamedTuple

from posmi_core.corpus.dictionaries.entries import Dictionary, Entry, guessed_class, listed_classes
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.standard_format import MARKER, Field, fields, records
from posmi_core.support.errors import ChoiceError, quote

HEADWORDS = ("lx", "lex", "hw", "lexeme", "headword", "lemma")
TEXTS = ("tx", "t", "ref", "mb")
CLASSES = ("ps", "pos", "pn", "cat", "wc")
# A group of markers for each language.
GLOSSES = (("ge", "gl", "g", "gls", "gloss", "de", "def"), ("gn", "dn"), ("gr", "dr"))
SUBENTRY, CITATION, VARIANTS, GUESS = "se", "lc", ("va", "a"), "posmi"


class EntryMarkers(NamedTuple):
    """The markers of an entry's parts, as the file spells them."""

    headword: str
    word_class: str
    glosses: tuple[str, ...]  # in one language. An entry takes the first that it has


def detect(file: InputFile) -> bool:
    """Whether a headword comes before any text. A text has its line of lexemes further down."""
    found = (marker[1].lower() for _, line in file.sample if (marker := MARKER.match(line)))
    return next((marker for marker in found if marker in HEADWORDS + TEXTS), None) in HEADWORDS


def markers(file: InputFile, tag_column: str | None) -> EntryMarkers:
    samples: dict[str, str] = {}
    for field in fields(file):
        if not samples.get(field.marker):
            samples[field.marker] = field.value[:200]
    spelled = {marker.lower(): marker for marker in reversed(samples)}

    def find(asked: str | None, usual: tuple[str, ...]) -> str | None:
        names = [asked.lstrip("\\").lower()] if asked else usual
        found = next((spelled[name] for name in names if name in spelled), None)
        if asked and not found:
            raise ChoiceError(file.name, None, f"it has no marker {quote(asked)}. It has:", samples)
        return found

    asked = file.layout.word_column or next(iter(file.layout.tiers), None)
    if (headword := find(asked, HEADWORDS)) is None:
        raise ChoiceError(
            file.name,
            None,
            "no marker such as \\lx begins its entries. If it is a dictionary, set the word column "
            "(--word-column) to the marker of its headwords, and the tag column (--tag-column) to "
            "that of its classes:",
            samples,
        )
    glosses = next((group for group in GLOSSES if find(None, group)), ())
    return EntryMarkers(headword, find(tag_column, CLASSES) or CLASSES[0], glosses)


def entry_fields(file: InputFile, used: EntryMarkers) -> Iterator[tuple[Entry, list[Field]]]:
    """Yield each entry with its fields. A subentry is an entry too, with the fields below it."""
    beginnings = {used.headword, SUBENTRY, SUBENTRY.upper()}
    for record in records(fields(file), beginnings):
        if record[0].marker in beginnings and record[0].value:
            guesses = {guessed_class(value) for value in _values(record, GUESS)}
            written = [value for value in _values(record, used.word_class) if value not in guesses]
            entry = Entry.of(
                [record[0].value, *_values(record, CITATION)],
                [name for value in written for name in listed_classes(value)],
                record[0].line,
                _values(record, *VARIANTS),
                glosses=next(filter(any, (_values(record, m) for m in used.glosses)), ()),
            )
            yield entry, record


def _values(record: list[Field], *wanted: str) -> list[str]:
    return [f.value for f in record if f.marker in wanted or f.marker.lower() in wanted]


def read(file: InputFile, tag_column: str | None) -> Dictionary:
    used = markers(file, tag_column)
    note = f"Headwords come from \\{used.headword}, and classes from \\{used.word_class}."
    entries = (entry for entry, _ in entry_fields(file, used))
    return Dictionary.of(file.name, "toolbox", entries, [note]).with_one_spelling_of_classes()
