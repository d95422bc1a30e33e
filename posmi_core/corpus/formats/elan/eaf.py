"""The ELAN Annotation Format."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.elan.annotations import Annotation, Tier, Timeline
from posmi_core.corpus.formats.xml_files import Element, elements
from posmi_core.support.errors import quote

ROOT, ASSOCIATION, DEEPEST = "ANNOTATION_DOCUMENT", "Symbolic_Association", 50


class _Ids(NamedTuple):
    """The ids by which an annotation names its time slots, or else its parent and sibling."""

    start: str
    end: str
    parent: str
    previous: str


@dataclass
class Document:
    tiers: list[Tier] = field(default_factory=list)
    openings: dict[str, Element] = field(default_factory=dict)  # each tier's start tag
    types: list[Element] = field(default_factory=list)
    settings: list[Element] = field(default_factory=list)  # which follow the types
    properties: list[Element] = field(default_factory=list)


def read_document(file: InputFile) -> Document:
    document, times, links = Document(), dict[str, int](), dict[Annotation, _Ids]()
    kept = {"PROPERTY": document.properties, "LINGUISTIC_TYPE": document.types}
    kept |= dict.fromkeys(("LOCALE", "LANGUAGE", "CONSTRAINT"), document.settings)
    for element in elements(file, "TIME_SLOT", "<TIER>", "ANNOTATION/*", *kept):
        get = element.get
        if element.tag == "TIME_SLOT":
            if get("TIME_VALUE").isdecimal():
                times[get("TIME_SLOT_ID")] = int(get("TIME_VALUE")[:15])
        elif element.tag == "TIER":
            tier = Tier(get("TIER_ID"), get("PARTICIPANT").strip(), get("LINGUISTIC_TYPE_REF"))
            tier.content_language = get("LANG_REF")
            document.tiers.append(tier)
            document.openings[tier.name] = element
        elif element.tag in kept:
            kept[element.tag].append(element)
        elif document.tiers:
            slots, tier = (get("TIME_SLOT_REF1"), get("TIME_SLOT_REF2")), document.tiers[-1]
            start, end, value = times.get(slots[0]), times.get(slots[1]), element.text.strip()
            annotation = Annotation(tier, value, start, end, get("ANNOTATION_ID"), element.line)
            tier.annotations.append(annotation)
            links[annotation] = _Ids(*slots, get("ANNOTATION_REF"), get("PREVIOUS_ANNOTATION"))
    _connect(file, document, links)
    return document


def _connect(file: InputFile, document: Document, links: dict[Annotation, _Ids]) -> None:
    by_name = {tier.name: tier for tier in document.tiers}
    by_id = {annotation.id: annotation for annotation in links}
    constraints = {e.get("LINGUISTIC_TYPE_ID"): e.get("CONSTRAINTS") for e in document.types}
    for tier in document.tiers:
        tier.parent = by_name.get(document.openings[tier.name].get("PARENT_REF") or "\0")
        tier.divides = tier.parent is not None and constraints.get(tier.type) != ASSOCIATION
    for tier in document.tiers:
        above = tier.parent
        for _ in range(DEEPEST):
            above = above.parent if above else None
        if above:
            line = document.openings[tier.name].line
            raise file.error(line, f"the tier {quote(tier.name)} is among its own parents.")
    for tier in sorted(document.tiers, key=lambda tier: len(tier.ancestors())):
        if tier.parent and tier.annotations and links[tier.annotations[0]].parent:
            _by_reference(tier, links, by_id)
        elif tier.parent:
            _by_time(tier, Timeline(tier.parent), links)


def _by_reference(tier: Tier, links: dict[Annotation, _Ids], by_id: dict[str, Annotation]) -> None:
    """Hang annotations from the parents that they name, each after the sibling that it names."""
    following, ids = defaultdict(list), {annotation.id for annotation in tier.annotations}
    for annotation in tier.annotations:
        previous = links[annotation].previous
        following[previous if previous in ids else None].append(annotation)
    waiting = following.pop(None, [])[::-1]
    while waiting or following:
        waiting = waiting or following.popitem()[1]
        annotation = waiting.pop()
        if (parent := by_id.get(links[annotation].parent)) and parent.tier is tier.parent:
            parent.adopt(annotation)
        waiting += following.pop(annotation.id, [])


def _by_time(tier: Tier, parents: Timeline, links: dict[Annotation, _Ids]) -> None:
    """Hang annotations from their parents by time.

    One that has no time begins at the slot where its sibling ends, or where its parent begins.
    """
    untimed = {links[a].start: a for a in tier.annotations if a.start is None}
    timed = sorted((a for a in tier.annotations if a.start is not None), key=lambda a: a.span)
    sharing = {links[a].start: a for a in (tier.parent.annotations if tier.parent else [])}
    firsts = [annotation for slot, annotation in untimed.items() if slot in sharing]
    for first in firsts:
        del untimed[links[first].start]
    for first in (*timed, *firsts):
        slot, annotation = links[first].start, first
        parent = sharing.get(slot) or parents.around(*first.span)
        while parent:
            parent.adopt(annotation)
            if links[annotation].end not in untimed:
                break
            annotation = untimed.pop(links[annotation].end)
