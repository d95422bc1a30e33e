"""Interlinear texts in standard format, from Toolbox, Shoebox or a plain editor."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise, product

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats import interlinear, tiers
from posmi_core.corpus.formats.interlinear import aligned, as_class, look_like_classes
from posmi_core.corpus.formats.reader import NO_COLUMN, FileContents
from posmi_core.corpus.formats.sizing import refuse_long
from posmi_core.corpus.formats.standard_format import Field, fields
from posmi_core.corpus.formats.tiers import LayerTiers, Role, layer_role, role_of
from posmi_core.corpus.formats.transcripts import Transcript, Utterance
from posmi_core.corpus.layers import distinct_keys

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
        return next((line for line in self.below if line.marker == marker), None)

    def classes(self, marker: str | None) -> list[str] | None:
        """The class of each word under a marker, matched by order or else by column."""
        if (line := self.first(marker)) is None:
            return None
        words, tags = WORD.findall(self.text.written), WORD.findall(line.written)
        if (by_order := aligned(words, tags)) is not None:
            return by_order
        for in_bytes in (False, True):
            above, below = starts(self.text.written, in_bytes), starts(line.written, in_bytes)
            if set(below) <= set(above):
                placed = dict(zip(below, tags, strict=True))
                return [as_class(placed.get(start, "")) for start in above]
        return None

    def layers(self, markers: LayerTiers) -> tuple[list[str], list[str]]:
        """The morphemes and the gloss of each word, which are empty where it has none."""
        words = WORD.findall(self.text.written)
        morpheme_line, gloss_line = map(self._written, (markers.morphemes, markers.glosses))
        morphemes = self._grouped(words, morpheme_line)
        glosses = interlinear.grouped_like(morphemes, WORD.findall(gloss_line))
        return interlinear.of_groups(
            len(words), morphemes, glosses or self._grouped(words, gloss_line)
        )

    def _written(self, markers: Sequence[str]) -> str:
        """The first line under any of these markers that is not empty."""
        lines = (line.written for marker in markers if (line := self.first(marker)))
        return next(filter(str.strip, lines), "")

    def _grouped(self, words: list[str], line: str) -> interlinear.Groups | None:
        """The items of a line under each word, by their columns or by their order.

        Columns are trusted first where the line is padded, since it may have gaps.
        """
        if not line:
            return None
        by_order = interlinear.grouped_by_breaks(words, WORD.findall(line))
        if by_order and "  " not in line.strip():
            return by_order
        word_lines = (f.written for f in self.below if role_of(f.marker) is Role.WORDS)
        for above, in_bytes in product([self.text.written, *word_lines], (True, False)):
            if (groups := _by_columns(above, line, in_bytes)) and len(groups) == len(words):
                return groups
        return by_order


def _by_columns(above: str, below: str, in_bytes: bool) -> interlinear.Groups | None:
    """The items that stand under each word, or None if the lines are not laid out in columns."""
    columns = starts(above, in_bytes)
    groups: interlinear.Groups = [[] for _ in columns]
    for item, start in zip(WORD.findall(below), starts(below, in_bytes), strict=True):
        word = bisect_right(columns, start) - 1
        end = start + len(item.encode() if in_bytes else item)
        overruns = word + 1 < len(columns) and end >= columns[word + 1]
        if word < 0 or overruns or (not groups[word] and start != columns[word]):
            return None
        groups[word].append(item)
    return groups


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
        for line in opening:
            values[line.marker].append(line.written)
        self.counts = Counter({m: sum(bool(v.strip()) for v in vs) for m, vs in values.items()})
        self.samples = {m: tiers.sample_of(vs) for m, vs in values.items() if self.counts[m]}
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
        self.by_record = self._are_sentences(records=len(values[self.reference or ""]))
        self.is_dictionary = HEADWORD in self.samples
        self.classes: str | None = None
        self.notes = list[str]()
        if tag_column != NO_COLUMN and (tag_column or not self.is_dictionary):
            self._find_classes(file, list(self._bundles(opening)), others, tag_column)
        self.layers = self._find_layers(file, [m for m in others if m != self.classes], ranked)

    def _are_sentences(self, records: int) -> bool:
        """Whether each record is one. Some files have a reference only for a story or paragraph."""
        if self.reference in (None, HEADWORD):
            return False
        if translations := self.counts[self.translation or ""]:
            return 1.5 * records >= translations
        lines = sum(self.counts[marker] for marker in self.text)
        return self.reference != "id" and lines <= MOST_LINES * records

    def _find_layers(
        self, file: InputFile, markers: list[str], translation_ranks: dict[str, int]
    ) -> LayerTiers:
        translations = sorted(translation_ranks, key=translation_ranks.__getitem__)
        glosses = [m for m in markers if layer_role(m) is Role.GLOSSES]
        most = max((self.counts[m] for m in glosses), default=0)
        glosses = sorted((m for m in glosses if 2 * self.counts[m] >= most), key=tiers.gloss_rank)
        morphemes = [m for m in markers if layer_role(m) is Role.MORPHEMES]
        if self.is_dictionary:  # whose other fields are about the entry, and not its example
            translations[1:] = [m for m in translations[1:] if m.startswith("x")]
            glosses, morphemes = [], []
        if self.of_morphemes:
            morphemes = []
        return LayerTiers(
            tiers.for_layer(file.layout.translation_tiers, markers, translations),
            tiers.for_layer(file.layout.gloss_tier, markers, glosses[:1]),
            tiers.for_layer(file.layout.morpheme_tier, markers, morphemes[:1]),
        )

    @property
    def of_morphemes(self) -> bool:
        """Whether the text is read from a line of morphemes."""
        return all(layer_role(marker) is Role.MORPHEMES for marker in self.text)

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

    def _bundles(self, lines: Iterable[Field]) -> Iterator[Bundle]:
        bundle = None
        for line in lines:
            if line.marker in self.text or line.marker in self.openers:
                yield from [bundle] if bundle else []
                bundle = Bundle(line) if line.marker in self.text else None
            elif bundle:
                bundle.below.append(line)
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
    """Whether a marker's classes belong to words, and do not keep in step with the morphemes."""
    pairs, fitting, of_morphemes = list[tuple[str, str]](), 0, 0
    for bundle in bundles:
        words, line = WORD.findall(bundle.text.written), bundle.first(marker)
        morphemes = (f for f in bundle.below if role_of(f.marker) is Role.MORPHEMES)
        lengths = {len(WORD.findall(f.written)) for f in morphemes} - {len(words)}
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
    layers = markers.layers
    keys = distinct_keys(map(tiers.language_of, layers.translations))
    translation_keys = dict(zip(layers.translations, keys, strict=True))
    bundles, translations, reference = list[Bundle](), dict[str, str](), ""
    is_translated = False  # under the likeliest marker, whichever ones the user has chosen

    def sentence() -> Utterance[list[Bundle]]:
        words, tags, morphemes, glosses = list[str](), list[str](), list[str](), list[str]()
        for bundle in bundles:
            words += (written := WORD.findall(bundle.text.written))
            tags += bundle.classes(markers.classes) or [""] * len(written)
            if layers.glosses or layers.morphemes:
                segmented, glossed = bundle.layers(layers)
                morphemes += segmented
                glosses += glossed
        return Utterance(words, tags, reference, translations, bundles, False, glosses, morphemes)

    def goes_on() -> bool:
        """Whether the next line of text continues this sentence, which is not yet translated."""
        glossed = any(role_of(line.marker) in INTERLINEAR for line in bundles[-1].below)
        glossed &= not markers.is_dictionary
        return markers.by_record or (glossed and bool(markers.translation) and not is_translated)

    for line in fields(file):
        is_text = line.marker in markers.text
        if line.marker in markers.openers or (is_text and bundles and not goes_on()):
            yield sentence()
            bundles, translations, is_translated = [], {}, False
        if is_text:
            bundles.append(Bundle(line))
            continue
        is_translated |= line.marker == markers.translation and bool(line.written)
        if line.marker == markers.reference:
            reference = line.value
        elif (key := translation_keys.get(line.marker)) is not None:
            translations[key] = f"{translations.get(key, '')} {line.value}"
        if bundles:
            bundles[-1].below.append(line)
    yield sentence()


def transcript(file: InputFile, tag_column: str | None) -> Transcript[list[Bundle]]:
    markers = Markers(file, tag_column)
    refuse_long(file, (len(f.written.split()) for f in fields(file) if f.marker in markers.text))
    return Transcript(
        file,
        _utterances(file, markers),
        markers.classes,
        [*tiers.described(file, markers.samples, markers.text, markers.layers), *markers.notes],
        markers.samples,
        markers.of_morphemes,
        tiers.language_of(next(iter(markers.layers.glosses), "")),
    )


def read(file: InputFile, tag_column: str | None) -> FileContents:
    return transcript(file, tag_column).contents
