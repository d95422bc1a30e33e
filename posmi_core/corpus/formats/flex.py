"""Interlinear texts from FieldWorks Language Explorer: `.flextext`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import tiers
from posmi_core.corpus.formats.reader import NO_COLUMN, Reading
from posmi_core.corpus.formats.transcripts import Transcript, Utterance, as_class, transcript_of
from posmi_core.corpus.formats.xml_files import Element, elements, opening

SURVEYED = 500  # phrases
TITLES = ("title-abbreviation", "title")


def detect(file: InputFile) -> bool:
    return "<interlinear-text" in opening(file) or file.name.lower().endswith(".flextext")


def items(element: Element, type: str) -> list[Element]:
    """Those of one type that are not empty, one for each writing system."""
    return [e for e in element.children("item") if e.get("type") == type and e.text.strip()]


def is_guess(item: Element) -> bool:
    return item.get("analysisStatus").startswith("guess")


def _value(found: list[Element], languages: Sequence[str | None] = ()) -> str:
    """In the first of these writing systems that has one, or else in any."""
    preferred = (item for language in languages for item in found if item.get("lang") == language)
    item = next(preferred, found[0] if found else None)
    return " ".join(item.text.split()) if item else ""


def _phrases(file: InputFile) -> Iterator[tuple[str, Element]]:
    """Each with its text's title. Some exports call a phrase a word."""
    titles = dict[str, str]()
    for element in elements(file, "<interlinear-text>", "item", "phrases/*"):
        if element.tag == "interlinear-text":
            titles = {}
        elif element.tag != "item":
            yield next((titles[type] for type in TITLES if type in titles), ""), element
        elif title := " ".join(element.text.split()):
            titles.setdefault(element.get("type"), title)


def _form(word: Element, languages: Sequence[str]) -> str:
    """An export may have left out the line of words, and kept that of their morphemes."""
    if written := _value(items(word, "txt") or items(word, "punct"), languages):
        return written
    morphemes = (_value(items(m, "txt"), languages) for m in word.find("morphemes", "morph"))
    return "".join(morpheme.strip("-=") for morpheme in morphemes)


class WritingSystems:
    """Those of the text, its classes and its translation, as the first phrases have them."""

    def __init__(self, file: InputFile) -> None:
        forms, used = defaultdict(list), defaultdict[str, Counter[str]](Counter)
        self.guesses = False
        for _, phrase in islice(_phrases(file), SURVEYED):
            words = phrase.find("words", "word")
            for item in (item for owner in words or [phrase] for item in items(owner, "txt")):
                forms[item.get("lang")].append(item.text)
            classes = [item for word in words for item in items(word, "pos")]
            self.guesses |= any(map(is_guess, classes))
            used["pos"].update(item.get("lang") for item in classes)
            used["gls"].update(item.get("lang") for item in items(phrase, "gls"))
        self.samples = {language: tiers.sample_of(own) for language, own in forms.items()}
        self.text = tiers.asked_tiers(file, self.samples, "writing system")
        self.classes, self.translation = (
            max(used[type], key=used[type].__getitem__, default=None) for type in ("pos", "gls")
        )


def _utterances(file: InputFile, systems: WritingSystems) -> Iterator[Utterance[list[Element]]]:
    for title, phrase in _phrases(file):
        reference = f"{title} {_value(items(phrase, 'segnum'))}".strip()
        translation = _value(items(phrase, "gls"), [systems.translation])
        forms = {w: form for w in phrase.find("words", "word") if (form := _form(w, systems.text))}
        if not forms:  # it has not been analysed
            words = _value(items(phrase, "txt"), systems.text).split()
            yield Utterance(words, [], reference, translation, [])
            continue
        approved = ([item for item in items(word, "pos") if not is_guess(item)] for word in forms)
        tags = [as_class(_value(own, [systems.classes])) for own in approved]
        yield Utterance(list(forms.values()), tags, reference, translation, list(forms), True)


def transcript(
    file: InputFile, tag_column: str | None, systems: WritingSystems
) -> Transcript[list[Element]]:
    if tag_column not in (None, NO_COLUMN, "pos"):
        raise tiers.no_tag_tier(file, tag_column or "", "line")
    notes = ["Each phrase is a sentence."]
    if text := systems.text or list(systems.samples)[:1]:
        notes.append(f"Its words are in the writing system {tiers.listed(text, 'or')}.")
    if others := [language for language in systems.samples if language not in text]:
        notes.append(f"The file also has {tiers.listed(others)}.")
    notes += ["Classes that are marked as guesses are no gold tags."] * systems.guesses
    tag = None if systems.classes is None else "pos"
    return transcript_of(file, _utterances(file, systems), tag, notes, systems.samples)


def read(file: InputFile, tag_column: str | None) -> Reading:
    return transcript(file, tag_column, WritingSystems(file)).reading()
