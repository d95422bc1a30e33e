"""LIFT, in which FLEx, WeSay and The Combine exchange dictionaries."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from posmi_core.corpus.dictionaries.entries import (
    Dictionary,
    Entry,
    guessed_class,
    tidied,
)
from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.xml_files import Element, elements


def entry_elements(file: InputFile) -> Iterator[tuple[Entry, Element]]:
    """Yield each entry with its element, unless it was deleted or has no headword."""
    language = gloss_language(file)
    for element in elements(file, "entry"):
        forms = _forms(element, "lexical-unit") + _forms(element, "citation")
        if forms and not element.get("dateDeleted"):
            classes = filter(None, map(users_class, senses(element)))
            variants, morph_type = _forms(element, "variant"), _morph_type(element)
            glosses = (_gloss(sense, language) for sense in senses(element))
            yield Entry.of(forms, classes, element.line, variants, morph_type, glosses), element


def main_entry_of(entry: Element) -> str | None:
    """Return the id of the entry whose senses a variant shares, or None if it is no variant."""
    if entry.children("sense"):
        return None
    for relation in entry.children("relation"):
        kinds = {trait.get("name") for trait in relation.children("trait")}
        is_compound = "complex-form-type" in kinds and "variant-type" not in kinds
        if relation.get("type") == "_component-lexeme" and not is_compound:
            return relation.get("ref")
    return None


def _entries(file: InputFile) -> Iterator[Entry]:
    """A variant has the classes and glosses of its main entry, and comes last."""
    by_id, variants = dict[str, Entry](), list[tuple[Entry, str]]()
    for entry, element in entry_elements(file):
        if (main := main_entry_of(element)) is None:
            ids = (element.get("guid"), *(part.get("id") for part in (element, *senses(element))))
            by_id |= dict.fromkeys(filter(None, ids), entry)
            yield entry
        else:
            variants.append((entry, main))
    for variant, main in variants:
        shared = by_id.get(main, variant)
        yield replace(variant, classes=shared.classes, glosses=shared.glosses)


def read(file: InputFile) -> Dictionary:
    dictionary = Dictionary.of(file.name, "lift", _entries(file))
    return replace(dictionary, gloss_language=gloss_language(file))


def _meanings(sense: Element) -> list[Element]:
    return sense.children("gloss") + sense.find("definition", "form")


def gloss_language(file: InputFile) -> str:
    """Return the language in which most of the first entries give their meanings."""
    opening = (sense for entry in islice(elements(file, "entry"), 500) for sense in senses(entry))
    counts = Counter(meaning.get("lang") for sense in opening for meaning in _meanings(sense))
    return max(counts, key=counts.__getitem__, default="")


def _gloss(sense: Element, language: str) -> str:
    found = (m.text for m in _meanings(sense) if language in ("", m.get("lang")))
    return next(filter(str.strip, found), "")


def senses(parent: Element) -> Iterator[Element]:
    for sense in parent.children("sense") + parent.children("subsense"):
        yield sense
        yield from senses(sense)


def users_class(sense: Element) -> str:
    """Return a sense's class, unless it is a guess that the user has left as posmi wrote it."""
    guesses = {guessed_class(note.text) for note in sense.children("note")}
    name = next((tidied(info.get("value")) for info in sense.children("grammatical-info")), "")
    return "" if name in guesses else name


def _forms(entry: Element, tag: str) -> list[str]:
    """Return a form in each writing system, but not the one in which FLEx names recordings."""
    forms = [form for form in entry.find(tag, "form") if "x-audio" not in form.get("lang").lower()]
    texts = (text for form in forms for text in form.children("text") or [form])
    return [spelling for text in texts if (spelling := " ".join(tidied(text.text).split()))]


def _morph_type(entry: Element) -> str:
    traits = entry.children("trait") + entry.find("lexical-unit", "trait")
    named = (t for t in traits if t.get("name").lower().replace("-", "") == "morphtype")
    return next((trait.get("value") for trait in named), "")
