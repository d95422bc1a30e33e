"""Interlinear texts in standard format, from Toolbox, Shoebox or a plain editor."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import tiers
from posmi_core.corpus.formats.reader import NO_COLUMN, Reading
from posmi_core.corpus.formats.sizing import refuse_long
from posmi_core.corpus.formats.standard_format import Field, fields
from posmi_core.corpus.formats.tiers import Role, role_of
from posmi_core.corpus.formats.transcripts import (
    Transcript,
    Utterance,
    aligned,
    as_class,
    look_like_classes,
    transcript_of,
)

SURVEYED = 200_000  # fields
MOST_LINES = 5  # of text in a record that is one sentence, on average
HEADWORD = "lx"
INTERLINEAR = (Role.MORPHEMES, Role.GLOSSES, Role.CLASSES, Role.WORDS)
WORD = re.compile(r"[^ \t\n\xa0]+")


@dataclass(slots=True)
class Bundle:
    """A line of the text, and the fields between it and the next."""

    text: Field
    below: list[Field] = field(default_factory=list)

    def first(self, marker: str | None) -> Field | None:
        return next((own for own in self.below if own.marker == marker), None)

    def classes(self, marker: str | None) -> list[str] | None:
        """One for each word: by their order, or else by the columns in which they stand."""
        if (line := self.first(marker)) is None:
            return None
        words, tags = WORD.findall(self.text.written), WORD.findall(line.written)
        if (by_order := aligned(words, tags)) is not None:
            return by_order
        for in_bytes in (False, True):
            above, own = starts(self.text.written, in_bytes), starts(line.written, in_bytes)
            if set(own) <= set(above):
                placed = dict(zip(own, tags, strict=True))
                return [as_class(placed.get(start, "")) for start in above]
        return None


def starts(line: str, in_bytes: bool) -> list[int]:
    """The column of each word. Toolbox itself counts the bytes of UTF-8."""
    places = [word.start() for word in WORD.finditer(line)]
    if not in_bytes:
        return places
    return list(accumulate(len(line[a:b].encode()) for a, b in pairwise([0, *places])))


class Markers:
    """What each marker of a file stands for."""

    def __init__(self, file: InputFile, tag_column: str | None) -> None:
        opening, values = list(islice(fields(file), SURVEYED)), defaultdict(list)
        for own in opening:
            values[own.marker].append(own.written)
        self.counts = Counter({m: sum(bool(v.strip()) for v in all) for m, all in values.items()})
        self.samples = {m: tiers.sample_of(all) for m, all in values.items() if self.counts[m]}
        if not self.samples:
            raise file.error(None, "no line has a marker and a text, as in \\tx words.")
        self.text = tiers.asked_tiers(file, self.samples, "marker") or self._text(file)
        others = [marker for marker in self.samples if marker not in self.text]
        ranked = {m: rank for m in others if (rank := tiers.translation_rank(m)) is not None}
        self.translation = min(ranked, key=ranked.__getitem__, default=None)
        named = [m for m in values if role_of(m) is Role.REFERENCE or m == HEADWORD]
        named = [marker for marker in named if marker not in self.text]
        self.reference = max(named, key=lambda m: (len(values[m]), m != "id"), default=None)
        self.openers = {self.reference, "id"} - set(self.text)
        # Some files have a reference for each story or paragraph alone.
        records, sentences = len(values[self.reference or ""]), self.counts[self.translation or ""]
        self.by_record = self.reference not in (None, HEADWORD) and 1.5 * records >= sentences
        lines = sum(self.counts[marker] for marker in self.text)
        self.by_record &= sentences > 0 or (
            self.reference != "id" and lines <= MOST_LINES * records
        )
        self.is_dictionary = HEADWORD in self.samples
        self.classes: str | None = None
        self.notes = list[str]()
        if tag_column != NO_COLUMN and (tag_column or not self.is_dictionary):
            self._find_classes(file, list(self._bundles(opening)), others, tag_column)

    def _text(self, file: InputFile) -> list[str]:
        named = [marker for marker in self.samples if role_of(marker) is Role.TEXT]
        common = [m for m in named if 3 * self.counts[m] > self.counts.most_common(1)[0][1]]
        named = [m for m in named if tiers.parts_of(m) == ["tx"]] or common  # and so no title
        if len({marker.partition("@")[0].lower() for marker in named}) == 1:
            return named
        cause = "it is unclear which marker holds the text."
        if HEADWORD in self.samples:
            cause = "this is a dictionary. Its examples, often under xv, can be read as text."
        raise tiers.choice(file, cause, self.samples)

    def _bundles(self, all: Iterable[Field]) -> Iterator[Bundle]:
        bundle = None
        for own in all:
            if own.marker in self.text or own.marker in self.openers:
                yield from [bundle] if bundle else []
                bundle = Bundle(own) if own.marker in self.text else None
            elif bundle:
                bundle.below.append(own)
        yield from [bundle] if bundle else []

    def _find_classes(
        self, file: InputFile, bundles: list[Bundle], markers: list[str], asked: str | None
    ) -> None:
        if asked:
            found = tiers.matching(asked, markers)
            if not found or not any(bundle.classes(found[0]) for bundle in bundles):
                raise tiers.no_tag_tier(file, asked, "marker")
            self.classes = found[0]
            return
        for marker in (m for m in markers if role_of(m) is Role.CLASSES):
            lined = [b for b in bundles if (line := b.first(marker)) and line.written.strip()]
            if lined and _are_of_words(lined, marker):
                self.classes, self.notes = marker, []
                return
            if lined:
                self.notes.append(f"{tiers.listed([marker])} is not a class for each word.")


def _are_of_words(bundles: list[Bundle], marker: str) -> bool:
    """They are the morphemes' if they keep in step with those, where a word has several."""
    pairs, fitting, of_morphemes = list[tuple[str, str]](), 0, 0
    for bundle in bundles:
        words, line = WORD.findall(bundle.text.written), bundle.first(marker)
        morphemes = (f for f in bundle.below if role_of(f.marker) is Role.MORPHEMES)
        lengths = {len(WORD.findall(own.written)) for own in morphemes} - {len(words)}
        tags = WORD.findall(line.written if line else "")
        joined = any(re.search(r"\w[-=]|[-=]\w", tag) for tag in tags) and any(
            role_of(f.marker) is Role.MORPHEMES and re.search("[-=]", f.written)
            for f in bundle.below
        )
        of_morphemes += len(tags) in lengths or joined
        if classes := bundle.classes(marker):
            fitting += 1
            pairs += zip(words, classes, strict=True)
    mostly = fitting >= 0.8 * len(bundles) and of_morphemes <= 0.05 * len(bundles)
    return mostly and look_like_classes(pairs)


