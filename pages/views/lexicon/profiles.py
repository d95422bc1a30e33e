"""Why a label is a class: what sets it apart, its members, and the labels that are close to it."""

from dataclasses import dataclass
from functools import lru_cache, partial

import pandas as pd
import streamlit as st
from streamlit import column_config as columns

from pages.widgets import display, label_source
from pages.widgets.label_source import RUN
from pages.widgets.markup import plain
from pages.widgets.sentences import show_concordance
from pages.widgets.state import remembered
from posmi_core.analysis.profiles.corpus_profiles import Profiles
from posmi_core.analysis.profiles.features import Feature
from posmi_core.corpus.text import Corpus
from posmi_core.figures.profiles import comparison_figure, dendrogram_figure
from posmi_core.store.run import Run
from posmi_core.support.errors import counted
from posmi_core.teaching.label_profiles import profiles_of

IN_CHART = 7  # features of each part
PAIR_COLUMNS = [
    *("part", "kind", "feature", "share", "count", "words"),
    *("other_share", "other_count", "other_words", "score"),
]
PERCENT = partial(columns.NumberColumn, format="%.1f%%")
MEMBER_COLUMNS = {
    "resembles": columns.TextColumn("Next most like", help="The other label that suits it best."),
    "fit": columns.NumberColumn(
        "Fit",
        format="%.1f",
        help="How much better its own label's habits suit the word than the next label's do, in "
        "nats a token. Below 0, the other suits it better.",
    ),
}


_cached_profiles = lru_cache(maxsize=2)(Profiles)


@dataclass
class _ChosenFeature:
    """The row whose sentences are shown, and the labels that it was chosen for."""

    labels: tuple[str, str | None] | None = None
    feature: Feature | None = None


def profile_button(run: Run, cluster: int) -> None:
    """For a cluster's card."""

    def open_profile() -> None:
        st.session_state["lexicon-part"], st.session_state[label_source.KEY] = "Profiles", RUN
        st.session_state[f"profile-{RUN}"] = name
        st.session_state[f"profile-other-{RUN}"] = None

    name, help = run.cluster_names[cluster], "What sets it apart, with counts and sentences."
    st.button(
        "Profile",
        f"profile-of-{cluster}",
        help,
        open_profile,
        type="tertiary",
        icon=":material/query_stats:",
    )


def _label_input(title: str, key: str, profiles: Profiles, without: int | None) -> int | None:
    """A choice among the labels. Given `without`, it is of another label, or of none."""
    labelled = profiles.labelled
    titles = {labelled.names[label]: label for label in labelled.in_use if label != without}
    name = st.selectbox(
        title,
        list(titles),
        0 if without is None else None,
        lambda name: f"{name} · {profiles.examples.get(name, '')}",
        key=key,
        placeholder="All the other labels",
        persist_state="session",
        width=300,
    )
    return titles.get(name or "")


def show_profiles(corpus: Corpus, run: Run | None) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    source, labelled = label_source.choose_labels(corpus, run, controls)
    if labelled is None:
        st.caption("Give a dictionary to see what sets each of its classes apart in the texts.")
        return
    run = run if source == RUN else None
    profiles = profiles_of(run.session) if run else _cached_profiles(labelled)
    with controls:
        label = _label_input("Profile of", f"profile-{source}", profiles, None) or 0
        other = _label_input("Against", f"profile-other-{source}", profiles, label)
    if other is None:
        _show_one(profiles, run, label)
    else:
        _show_two(profiles, run, label, other)
    _show_tree(profiles)


