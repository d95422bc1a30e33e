"""Which runs the Train page shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

from pages.widgets.frame import View
from pages.widgets.state import key_holding, remembered, renew, widget_key
from posmi_core.api.exploring import distinct_names
from posmi_core.store.run import Run

MOST_SHOWN = 4


@dataclass
class _Overlay:
    picked: list[str] | None = None  # once the user or a link has said which
    joined: list[str] = field(default_factory=list)  # until then, older runs that have come up
    current: set[str] = field(default_factory=set)  # the runs that were last training or chosen
    link: str = ""  # the URL's list of runs, as it was last read or written
    names: dict[str, str] = field(default_factory=dict)


def show_only(digest: str, runs: Sequence[Run]) -> None:
    remembered(_Overlay, digest).picked = [run.id for run in runs]


def _write_link(overlay: _Overlay, ids: list[str]) -> None:
    """Keep the choice in the URL, so that it outlasts a refresh."""
    overlay.link = ",".join(ids)
    if not ids:
        st.query_params.pop("overlay", None)
    elif st.query_params.get("overlay") != overlay.link:
        st.query_params["overlay"] = overlay.link


def choose_runs(view: View, active: Mapping[str, bool]) -> list[str]:
    """The latest runs, or a link's. A run joins them when it starts training or is chosen."""
    runs, overlay = view.runs[::-1], remembered(_Overlay, view.digest or "")
    names = {run.id: name for run, name in zip(runs, distinct_names(runs), strict=True)}
    if (link := st.query_params.get("overlay", "")) not in ("", overlay.link):
        overlay.link, overlay.picked = link, [id for id in link.split(",") if id in names] or None
    users = [run.id for run in runs if not run.record.grid]
    current = {id for id in users if active[id]} | {run.id for run in runs if run == view.run}
    new = [id for id in names if id in current - overlay.current]
    if overlay.picked is None:
        usual = {*(users or list(names))[-MOST_SHOWN:], *overlay.joined}
        overlay.joined += [id for id in new if id not in usual]
        shown = [id for id in names if id in usual or id in new or active[id]]
    else:
        shown = overlay.picked = [id for id in dict.fromkeys(overlay.picked + new) if id in names]
        _write_link(overlay, shown)
    if overlay.names != names:
        renew("overlay")  # the browser knows an option by its name
    overlay.current, overlay.names, key = current, names, key_holding("overlay", shown)

    def changed() -> None:
        value = st.session_state.get(key, shown)
        if key == widget_key("overlay") and value != shown:  # and is no echo of an older drawing
            overlay.picked = value

    return st.multiselect(
        "Runs to overlay", list(names), shown, names.__getitem__, key=key, on_change=changed
    )
