"""The chosen corpus, run and word, which follow the user between pages and show in the URL.

The URL is read only when a tab opens and on Back or Forward. Any other request may come from a
browser that has not yet received the latest choice, and would take it back.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.state import key_holding, remembered, renew, widget_key
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import counted
from posmi_core.support.private_apis.page_history import is_history_navigation

Key = Literal["corpus", "run", "other", "word", "experiment"]
KEYS: tuple[Key, ...] = ("corpus", "run", "other", "word")  # those that every page's URL has


@dataclass
class _Selection:
    values: dict[Key, str | None] = field(default_factory=dict)
    moves: int = 0


@dataclass
class _ShownOption:
    """The option that a picker last showed, chosen or not."""

    value: str = ""
    name: str = ""


def get(key: Key) -> str | None:
    return remembered(_Selection).values.get(key)


def choose(key: Key, value: str | None) -> None:
    choices = remembered(_Selection)
    choices.moves += key == "run" and value != choices.values.get(key)
    choices.values[key] = value


def moves() -> int:
    """How often another run has been chosen, to tell whether the user has moved on."""
    return remembered(_Selection).moves


def choose_corpus(digest: str | None) -> None:
    if digest != get("corpus"):
        for key in KEYS:
            choose(key, digest if key == "corpus" else None)


def read_url() -> None:
    """Take the choices from the URL, if the tab is new or the user went Back or Forward.

    A link in the sidebar leaves an entry without any choice in the history, which changes none.
    """
    choices = remembered(_Selection)
    given = {key: st.query_params.get(key) for key in get_args(Key)}
    if not choices.values or (is_history_navigation(get_script_run_ctx()) and any(given.values())):
        choices.values = given


def as_query() -> dict[str, str]:
    """The choices that every page's URL has, in the order that the URL has them now."""
    keys = sorted(KEYS, key=[*st.query_params, *KEYS].index)
    return {key: value for key in keys if (value := get(key))}


def write_url(*keys: Key) -> None:
    """Only what has changed, since each write is an entry in the browser's history."""
    old = st.query_params.to_dict()
    if new := [(key, value) for key in keys if (value := get(key)) and value != old.get(key)]:
        st.query_params.update(new)
    for key in keys:
        if key in old and not get(key):
            del st.query_params[key]


def corpus_titles(workspace: Workspace) -> dict[str, str]:
    """The corpora's titles by digest: the user's, newest first, and then experiments' parts.

    Those with the same name are told apart by their tags, their sizes and their layers.
    """
    records, titles = sorted(workspace.corpora(), key=lambda record: record.is_part), {}
    for record in records:
        namesakes = [other for other in records if other.name == record.name]
        parts = [record.name]
        if len({len(other.tags) for other in namesakes}) > 1:
            parts.append(counted(len(record.tags), "tag") if record.tags else "no tags")
        if len({other.tokens for other in namesakes}) > 1:
            parts.append(counted(record.tokens, "token"))
        if record.layers and len({other.layers for other in namesakes}) > 1:
            parts.append(f"with {', '.join(record.layers)}")
        titles[record.digest] = ", ".join(parts)
    return titles


def picker(
    label: str,
    key: Key,
    options: Mapping[str, str],
    help: str | None = None,
    default: str | None = None,
) -> str:
    """A selectbox tied to one of the choices. `options` maps stored values to names.

    default: what it shows until the user chooses. Without one, it stays with the option that was
        first when it first appeared.
    """
    uses, last = Counter(options.values()), remembered(_ShownOption, label)
    names = {value: n if uses[n] == 1 else f"{n} ({value[:8]})" for value, n in options.items()}
    current = next(
        wish for wish in (get(key), default, last.value, *options) if wish and wish in options
    )
    name = f"picker-{label}"
    if last.value == current and last.name != names[current]:
        renew(name)  # the browser knows an option by its name
    last.value, last.name, widget = current, names[current], key_holding(name, current)

    def changed() -> None:
        if widget == widget_key(name) and (value := st.session_state.get(widget)) in options:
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
