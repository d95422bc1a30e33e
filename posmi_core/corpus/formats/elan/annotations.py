"""Tiers of annotations, and how they hang together."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from posmi_core.corpus.formats.tiers import Role, role_of, translation_rank

UNSPOKEN = ("<p:>", "%ignore%")  # a pause in DoReCo, and a stretch to pass over in SayMore
SPEAKER = re.compile(r"@(.+)|^(.+)_(?:phrase|word|morph)-")


@dataclass(slots=True, eq=False)
class Annotation:
    tier: "Tier"
    value: str
    start: int | None = None  # in milliseconds. One without a time has its parent's
    end: int | None = None
    id: str = ""
    line: int = 0
    parent: "Annotation | None" = None
    children: list["Annotation"] = field(default_factory=list)

    def adopt(self, child: "Annotation") -> None:
        child.parent = self
        self.children.append(child)

    def lineage(self) -> Iterator["Annotation"]:
        """Itself, then its parent, and so on."""
        own: Annotation | None = self
        while own:
            yield own
            own = own.parent

    @property
    def span(self) -> tuple[int, int]:
        timed = (own for own in self.lineage() if own.start is not None)
        return next(((own.start or 0, own.end or own.start or 0) for own in timed), (0, 0))

    def on(self, tier: "Tier | None") -> list["Annotation"]:
        """What hangs from it on a tier, at any depth."""
        if tier is None or tier is self.tier:
            return [self] if tier else []
        return [own for above in self.on(tier.parent) for own in above.children if own.tier is tier]

    def near(self, tier: "Tier | None") -> list["Annotation"]:
        """The same, from the nearest of itself and its ancestors that the tier hangs from."""
        above = (tier, *tier.ancestors()) if tier else ()
        return next((own.on(tier) for own in self.lineage() if own.tier in above), [])


@dataclass(eq=False)
class Tier:
    name: str
    participant: str = ""
    type: str = ""
    parent: "Tier | None" = None
    divides: bool = False  # whether a parent annotation may have several of this tier's
    annotations: list[Annotation] = field(default_factory=list)

    @cached_property
    def role(self) -> Role:
        """By its name, or else by its type's. One type often serves tiers of many kinds."""
        role, by_type = role_of(self.name), role_of(self.type)
        trusted = by_type is not Role.TEXT or self.parent is None or not self.parent.values
        unnamed = role is Role.UNKNOWN and translation_rank(self.name) is None
        return by_type if unnamed and trusted else role

    @cached_property
    def speaker(self) -> str:
        named = SPEAKER.search(self.name)
        own = (named and (named[1] or named[2])) or self.participant
        return own or (self.parent.speaker if self.parent else "")

    @cached_property
    def values(self) -> list[str]:
        return [annotation.value for annotation in self.annotations if annotation.value]

    def ancestors(self) -> list["Tier"]:
        return [self.parent, *self.parent.ancestors()] if self.parent else []


class Timeline:
    """Finds a tier's annotation by a time."""

    def __init__(self, tier: Tier) -> None:
        self._annotations = sorted(tier.annotations, key=lambda own: own.span)
        self._starts = [own.span[0] for own in self._annotations]

    def around(self, start: int, end: int) -> Annotation | None:
        """The one that holds the middle of a span."""
        at = bisect_right(self._starts, middle := (start + end) / 2) - 1
        found = self._annotations[at] if at >= 0 else None
        return found if found and middle <= found.span[1] else None
