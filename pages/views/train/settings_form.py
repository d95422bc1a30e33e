"""The form that starts training. Its fields come from the methods' settings classes."""

from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from pages.views.train.goal import choose_goal
from pages.views.train.two_objectives import train_both_button
from pages.widgets import actions, training
from pages.widgets.fields import pick_one
from pages.widgets.file_inputs import as_upload, lasting_uploader
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors
from pages.widgets.subjects import Subject
from pages.widgets.tag_trust import show_trust
from posmi_core.corpus.advice import many_tags
from posmi_core.corpus.files import Upload
from posmi_core.corpus.text import Corpus
from posmi_core.corpus.upos import UPOS
from posmi_core.methods import DEFAULT_METHOD, METHODS
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.settings import DICTIONARY_FILE, GOLD, VECTORS_FILE, Settings
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.weights import load_weights
from posmi_core.model.planning import default_clusters, plan_run
from posmi_core.numerics.devices import DEVICES
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError

PER_ROW = 4


@st.fragment
def training_form(workspace: Workspace, corpus: Corpus) -> None:
    with st.container(border=True), friendly_errors():
        with st.container():
            if not corpus.gold:
                choose_goal("methods")
        names = st.pills(
            "Methods",
            list(METHODS),
            default=[DEFAULT_METHOD],
            selection_mode="multi",
            format_func=lambda name: plain(METHODS[name].title),
            wrap=True,
            key="methods",
            persist_state="session",
            help="Choose several to train them side by side.\n\n"
            + "\n\n".join(f"**{plain(m.title)}.** {plain(m.summary)}" for m in METHODS.values()),
        )
        tags = [METHODS[name].universal_tags for name in names]
        with st.container():
            if any(tags):
                show_trust(load_weights().card.trust, "form")
        first, second, middle, last = st.columns([1.5, 1.5, 4.2, 1.3], vertical_alignment="bottom")
        shared = Settings.model_fields
        with first:
            key = f"clusters-{corpus.digest}"
            fixed = any(tags) and all(tags)
            values = {"clusters": _clusters_input(key, default_clusters(corpus), fixed)}
        if values["clusters"] == default_clusters(corpus) and (warning := many_tags(corpus)):
            middle.caption(f":material/warning: {warning}")
        with second:
            values["seed"] = _input(shared["seed"], "seed", shared["seed"].default)
        with st.expander("More settings"):
            families = dict.fromkeys(METHODS[name].settings for name in names)
            by_family = {}
            for family in families:
                if len(families) > 1:
                    titles = (METHODS[n].title for n in names if METHODS[n].settings is family)
                    st.markdown(f"**{plain(', '.join(titles))}**")
                by_family[family] = _family_inputs(family)
            device = pick_one("Device", DEVICES, "device", help="auto prefers a GPU.")

        def start() -> None:
            if not names:
                raise PosmiError("Choose at least one method.")
            plans = [
                plan_run(corpus, name, values | by_family[METHODS[name].settings], device)
                for name in METHODS
                if name in names
            ]
            training.start(workspace, plans)

        with middle, st.container(horizontal_alignment="right"):
            train_both_button(
                workspace, corpus, values | by_family.get(NetworkSettings, {}), device
            )
        with last:
            actions.submit(
                "Train",
                "train",
                start,
                Subject.of_corpus(workspace, corpus.digest, corpus.name),
                doing="Starting",
                type="primary",
                icon=":material/play_arrow:",
                width="stretch",
            )


def _clusters_input(key: str, default: int, fixed: bool) -> Any:
    if fixed:
        st.number_input("Clusters", value=len(UPOS), disabled=True, help="One for each tag.")
        return None
    return _input(Settings.model_fields["clusters"], key, default)


def use_clusters(digest: str, clusters: int) -> None:
    """Fill in the form's number of clusters for a corpus."""
    st.session_state[f"clusters-{digest}"] = clusters


def _family_inputs(family: type[Settings]) -> dict[str, Any]:
    fields = {k: f for k, f in family.model_fields.items() if k not in Settings.model_fields}
    values, cells = {}, list[Any]()
    for name, field in fields.items():
        if not (wide := bool(field.json_schema_extra)):
            cells = cells or list(st.columns(PER_ROW, vertical_alignment="bottom"))
        with st.container() if wide else cells.pop(0):
            values[name] = _input(field, f"{family.__name__}-{name}", field.default)
    named = values.get("dictionary") or family is UniversalSettings
    return values | ({"clusters": None} if named else {})


def _dictionary_input(field: FieldInfo, key: str) -> Upload | str | None:
    source = pick_one(
        field.title or key,
        ["None", "From a file", "From the gold tags"],
        key,
        help=f"{field.description} Its tags are the clusters.",
    )
    if source != "From a file":
        return None if source == "None" else GOLD
    file = _file_input("A word and a tag on each line", f"{key}-file")
    return file or Upload("The dictionary, which is not uploaded yet", b"")


def _file_input(label: str, key: str, help: str | None = None) -> Upload | None:
    files = lasting_uploader(label, key, help=help)
    return as_upload(files[0]) if files else None


def _input(field: FieldInfo, key: str, default: Any) -> Any:
    """Ranges are left to the settings class: a widget would quietly keep its last good value."""
    label, kind = field.title or key, field.annotation
    if field.json_schema_extra == DICTIONARY_FILE:
        return _dictionary_input(field, key)
    if field.json_schema_extra == VECTORS_FILE:
        return _file_input(label, key, field.description)
    common: dict[str, Any] = {"key": key, "help": field.description, "persist_state": "session"}
    if kind is bool:
        return st.toggle(label, default, **common)
    if get_origin(kind) is Literal:
        return st.selectbox(label, get_args(kind), get_args(kind).index(default), **common)
    if kind is str:
        return st.text_input(label, default, placeholder="Not set", **common)
    if kind is float:
        return st.number_input(
            label, value=float(default), step=default / 2 or 0.05, format="%g", **common
        )
    if float in get_args(kind):
        return st.number_input(label, value=None, format="%g", placeholder="Not set", **common)
    return st.number_input(label, value=default, step=1, placeholder="Not set", **common)
