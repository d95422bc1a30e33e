"""Interlinear texts from FieldWorks Language Explorer: `.flextext`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import interlinear, tiers
from posmi_core.corpus.formats.interlinear import as_class
from posmi_core.corpus.formats.reader import NO_COLUMN, FileContents
from posmi_core.corpus.formats.tiers import LayerTiers, Role
from posmi_core.corpus.formats.transcripts import Transcript, Utterance
from posmi_core.corpus.formats.usfm import without_markers
from posmi_core.corpus.formats.xml_files import Element, elements, opening
from posmi_core.corpus.layers import distinct_keys

SURVEYED = 500  # phrases
TITLES = ("title-abbreviation", "title")
LAYER_TYPES = {"phrase": ("gls", "lit"), "word": ("gls",), "morph": ("txt", "cf", "gls")}
"""The types of item that a layer may be read from. The parts of speech are not among them."""
KINDS = ("phrase-gls", "morph-gls", "morph-txt")  # the survey goes on until it has seen these
MORPH_BREAKS = {"prefix": "{}-", "suffix": "-{}", "proclitic": "{}=", "enclitic": "={}"}


def detect(file: InputFile) -> bool:
    return "<interlinear-text" in opening(file) or file.name.lower().endswith(".flextext")


def items(element: Element, type: str) -> list[Element]:
    """An element's items of one type that are not empty. It has one for each writing system."""
    return [e for e in element.children("item") if e.get("type") == type and e.text.strip()]


def is_guess(item: Element) -> bool:
    return item.get("analysisStatus").startswith("guess")


def approved_classes(word: Element) -> list[Element]:
    """A word's categories that are not guesses. A guess of its morphemes covers them too."""
    if any(map(is_guess, word.children("morphemes"))):
        return []
    return [item for item in items(word, "pos") if not is_guess(item)]


def _value(found: list[Element], languages: Sequence[str | None] = ()) -> str:
    """The text of the item in the first of these writing systems that has one, or else in any."""
    preferred = (item for language in languages for item in found if item.get("lang") == language)
    item = next(preferred, found[0] if found else None)
    return " ".join(item.text.split()) if item else ""


def _phrases(file: InputFile) -> Iterator[tuple[str, Element]]:
    """Each phrase of a file, with the title of its text. Some exports call a phrase a word."""
    titles = dict[str, str]()
    for element in elements(file, "<interlinear-text>", "item", "phrases/*"):
        if element.tag == "interlinear-text":
            titles = {}
        elif element.tag != "item":
            yield next((titles[type] for type in TITLES if type in titles), ""), element
        elif title := " ".join(element.text.split()):
            titles.setdefault(element.get("type"), title)


def _form(word: Element, languages: Sequence[str]) -> str:
    """A word as it is written, or spelled from its morphemes if the export has only those."""
    if written := _value(items(word, "txt"), languages):
        return written
    if punctuation := _value(items(word, "punct"), languages):
        return without_markers(punctuation)  # FLEx keeps a Bible's markers as punctuation
    morphemes = (_value(items(m, "txt"), languages) for m in word.find("morphemes", "morph"))
    return "".join(morpheme.strip("-=") for morpheme in morphemes)


def _lines(level: str, element: Element) -> dict[str, str]:
    """The items of a phrase, a word or a morph, by names such as ELAN gives them: morph-gls-en."""
    return {
        f"{level}-{type}-{item.get('lang')}": text
        for item in element.children("item")
        if (type := item.get("type")) in LAYER_TYPES[level] and (text := item.text.strip())
    }


def _first(lines: dict[str, str], names: Sequence[str]) -> str:
    return next((lines[name] for name in names if name in lines), "")


def _marked(form: str, morph: Element) -> str:
    """A morpheme with the break that its type calls for, if the export has left that out."""
    pattern = MORPH_BREAKS.get(morph.get("type"), "{}") if form == form.strip("-=") else "{}"
    return pattern.format(form) if form else "***"


def _morphs(word: Element, layers: LayerTiers) -> tuple[list[str], list[str]]:
    """The form and the gloss of each of a word's morphemes."""
    forms, glosses = list[str](), list[str]()
    for morph in word.find("morphemes", "morph"):
        lines = _lines("morph", morph)
        forms.append(_marked(_first(lines, layers.morphemes), morph))
        glosses.append(_first(lines, layers.glosses))
    return forms, glosses


def _analysis(word: Element, layers: LayerTiers) -> tuple[str, str]:
    """A word's morphemes, and its gloss: that of each morpheme, or else that of the whole word."""
    forms, glosses = _morphs(word, layers)
    of_word = _first(_lines("word", word), layers.glosses)
    if of_word and not (glosses and all(glosses)):
        return interlinear.joined(forms), interlinear.joined_glosses([of_word], [])
    return interlinear.joined(forms), interlinear.joined_glosses(glosses, forms)