def _feature_table(
    profiles: Profiles, rows: pd.DataFrame, label: int, other: int | None
) -> Feature:
    """Draw the rows of a profile. Returns the one that was clicked, or else the first."""
    names, chosen = profiles.labelled.names, remembered(_ChosenFeature)
    labels = names[label], None if other is None else names[other]
    features = [Feature(*pair) for pair in zip(rows["kind"], rows["feature"], strict=True)]

    def choose(row: int) -> None:
        chosen.labels, chosen.feature = labels, features[row]

    tokens = columns.NumberColumn("Tokens", format="localized")
    words = columns.NumberColumn("Words", help="How many different words show it.")
    config = {
        "kind": columns.TextColumn("Kind"),
        "feature": columns.TextColumn("Feature", help="Click a row to see its sentences."),
        "count": tokens,
        "share": PERCENT("Here" if other is None else labels[0], help="Of the label's tokens."),
        "other_count": None if other is None else tokens,
        "other_share": PERCENT(labels[1] or "Elsewhere", help="Of the other tokens."),
        "words": words,
        "other_words": words,
        "part": None,
        "score": columns.NumberColumn(
            "Score",
            format="%.0f",
            help="The log-likelihood ratio G², with frequent words damped: above 11 is unlikely "
            "to be chance (p < 0.001).",
        ),
    }
    key = f"profile-{hash((labels, *features))}"
    display.table(rows, "profile", key, config, most_rows=11, on_click=choose)
    if chosen.feature and chosen.labels == labels and chosen.feature in features:
        return chosen.feature
    return features[0]


def _show_sentences(
    profiles: Profiles, run: Run | None, label: int, feature: Feature | None, key: str
) -> None:
    positions, name = profiles.features.positions(label, feature), profiles.labelled.names[label]
    having = f" with *{feature.kind}* **{plain(feature.name)}**" if feature else ""
    st.markdown(f"**{plain(name)}**{having}: {counted(len(positions), 'token')}")
    if len(positions):
        show_concordance(profiles.labelled.corpus, run, positions, key)


def _show_one(profiles: Profiles, run: Run | None, label: int) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.markdown(f"**What sets it apart.** {profiles.size(label)}.")
        rows = profiles.keyness.distinctive(label)
        feature = _feature_table(profiles, rows, label, None) if len(rows) else None
        if not feature:
            st.caption("No feature sets it apart beyond chance.")
    with right:
        parts = zip(("typical", "marginal"), profiles.typical_and_marginal(label), strict=True)
        tabs = st.tabs(["Typical members", "Marginal members"])
        for tab, (name, members) in zip(tabs, parts, strict=True):
            with tab:
                rows = members.rename(columns={"count": "tokens"})
                display.word_table(rows, f"{name}-members", config=MEMBER_COLUMNS)
    _show_sentences(profiles, run, label, feature, "profile")


def _show_two(profiles: Profiles, run: Run | None, label: int, other: int) -> None:
    name, other_name = (profiles.labelled.names[one] for one in (label, other))
    st.info(plain(profiles.separation_note(label, other)), icon=":material/info:")
    differences = profiles.keyness.differences(label, other)
    shared = profiles.keyness.shared(label, other)
    parts = {
        f"More in {name}": differences[differences["score"] > 0],
        "Shared": shared,
        f"More in {other_name}": differences[differences["score"] < 0].iloc[::-1],
    }
    parts = {heading: rows for heading, rows in parts.items() if len(rows)}
    if not parts:
        st.caption("No feature joins or parts them beyond chance.")
        return
    left, right = st.columns([2, 3], gap="medium")
    with left:
        tops = {heading: rows.head(IN_CHART) for heading, rows in parts.items()}
        display.chart(comparison_figure(tops, name, other_name), "two-labels")
    with right:
        rows = pd.concat(parts, names=["part"]).reset_index(level=0).reset_index(drop=True)
        feature = _feature_table(profiles, rows[PAIR_COLUMNS], label, other)
    shown = rows[(rows["kind"] == feature.kind) & (rows["feature"] == feature.name)]
    labels = (label, other) if shown["score"].iloc[0] > 0 else (other, label)  # who has it, first
    titles = [plain(profiles.labelled.names[one]) for one in labels]
    for tab, one in zip(st.tabs(titles), labels, strict=True):
        with tab:
            _show_sentences(profiles, run, one, feature, f"profile-{one == label}")


def _show_tree(profiles: Profiles) -> None:
    labels, linkage = profiles.habits.tree()
    if len(labels) < 2:
        return
    st.subheader("Which labels are close", anchor=False)
    st.caption(
        "Labels join early, at the left, if they have like neighbours, affixes, glosses and places "
        "in the sentence. A label with few tokens lies further from the others by chance alone."
    )
    names = [profiles.labelled.names[label] for label in labels]
    titles = [f"{name} · {profiles.examples[name]}" for name in names]
    display.chart(dendrogram_figure(linkage, titles), "dendrogram")
