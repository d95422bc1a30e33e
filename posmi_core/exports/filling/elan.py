"""Fills an ELAN file with new tiers: guesses, and above them words where it has none."""

from collections.abc import Iterator
from itertools import count

from posmi_core.corpus.formats.elan import eaf, reading
from posmi_core.corpus.formats.elan.annotations import Annotation, Tier
from posmi_core.corpus.formats.tiers import GUESSES, OWN_WORDS
from posmi_core.exports.filling.filler import Filled, Guess, Request
from posmi_core.exports.filling.splicing import Markup, escaped, start_tag
from posmi_core.exports.filling.transcripts import EARLIER, guessed

LAST_ID = "lastUsedAnnotationId"
STEREOTYPES = {OWN_WORDS: "Symbolic_Subdivision", GUESSES: eaf.ASSOCIATION}


class _NewTiers:
    def __init__(self, document: eaf.Document) -> None:
        self._document, self._names = document, {tier.name for tier in document.tiers}
        self._counter = [e for e in document.properties if e.get("NAME") == LAST_ID]
        used = [own.id[1:] for tier in document.tiers for own in tier.annotations]
        used += [element.text.strip() for element in self._counter]
        self._last = max((int(id) for id in used if id.isdecimal() and len(id) < 19), default=0)
        self._tiers = dict[tuple[Tier, str], Tier]()

    def add(self, kind: str, parent: Annotation, value: str) -> Annotation:
        if (parent.tier, kind) not in self._tiers:
            speaker = parent.tier.speaker
            names = (kind + f"-{n}" * (n > 1) + f"@{speaker}" * bool(speaker) for n in count(1))
            self._names.add(name := next(name for name in names if name not in self._names))
            self._tiers[parent.tier, kind] = Tier(name, parent.tier.participant, kind, parent.tier)
        self._last, tier = self._last + 1, self._tiers[parent.tier, kind]
        tier.annotations.append(own := Annotation(tier, value, id=f"a{self._last}", parent=parent))
        return own

    def write(self, markup: Markup) -> None:
        """Each part goes where the schema's order has it."""
        if not self._tiers:
            return
        document, kinds = self._document, sorted({kind for _, kind in self._tiers})
        step = markup.indent(document.types[0]).lstrip("\r\n")
        lines = (line for tier in self._tiers.values() for line in _tier(tier, step))
        markup.add_before(document.types[0], lines)
        present = {element.get("LINGUISTIC_TYPE_ID") for element in document.types}
        markup.add_after(document.types[-1], (_type(k) for k in kinds if k not in present))
        stated = {element.get("STEREOTYPE") for element in document.settings}
        lacking = (STEREOTYPES[kind] for kind in kinds if STEREOTYPES[kind] not in stated)
        constraints = (start_tag("CONSTRAINT", {"STEREOTYPE": name}, True) for name in lacking)
        markup.add_after([*document.types, *document.settings][-1], constraints)
        for element in self._counter:  # or ELAN would give out the same ids again
            written = f"{start_tag(element.tag, element.attributes)}{self._last}</{element.tag}>"
            markup.splice(element.start, markup.end(element), written)


def _type(kind: str) -> str:
    attributes = {"CONSTRAINTS": STEREOTYPES[kind], "GRAPHIC_REFERENCES": "false"}
    attributes |= {"LINGUISTIC_TYPE_ID": kind, "TIME_ALIGNABLE": "false"}
    return start_tag("LINGUISTIC_TYPE", attributes, empty=True)


def _tier(tier: Tier, step: str) -> Iterator[str]:
    attributes = {"ANNOTATOR": "posmi", "LINGUISTIC_TYPE_REF": tier.type}
    attributes |= {"PARENT_REF": tier.parent.name} if tier.parent else {}
    attributes |= {"PARTICIPANT": tier.participant} if tier.participant else {}
    yield start_tag("TIER", attributes | {"TIER_ID": tier.name})
    for before, own in zip([None, *tier.annotations], tier.annotations, strict=False):
        links = {"ANNOTATION_ID": own.id, "ANNOTATION_REF": own.parent.id if own.parent else ""}
        if before and before.parent is own.parent:
            links["PREVIOUS_ANNOTATION"] = before.id
        yield f"{step}<ANNOTATION>"
        yield 2 * step + start_tag("REF_ANNOTATION", links)
        yield f"{3 * step}<ANNOTATION_VALUE>{escaped(own.value)}</ANNOTATION_VALUE>"
        yield f"{2 * step}</REF_ANNOTATION>"
        yield f"{step}</ANNOTATION>"
    yield "</TIER>"


def _is_filled(annotation: Annotation) -> bool:
    return any(child.tier.type in STEREOTYPES for child in annotation.children)


def fill(request: Request) -> Filled:
    document = eaf.read_document(request.file)
    if not document.types:
        raise request.file.error(None, "it has no LINGUISTIC_TYPE. Save it again from ELAN.")
    transcript = reading.transcript(request.file, document.tiers, request.tag_column)
    new, guesses, kept, earlier = _NewTiers(document), list[Guess](), 0, False
    for utterance, classes in guessed(request, transcript):
        sentence, tags = utterance.place.sentence, utterance.tags or [""] * len(classes)
        own = [found if not tag else None for found, tag in zip(classes, tags, strict=True)]
        words, kept = utterance.place.words, kept + sum(map(bool, tags))
        if any(_is_filled(word) for word in words or [sentence] if word):
            earlier = True
        elif any(own):
            words = words or [new.add(OWN_WORDS, sentence, word) for word in utterance.words]
            for word, found in zip(words, own, strict=True):
                if word and found:
                    new.add(GUESSES, word, found[0])
                    guesses.append(Guess(word.line or sentence.line, word.value, *found))
    new.write(markup := Markup(request.file))
    return Filled(guesses, kept, markup.to_bytes(), (EARLIER,) * earlier)
