"""Deleting a corpus, and saying first what goes with it."""

from functools import partial

from pages.views.corpus.upload import clear_upload
from pages.widgets import dialogs, selection
from pages.widgets.subjects import Subject
from posmi_core.experiments.grids import stored_grids
from posmi_core.model.marks import EDITED
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import quote

MOST_NAMED = 5


def delete_button(workspace: Workspace, corpus: Subject) -> None:
    def delete() -> None:
        workspace.delete_corpus(corpus.id)
        selection.choose_corpus(None)
        clear_upload()

    consequences = partial(_consequences, workspace, corpus.id)
    dialogs.delete_button(corpus, consequences, delete, type="tertiary")


def _consequences(workspace: Workspace, digest: str) -> str:
    runs, said = workspace.runs(digest), ["It has no runs."]
    if runs:
        said = [
            "Its run goes with it." if len(runs) == 1 else f"Its {len(runs):,} runs go with it."
        ]
        edited = [run.name for run in runs if EDITED in run.marks]
        said += [f"You have edited {len(edited):,}: {_listed(edited)}."] * bool(edited)
    titles = [
        grid.record.title
        for grid in stored_grids(workspace)
        if any(cell.corpus == digest for cell in grid.record.cells)
    ]
    if titles:
        said.append(f"The experiments that used it keep their figures: {_listed(titles)}.")
    return " ".join([*said, "Your own files stay as they are."])


def _listed(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(map(quote, names[:MOST_NAMED])) + f" and {more:,} more" * (more > 0)