class WritingSystems:
    """The writing systems of a file's text and classes, and the lines that hold its layers.

    They are judged by the first phrases that have them.
    """

    def __init__(self, file: InputFile) -> None:
        forms, lines = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        class_languages, self.guesses = Counter[str](), False
        for number, (_, phrase) in enumerate(_phrases(file)):
            if number >= SURVEYED and all(any(kind in name for name in lines) for kind in KINDS):
                break
            words = phrase.find("words", "word")
            for item in (item for owner in words or [phrase] for item in items(owner, "txt")):
                forms[item.get("lang")].append(item.text)
            for word in words:
                class_languages.update(item.get("lang") for item in items(word, "pos"))
                self.guesses |= len(approved_classes(word)) < len(items(word, "pos"))
            morphs = phrase.find("words", "word", "morphemes", "morph")
            for level, owners in (("phrase", [phrase]), ("word", words), ("morph", morphs)):
                for name, value in (pair for e in owners for pair in _lines(level, e).items()):
                    lines[name].append(value)
        self.samples = {language: tiers.sample_of(values) for language, values in forms.items()}
        self.line_samples = {name: tiers.sample_of(values) for name, values in lines.items()}
        asked = (name for name in file.layout.tiers if name not in self.samples)
        self.of_morphemes = Role.MORPHEMES in map(tiers.layer_role, asked)
        self.text = (
            [] if self.of_morphemes else tiers.asked_tiers(file, self.samples, "writing system")
        )
        self.classes = max(class_languages, key=class_languages.__getitem__, default=None)
        self.layers = self._layers(file, sorted(lines, key=lambda name: -len(lines[name])))
        self.translation = tiers.language_of(next(iter(self.layers.translations), "")) or None
        self.gloss_language = tiers.language_of(next(iter(self.layers.glosses), ""))

    def _layers(self, file: InputFile, names: list[str]) -> LayerTiers:
        """The lines to read the layers from, given the names of all, the commonest first."""
        translations = [name for name in names if name.startswith("phrase-gls")]
        glosses = [name for name in names if name.startswith(("morph-gls", "word-gls"))]
        glosses = [n for n in glosses if tiers.language_of(n) == tiers.language_of(glosses[0])]
        in_text_system = [f"morph-txt-{system}" for system in self.text or list(self.samples)[:1]]
        preferred = [*in_text_system, "morph-txt-*", "morph-cf-*"]
        morphemes = tiers.for_layer(preferred, names, ())[:1]
        return LayerTiers(
            tiers.for_layer(file.layout.translation_tiers, names, translations),
            tiers.for_layer(file.layout.gloss_tier, names, glosses),
            tiers.for_layer(file.layout.morpheme_tier, names, morphemes),
        )


def _translations(phrase: Element, chosen: Sequence[str] | None) -> dict[str, str]:
    """A phrase's chosen lines, or else its free translations, by their writing systems."""
    lines = _lines("phrase", phrase)
    names = [name for name in lines if "-gls-" in name] if chosen is None else chosen
    keys = distinct_keys(name.split("-", 2)[2] for name in names)
    return {key: lines.get(name, "") for key, name in zip(keys, names, strict=True)}


def _utterances(file: InputFile, systems: WritingSystems) -> Iterator[Utterance[list[Element]]]:
    layers = systems.layers
    chosen = layers.translations if file.layout.translation_tiers else None
    for title, phrase in _phrases(file):
        reference = f"{title} {_value(items(phrase, 'segnum'))}".strip()
        translations = _translations(phrase, chosen)
        forms = {w: form for w in phrase.find("words", "word") if (form := _form(w, systems.text))}
        if not forms:  # it has not been analysed
            words = without_markers(_value(items(phrase, "txt"), systems.text)).split()
            yield Utterance(words, [], reference, translations, [])
            continue
        words = list(forms.values())
        tags = [as_class(_value(approved_classes(word), [systems.classes])) for word in forms]
        morphemes, glosses = zip(*(_analysis(word, layers) for word in forms), strict=True)
        if systems.of_morphemes:
            words = [segmented or word for segmented, word in zip(morphemes, words, strict=True)]
            morphemes = ()
        yield Utterance(words, tags, reference, translations, list(forms), True, glosses, morphemes)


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
    notes += systems.layers.notes()
    notes += ["Classes that are marked as guesses are no gold tags."] * systems.guesses
    return Transcript(
        file,
        _utterances(file, systems),
        None if systems.classes is None else "pos",
        notes,
        systems.samples | {name: systems.line_samples[name] for name in systems.layers.morphemes},
        systems.of_morphemes,
        systems.gloss_language,
    )


def read(file: InputFile, tag_column: str | None) -> FileContents:
    systems = WritingSystems(file)
    contents = transcript(file, tag_column, systems).contents
    return replace(contents, layer_tiers=systems.line_samples)
