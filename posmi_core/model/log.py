"""The log of a model's edits, in steps that can be undone."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from pydantic import BaseModel

from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import Checks, Edit


class EditStep(BaseModel):
    """One request of the user's, which is stored and undone as a whole."""

    id: str
    made: datetime
    summary: str
    edits: list[Edit]


@dataclass(frozen=True, eq=False)
class EditLog:
    names: tuple[str, ...]  # of the clusters, before any edit
    inherited: tuple[Edit, ...] = ()  # from a refit's parent or a model's file; cannot be undone
    entries: tuple[EditStep, ...] = ()

    def edits(self) -> list[Edit]:
        return [*self.inherited, *(edit for step in self.entries for edit in step.edits)]

    @cached_property
    def corrections(self) -> Corrections:
        """The effect of all the edits. It is shared, so apply no further edit to it."""
        return Corrections(self.names, self.edits())

    @cached_property
    def is_edited(self) -> bool:
        """Whether any step can have changed a label or a name. Spot checks cannot."""
        return any(not isinstance(edit, Checks) for step in self.entries for edit in step.edits)

    def with_step(self, edits: Iterable[Edit], summary: str = "") -> "EditLog":
        step = EditStep(
            id=secrets.token_hex(4), made=datetime.now(UTC), summary=summary, edits=[*edits]
        )
        return replace(self, entries=(*self.entries, step))

    def without_last_step(self) -> "EditLog":
        return replace(self, entries=self.entries[:-1])