def _utterances(file: InputFile, markers: Markers) -> Iterator[Utterance[list[Bundle]]]:
    bundles, translations, reference = list[Bundle](), list[str](), ""

    def sentence() -> Utterance[list[Bundle]]:
        words, tags = list[str](), list[str]()
        for bundle in bundles:
            words += (own := WORD.findall(bundle.text.written))
            tags += bundle.classes(markers.classes) or [""] * len(own)
        return Utterance(words, tags, reference, " ".join(translations), bundles)

    def goes_on() -> bool:
        """An interlinear sentence is wrapped into several bundles, before its translation."""
        glossed = any(role_of(own.marker) in INTERLINEAR for own in bundles[-1].below)
        glossed &= not markers.is_dictionary
        return markers.by_record or (glossed and bool(markers.translation) and not translations)

    for own in fields(file):
        is_text = own.marker in markers.text
        if own.marker in markers.openers or (is_text and bundles and not goes_on()):
            yield sentence()
            bundles, translations = [], []
        if is_text:
            bundles.append(Bundle(own))
            continue
        if own.marker == markers.reference:
            reference = own.value
        elif own.marker == markers.translation and own.written:
            translations.append(own.value)
        if bundles:
            bundles[-1].below.append(own)
    yield sentence()


def transcript(file: InputFile, tag_column: str | None) -> Transcript[list[Bundle]]:
    markers = Markers(file, tag_column)
    refuse_long(file, (len(f.written.split()) for f in fields(file) if f.marker in markers.text))
    translations = [markers.translation] if markers.translation else []
    notes = [*tiers.described(file, markers.samples, markers.text, translations), *markers.notes]
    return transcript_of(file, _utterances(file, markers), markers.classes, notes, markers.samples)


def read(file: InputFile, tag_column: str | None) -> Reading:
    return transcript(file, tag_column).reading()
