"""Tiers of annotations, and how they hang together."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from posmi_core.corpus.formats.tiers import Role, language_of, layer_role, role_of, translation_rank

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
        """This annotation, then its parent, and so on upwards."""
        annotation: Annotation | None = self
        while annotation:
            yield annotation
            annotation = annotation.parent

    @property
    def span(self) -> tuple[int, int]:
        timed = (a for a in self.lineage() if a.start is not None)
        return next(((a.start or 0, a.end or a.start or 0) for a in timed), (0, 0))

    def on(self, tier: "Tier | None") -> list["Annotation"]:
        """A tier's annotations that hang from this one, at any depth."""
        if tier is None or tier is self.tier:
            return [self] if tier else []
        return [a for above in self.on(tier.parent) for a in above.children if a.tier is tier]

    def near(self, tier: "Tier | None") -> list["Annotation"]:
        """A tier's annotations that hang from this one, or else from its nearest ancestor."""
        above = (tier, *tier.ancestors()) if tier else ()
        return next((a.on(tier) for a in self.lineage() if a.tier in above), [])


@dataclass(eq=False)
class Tier:
    name: str
    participant: str = ""
    type: str = ""
    parent: "Tier | None" = None
    divides: bool = False  # whether a parent annotation may have several of this tier's
    annotations: list[Annotation] = field(default_factory=list)
    content_language: str = ""  # as the file states it, if it does

    @cached_property
    def role(self) -> Role:
        """What the tier holds, judged by its name, or else by the name of its type."""
        role, by_type = role_of(self.name), role_of(self.type)
        trusted = by_type is not Role.TEXT or self.parent is None or not self.parent.values
        unnamed = role is Role.UNKNOWN and translation_rank(self.name) is None
        return by_type if unnamed and trusted else role

    @property
    def layer_role(self) -> Role | None:
        """GLOSSES or MORPHEMES, if its name says so, or else its type's."""
        by_name = role_of(self.name) is self.role
        return layer_role(self.name if by_name else self.type)

    @property
    def language(self) -> str:
        """The language of a tier of translations or glosses, if the file gives it."""
        stated = "" if self.content_language == "und" else self.content_language  # undetermined
        return language_of(self.name) or stated

    @cached_property
    def speaker(self) -> str:
        named = SPEAKER.search(self.name)
        speaker = (named and (named[1] or named[2])) or self.participant
        return speaker or (self.parent.speaker if self.parent else "")

    @cached_property
    def values(self) -> list[str]:
        return [annotation.value for annotation in self.annotations if annotation.value]

    def ancestors(self) -> list["Tier"]:
        return [self.parent, *self.parent.ancestors()] if self.parent else []


class Timeline:
    """Finds a tier's annotation by a time."""

    def __init__(self, tier: Tier) -> None:
        self._annotations = sorted(tier.annotations, key=lambda annotation: annotation.span)
        self._starts = [annotation.span[0] for annotation in self._annotations]

    def around(self, start: int, end: int) -> Annotation | None:
        """The annotation that holds the middle of a span, if any."""
        at = bisect_right(self._starts, middle := (start + end) / 2) - 1
        found = self._annotations[at] if at >= 0 else None
        return found if found and middle <= found.span[1] else None
