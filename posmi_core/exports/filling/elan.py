"""Fills an ELAN file with new tiers: guesses, and above them words where it has none."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count

from posmi_core.corpus.formats.elan import eaf, reading
from posmi_core.corpus.formats.elan.annotations import Annotation, Tier
from posmi_core.corpus.formats.tiers import ADDED_WORDS, GUESSES
from posmi_core.exports.filling.filler import FillRequest, FillResult, Guess
from posmi_core.exports.filling.splicing import EditableXml, escaped, start_tag
from posmi_core.exports.filling.transcripts import EARLIER_GUESSES_STAY, with_guesses

LAST_ID = "lastUsedAnnotationId"
STEREOTYPES = {ADDED_WORDS: "Symbolic_Subdivision", GUESSES: eaf.ASSOCIATION}

AnnotationId = str | int
"""That of the file's own annotation, or the number in a new one's: 7 for `a7`."""


@dataclass
class _NewTier:
    """A tier's annotations as three columns, since a long text gains millions of them."""

    tier: Tier
    numbers: "array[int]" = field(default_factory=lambda: array("q"))
    parents: list[AnnotationId] = field(default_factory=list)
    values: list[str] = field(default_factory=list)

    def lines(self, indent: str) -> Iterator[str]:
        tier = self.tier
        attributes = {"ANNOTATOR": "posmi", "LINGUISTIC_TYPE_REF": tier.type}
        attributes |= {"PARENT_REF": tier.parent.name} if tier.parent else {}
        attributes |= {"PARTICIPANT": tier.participant} if tier.participant else {}
        yield start_tag("TIER", attributes | {"TIER_ID": tier.name})
        for at, (parent, value) in enumerate(zip(self.parents, self.values, strict=True)):
            reference = f"a{parent}" if isinstance(parent, int) else escaped(parent)
            links = f'ANNOTATION_ID="a{self.numbers[at]}" ANNOTATION_REF="{reference}"'
            if at and self.parents[at - 1] == parent:
                links += f' PREVIOUS_ANNOTATION="a{self.numbers[at - 1]}"'
            yield f"{indent}<ANNOTATION>"
            yield f"{2 * indent}<REF_ANNOTATION {links}>"
            yield f"{3 * indent}<ANNOTATION_VALUE>{escaped(value)}</ANNOTATION_VALUE>"
            yield f"{2 * indent}</REF_ANNOTATION>"
            yield f"{indent}</ANNOTATION>"
        yield "</TIER>"


class _NewTiers:
    def __init__(self, document: eaf.Document) -> None:
        self._document, self._names = document, {tier.name for tier in document.tiers}
        self._counter = [e for e in document.properties if e.get("NAME") == LAST_ID]
        used = [annotation.id[1:] for tier in document.tiers for annotation in tier.annotations]
        used += [element.text.strip() for element in self._counter]
        self._last = max((int(id) for id in used if id.isdecimal() and len(id) < 19), default=0)
        self._tiers = dict[tuple[Tier, str], _NewTier]()

    def add(
        self, kind: str, above: Tier, parent: AnnotationId, value: str
    ) -> tuple[Tier, AnnotationId]:
        """Hang an annotation from one on the tier `above`. Return its own tier and id."""
        if (above, kind) not in self._tiers:
            suffix = f"@{above.speaker}" * bool(above.speaker)
            names = (kind + f"-{n}" * (n > 1) + suffix for n in count(1))
            self._names.add(name := next(name for name in names if name not in self._names))
            self._tiers[above, kind] = _NewTier(Tier(name, above.participant, kind, above))
        self._last, new = self._last + 1, self._tiers[above, kind]
        new.numbers.append(self._last)
        new.parents.append(parent)
        new.values.append(value)
        return new.tier, self._last

    def write(self, markup: EditableXml) -> None:
        """Each part goes where the schema's order has it."""
        if not self._tiers:
            return
        document, kinds = self._document, sorted({kind for _, kind in self._tiers})
        indent = markup.indent(document.types[0]).lstrip("\r\n")
        tiers = (tier.lines(indent) for tier in self._tiers.values())
        markup.add_before(document.types[0], chain.from_iterable(tiers))
        present = {element.get("LINGUISTIC_TYPE_ID") for element in document.types}
        markup.add_after(document.types[-1], [_type(k) for k in kinds if k not in present])
        stated = {element.get("STEREOTYPE") for element in document.settings}
        lacking = (STEREOTYPES[kind] for kind in kinds if STEREOTYPES[kind] not in stated)
        constraints = [start_tag("CONSTRAINT", {"STEREOTYPE": name}, True) for name in lacking]
        markup.add_after([*document.types, *document.settings][-1], constraints)
        for element in self._counter:  # or ELAN would give out the same ids again
            written = f"{start_tag(element.tag, element.attributes)}{self._last}</{element.tag}>"
            markup.splice(element.start, markup.end(element), written)


def _type(kind: str) -> str:
    attributes = {"CONSTRAINTS": STEREOTYPES[kind], "GRAPHIC_REFERENCES": "false"}
    attributes |= {"LINGUISTIC_TYPE_ID": kind, "TIME_ALIGNABLE": "false"}
    return start_tag("LINGUISTIC_TYPE", attributes, empty=True)


def _is_filled(annotation: Annotation) -> bool:
    return any(child.tier.type in STEREOTYPES for child in annotation.children)


def fill(request: FillRequest) -> FillResult:
    document = eaf.read_document(request.file)
    if not document.types:
        raise request.file.error(None, "it has no LINGUISTIC_TYPE. Save it again from ELAN.")
    transcript = reading.transcript(request.file, document.tiers, request.tag_column)
    new, guesses, kept, has_earlier = _NewTiers(document), list[Guess](), 0, False
    for utterance, found in with_guesses(request, transcript):
        sentence, words = utterance.place.sentence, utterance.place.words
        kept += sum(map(bool, utterance.tags))
        if any(_is_filled(word) for word in words or [sentence] if word):
            has_earlier = True
        elif words:
            for word, guess in zip(words, found, strict=True):
                if word and guess:
                    new.add(GUESSES, word.tier, word.id, guess.tag)
                    guesses.append(Guess(word.line, word.value, *guess))
        elif any(found):
            for form, guess in zip(utterance.words, found, strict=True):
                tier, id = new.add(ADDED_WORDS, sentence.tier, sentence.id, form)
                if guess:
                    new.add(GUESSES, tier, id, guess.tag)
                    guesses.append(Guess(sentence.line, form, *guess))
    new.write(markup := EditableXml(request.file))
    return FillResult(guesses, kept, markup.to_bytes(), (EARLIER_GUESSES_STAY,) * has_earlier)
