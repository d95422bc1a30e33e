"""LIFT, in which FLEx, WeSay and The Combine exchange dictionaries."""

from collections.abc import Iterator

from posmi_core.corpus.dictionaries.entries import (
    Dictionary,
    Entry,
    guessed_class,
    tidied,
)
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.xml_files import Element, elements


def entry_elements(file: InputFile) -> Iterator[tuple[Entry, Element]]:
    """Without the entries that were deleted, or that have no headword."""
    for element in elements(file, "entry"):
        forms = _forms(element, "lexical-unit") + _forms(element, "citation")
        if forms and not element.get("dateDeleted"):
            classes = filter(None, map(own_class, senses(element)))
            variants = _forms(element, "variant")
            yield Entry.of(forms, classes, element.line, variants, _morph_type(element)), element


def read(file: InputFile) -> Dictionary:
    return Dictionary.of(file.name, "lift", (entry for entry, _ in entry_elements(file)))


def senses(parent: Element) -> Iterator[Element]:
    for sense in parent.children("sense") + parent.children("subsense"):
        yield sense
        yield from senses(sense)


def written_class(sense: Element) -> str:
    return next((tidied(info.get("value")) for info in sense.children("grammatical-info")), "")


def own_class(sense: Element) -> str:
    """A guess becomes the user's own when they change it, or delete its note."""
    guesses = {guessed_class(note.text) for note in sense.children("note")}
    return "" if (name := written_class(sense)) in guesses else name


def _forms(entry: Element, tag: str) -> list[str]:
    """In each writing system. FLEx keeps the name of a recording as if it were one."""
    forms = [form for form in entry.find(tag, "form") if "x-audio" not in form.get("lang").lower()]
    texts = (text for form in forms for text in form.children("text") or [form])
    return [spelling for text in texts if (spelling := " ".join(tidied(text.text).split()))]


def _morph_type(entry: Element) -> str:
    traits = entry.children("trait") + entry.find("lexical-unit", "trait")
    named = (t for t in traits if t.get("name").lower().replace("-", "") == "morphtype")
    return next((trait.get("value") for trait in named), "")
