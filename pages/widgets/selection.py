"""The chosen corpus, run and word, which follow the user between pages and show in the URL.

The URL is read only when a tab opens and on Back or Forward. Any other request may come from a
browser that has not yet heard of the latest choice, and would take it back.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.state import key_holding, remembered
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace

Key = Literal["corpus", "run", "other", "word", "experiment"]
KEYS: tuple[Key, ...] = ("corpus", "run", "other", "word")  # those that every page's URL has


@dataclass
class _Choices:
    values: dict[Key, str | None] = field(default_factory=dict)
    shown: dict[str, str] = field(default_factory=dict)  # by each picker, chosen or not


def get(key: Key) -> str | None:
    return remembered(_Choices).values.get(key)


def choose(key: Key, value: str | None) -> None:
    remembered(_Choices).values[key] = value


def choose_corpus(digest: str | None) -> None:
    if digest != get("corpus"):
        for key in KEYS:
            choose(key, digest if key == "corpus" else None)


def read_url() -> None:
    choices = remembered(_Choices)
    if not choices.values or getattr(get_script_run_ctx(), "is_history_navigation", True):
        choices.values = {key: st.query_params.get(key) for key in get_args(Key)}


def write_url(*keys: Key) -> None:
    """In one step, since each is an entry in the browser's history."""
    old = st.query_params.to_dict()
    if new := [(key, value) for key in keys if (value := get(key)) and value != old.get(key)]:
        st.query_params.update(new)
    for key in keys:
        if key in old and not get(key):
            del st.query_params[key]


def corpus_titles(workspace: Workspace) -> dict[str, str]:
    """By digest. Two readings of one file are told apart by their tags."""
    records = workspace.corpora()
    uses = Counter(record.name for record in records)
    return {
        record.digest: record.name + f", {len(record.tags) or 'no'} tags" * (uses[record.name] > 1)
        for record in records
    }


def picker(label: str, key: Key, options: Mapping[str, str], help: str | None = None) -> str:
    """A selectbox tied to one of the choices. `options` maps stored values to names.

    Until the user chooses, it stays with the option that was first when it first appeared.
    """
    uses, shown = Counter(options.values()), remembered(_Choices).shown
    names = {value: n if uses[n] == 1 else f"{n} ({value[:8]})" for value, n in options.items()}
    wishes = (get(key) or "", shown.get(label, ""), *options)
    current = shown[label] = next(wish for wish in wishes if wish in options)
    widget = key_holding(f"picker-{label}", current)

    def changed() -> None:
        value = st.session_state[widget]
        choose_corpus(value) if key == "corpus" else choose(key, value)

    st.selectbox(
        label,
        list(options),
        list(options).index(current),
        format_func=lambda value: names.get(value, value),
        key=widget,
        on_change=changed,
        help=help,
    )
    if key not in KEYS:
        write_url(key)
    return current


def runs_url(ids: Sequence[str]) -> str:
    """The Train page, with these runs overlaid and the first of them chosen."""
    return "train?" + urlencode({"run": ids[0], "overlay": ",".join(ids)})


def word_url(run: Run, word: str) -> str:
    return "word?" + urlencode({"run": run.id, "word": word[:500]})
