"""The chosen corpus, run and word, which live in the URL and follow the user between pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal
from urllib.parse import urlencode

import streamlit as st

from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace

Key = Literal["corpus", "run", "other", "word", "experiment"]
KEYS: tuple[Key, ...] = ("corpus", "run", "other", "word")


def get(key: Key) -> str | None:
    value: str | None = st.query_params.get(key) or st.session_state.get(f"chosen-{key}")
    return value


def choose(key: Key, value: str | None) -> None:
    st.session_state[f"chosen-{key}"] = value
    if not value:
        st.query_params.pop(key, None)
    elif st.query_params.get(key) != value:
        st.query_params[key] = value


def choose_corpus(digest: str | None) -> None:
    if digest != get("corpus"):
        for key in KEYS:
            choose(key, digest if key == "corpus" else None)


def corpus_titles(workspace: Workspace) -> dict[str, str]:
    """By digest. Two readings of one file are told apart by their tags."""
    records = workspace.corpora()
    uses = Counter(record.name for record in records)
    return {
        record.digest: record.name + f", {len(record.tags) or 'no'} tags" * (uses[record.name] > 1)
        for record in records
    }


def picker(label: str, key: Key, options: Mapping[str, str], help: str | None = None) -> str:
    """A selectbox tied to one of the choices. `options` maps stored values to names."""
    uses = Counter(options.values())
    shown = {value: n if uses[n] == 1 else f"{n} ({value[:8]})" for value, n in options.items()}
    current, widget = get(key) or "", f"picker-{label}"
    if current not in options:
        current = next(iter(options))
    st.session_state[widget] = current

    def changed() -> None:
        value = st.session_state[widget]
        choose_corpus(value) if key == "corpus" else choose(key, value)

    st.selectbox(
        label,
        list(options),
        format_func=lambda value: shown.get(value, value),
        key=widget,
        on_change=changed,
        help=help,
    )
    return current


def runs_url(ids: Sequence[str]) -> str:
    """The Train page, with these runs overlaid and the first of them chosen."""
    return "train?" + urlencode({"run": ids[0], "overlay": ",".join(ids)})


def word_url(run: Run, word: str) -> str:
    return "word?" + urlencode({"run": run.id, "word": word[:500]})
