"""A cell is one run that a grid needs. Any stored run with the same content can fill it."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from pydantic import BaseModel, Field

from posmi_core.methods import BUILT_IN, METHODS
from posmi_core.methods.settings import FILE_SETTINGS
from posmi_core.model.planning import Plan, plan_run
from posmi_core.store.corpora import load_dictionary, load_vectors
from posmi_core.store.records import RunRecord
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def content_key(asked: "Cell | RunRecord") -> str:
    """A key for all that decides a run's result. A cell's run is the one with the same key.

    Files count by their digests, and not by their names.
    """
    files = [asked.corpus, asked.vectors, asked.dictionary, *filter(None, [asked.registration])]
    content = _content_of(asked.method, json.dumps(asked.settings), json.dumps(files))
    return f"{content} {asked.method_version}"


@lru_cache(maxsize=8_192)
def _content_of(method: str, settings: str, files: str) -> str:
    values = json.loads(settings, parse_float=_plainest_number)
    if method in BUILT_IN:  # settings that are newer than a stored run take their defaults
        values = METHODS[method].settings.parse(values).model_dump()
    return _digest([method, {k: v for k, v in values.items() if k not in FILE_SETTINGS}, files])


def _plainest_number(text: str) -> int | float:
    """A default of 0 becomes 0.0 when it is validated, and is still the same setting."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _unstated_version(method: str) -> int:
    """Cells of formats 1 and 2 state none. Every built-in method was then at its first."""
    return METHODS[method].version if method in METHODS and method not in BUILT_IN else 1


class Cell(BaseModel):
    """One run that a grid needs. Its corpora and files are named by their digests."""

    corpus: str
    method: str
    settings: dict[str, Any]
    device: str
    labels: dict[str, Any]  # its place in the grid, as columns of the table
    vectors: str | None = None
    dictionary: str | None = None
    held_out: str | None = None  # a corpus to score it on as well
    registration: str = ""  # as in its Method
    method_version: int = Field(default_factory=lambda cell: _unstated_version(cell["method"]))

    @classmethod
    def of(cls, plan: Plan, **labels: Any) -> "Cell":
        vectors, dictionary = plan.resources.vectors, plan.resources.dictionary
        return cls(
            corpus=plan.corpus.digest,
            method=plan.method.name,
            settings=plan.settings.model_dump(mode="json"),
            device=plan.resources.device,
            labels=labels,
            registration=plan.method.registration,
            method_version=plan.method.version,
            vectors=vectors.digest if vectors else None,
            dictionary=dictionary.digest if dictionary else None,
        )

    @cached_property
    def content(self) -> str:
        return content_key(self)

    @property
    def outdated(self) -> bool:
        return self.method in METHODS and self.method_version < METHODS[self.method].version

    def plan(self, workspace: Workspace) -> Plan:
        """Plan its training on one thread, so that each core can take a cell."""
        layout, method = workspace.layout, METHODS.get(self.method)
        if self.registration and self.registration != (method and method.registration):
            raise PosmiError(
                f"The method {self.method} was registered by a Python program. Train it from there."
            )
        vectors = load_vectors(layout.vectors(self.vectors)) if self.vectors else None
        tags = load_dictionary(layout.dictionary(self.dictionary)) if self.dictionary else None
        request = workspace.corpus(self.corpus), self.method, self.settings, self.device
        return plan_run(*request, threads=1, vectors=vectors, dictionary=tags)


def runs_by_content(records: dict[Run, RunRecord]) -> dict[str, Run]:
    """Trained runs by `content_key`. Of several with one key, the oldest finished one wins."""
    found: dict[str, Run] = {}
    for run, record in records.items():
        if not (record.parent or record.imported):
            with suppress(PosmiError):  # its settings may be damaged
                if (content := content_key(record)) not in found or record.state == "finished":
                    found[content] = run
    return found


def grid_id(study: str, cells: Iterable[Cell]) -> str:
    """A digest of a grid's cells. Newer fields are left out while they have their defaults, so
    that a grid of format 1 keeps its id when it is run again."""
    defaults = {"registration": "", "method_version": 1}
    stated = [
        cell.model_dump(exclude={k for k, v in defaults.items() if getattr(cell, k) == v})
        for cell in cells
    ]
    return _digest([study, stated])
