"""The run that the chosen one is compared with. It is one choice, which every page shares."""

from dataclasses import dataclass

from pages.widgets import selection
from pages.widgets.frame import View
from pages.widgets.state import remembered
from posmi_core.store.run import Run

NONE = "none"  # in the URL, once the user has chosen no other run


def other_runs(view: View, run: Run) -> dict[str, Run]:
    """The corpus's other runs that have a model, by id: the user's first, and then grids'."""
    usable = [other for other in view.runs if other != run and other.has_model]
    return {other.id: other for other in sorted(usable, key=lambda r: bool(r.record.grid))}


@dataclass
class _Suggested:
    id: str = NONE


def _suggestion(run: Run, others: dict[str, Run]) -> str:
    """The latest of the user's runs. It then stays, though another tab trains a newer one."""
    if (suggested := remembered(_Suggested, run.id)).id not in others:
        suggested.id = next((id for id, other in others.items() if not other.record.grid), NONE)
    return suggested.id


def choose_other_run(
    view: View, run: Run, label: str, help: str | None = None, suggest: bool = False
) -> Run | None:
    """Draw the picker, and return the run that it shows.

    suggest: for a page that is about two runs. Until the user has made a choice, it shows the
        latest run that they trained themselves.
    """
    others = other_runs(view, run)
    options = {NONE: "No other run"} | {id: other.title for id, other in others.items()}
    default = _suggestion(run, others) if suggest else NONE
    return others.get(selection.picker(label, "other", options, help, default=default))
