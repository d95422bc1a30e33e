"""The review queue: one word at a time, with the clusters as answers."""

from functools import partial

import numpy as np
import streamlit as st

from pages.widgets import actions
from pages.widgets.edit_controls import change, cluster_choices, move_words
from pages.widgets.markup import plain
from pages.widgets.sentences import show_occurrences
from pages.widgets.state import remembered
from pages.widgets.subjects import Subject
from posmi_core.figures.markup import cluster_chip, isolated
from posmi_core.store.derived import lexicon_of
from posmi_core.store.refitting import review_queue
from posmi_core.store.run import Run

UPCOMING, ANSWERS = 8, 4


class _Skipped(set[str]):
    """The words of a corpus that this tab has passed over."""


def show_question(run: Run) -> None:
    skipped = remembered(_Skipped, run.record.corpus)
    queue = review_queue(run, len(skipped) + UPCOMING + 1)
    if (queue := queue[~queue["word"].isin(skipped)]).empty:
        st.success("Every word is pinned or skipped.", icon=":material/check:")
        return
    word, guess, text = queue["word"].iloc[0], int(queue["cluster"].iloc[0]), run.corpus.text
    lexicon, choices, id = lexicon_of(run), cluster_choices(run), text.index[word]
    now = int(lexicon.clusters[id])
    st.caption(
        "These are the words with the most tokens at risk. Name the clusters first, and refit when "
        f"you have had enough. An answer pins the word. So far: {len(run.corrections.pins):,}."
    )
    st.html(
        f'<span class="posmi-headword">{isolated(word)}</span> has {text.counts[id]:,} tokens, '
        f"and is in {cluster_chip(now, lexicon.names)}. Where does it belong?"
    )
    answers: dict[str, int] = {}  # the likeliest cluster of each name
    for cluster in (guess, now, *np.argsort(-lexicon.cosines[id]).tolist()):
        if cluster in choices:
            answers.setdefault(lexicon.names[cluster], cluster)

    def pin(cluster: int) -> str:
        return change(run, lambda editor: editor.move([word], cluster, True))

    with st.container(horizontal=True, key="answers"):
        for cluster in list(answers.values())[:ANSWERS]:
            actions.button(
                plain(choices[cluster]),
                f"answer-{id}-{cluster}",
                partial(pin, cluster),
                Subject.of(run),
                type="primary" if cluster == guess else "secondary",
            )
        skip = partial(skipped.add, word)
        actions.button("Skip", "skip", skip, id, type="tertiary", icon=":material/skip_next:")
    move_words(run, [word], f"review-{id}")
    upcoming = " · ".join(isolated(other, 24) for other in queue["word"][1 : UPCOMING + 1])
    st.html(f'<span class="posmi-quiet">Next: {upcoming or "nothing"}</span>')
    show_occurrences(run.corpus, run, [id])
