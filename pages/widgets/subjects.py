"""The stored things that a button or a dialog is about. Another tab may delete one at any time."""

from collections.abc import Callable
from typing import NamedTuple

from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace


class Subject(NamedTuple):
    kind: str  # such as "run"
    id: str
    name: str
    exists: Callable[[], bool]

    @classmethod
    def of(cls, run: Run) -> "Subject":
        return cls("run", run.id, run.name, run.folder.exists)

    @classmethod
    def of_corpus(cls, workspace: Workspace, digest: str, name: str) -> "Subject":
        return cls("corpus", digest, name, (workspace.layout.corpora / digest).exists)

    def __str__(self) -> str:
        return self.id
