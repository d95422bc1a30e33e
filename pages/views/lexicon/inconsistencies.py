"""Where the corpus's annotation, or the user's answers, disagree with themselves."""

from dataclasses import dataclass
from functools import lru_cache, partial

import streamlit as st
from streamlit import column_config as columns

from pages.widgets import display
from pages.widgets.background import in_background, show_progress
from pages.widgets.fields import pick_one
from pages.widgets.markup import plain
from pages.widgets.sentences import show_concordance
from pages.widgets.state import remembered
from posmi_core.analysis.inconsistencies import listing
from posmi_core.analysis.inconsistencies.inconsistency import Inconsistency
from posmi_core.analysis.inconsistencies.variants import doubtful_analyses
from posmi_core.corpus.text import Corpus
from posmi_core.store.run import Run
from posmi_core.teaching.doubtful_answers import answered_tags, doubtful_answers

MOST_ROWS = 500
ABOUT = {
    "tag": "Tags that the rest of the corpus makes unlikely. The score is an estimate of the "
    "chance of a slip.",
    "morphemes": "Words that are cut in one way here and more often in another.",
    "gloss": "Words that have one gloss here and more often another. Unlike glosses come last, "
    "since they are mostly those of homonyms.",
    "answer": "Answers of yours that your other answers make unlikely. To change one, click its "
    "word in the sentence.",
}
TIMES = partial(columns.NumberColumn, "Times", format="localized")
COLUMNS = {
    "reference": columns.TextColumn("Reference", help="Click a row to see its sentences."),
    "word": columns.TextColumn("Word"),
    "found": columns.TextColumn("Found"),
    "count": TIMES(help="How many of the word's tokens have that."),
    "suggested": columns.TextColumn("Suggested"),
    "suggested_count": TIMES(help="How many of its tokens have that."),
    "score": columns.NumberColumn("Score", format="%.2f"),
    "context": columns.TextColumn("Context", width="large"),
    **dict.fromkeys(["sentence", "token", "layer", "evidence"]),  # in the download only
}


@dataclass
class _ChosenRow:
    position: int = -1  # of the first token in the row that was clicked


@lru_cache(maxsize=2)
def _ranked_analyses(corpus: Corpus) -> list[Inconsistency]:
    return listing.ranked(doubtful_analyses(corpus))


def _find(corpus: Corpus, run: Run | None, layer: str) -> list[Inconsistency] | None:
    """None while the tags or the answers are being checked, with a progress bar."""
    if run and layer == "answer":
        session = run.session
        found, job = in_background(
            f"doubtful-answers-{hash(run.revision)}",
            lambda progress: doubtful_answers(session, MOST_ROWS, progress),
        )
    elif layer == "tag" and (gold := corpus.gold):
        found, job = in_background(
            f"doubtful-tags-{corpus.digest}",
            lambda progress: listing.doubtful_tags(corpus, gold, MOST_ROWS, progress),
        )
    else:
        return [one for one in _ranked_analyses(corpus) if one.layer == layer][:MOST_ROWS]
    if job:
        show_progress(job, f"Checking each {layer} against all the others")
    return found


def show_inconsistencies(corpus: Corpus, run: Run | None) -> None:
    layers = listing.layers_of(corpus) + ["answer"] * bool(run and answered_tags(run.session))
    if not layers:
        st.info(
            "This corpus has no tags, morphemes or glosses, and there are no answers yet. With "
            "any of those, the likeliest slips among them are listed here.",
            icon=":material/info:",
        )
        return
    layer = pick_one(
        "Check the",
        layers,
        f"inconsistencies-{'-'.join(layers)}",
        format_func=lambda name: listing.LAYERS[name].capitalize(),
    )
    st.caption(ABOUT[layer])
    if (found := _find(corpus, run, layer)) is None:
        return
    if not found:
        st.success("Nothing there looks like a slip.", icon=":material/check:")
        return
    chosen = remembered(_ChosenRow, f"{corpus.digest}-{layer}")

    def choose(row: int) -> None:
        chosen.position = int(found[row].positions[0])

    table = listing.inconsistency_table(corpus, found)[list(COLUMNS)]
    key = f"inconsistencies-{hash((layer, *(int(one.positions[0]) for one in found)))}"
    display.table(table, "inconsistencies", key, COLUMNS, most_rows=8, on_click=choose)
    shown = next((one for one in found if one.positions[0] == chosen.position), found[0])
    _show_evidence(corpus, run if layer == "answer" else None, shown)


def _show_evidence(corpus: Corpus, run: Run | None, one: Inconsistency) -> None:
    """run: in which the tokens can be corrected."""
    is_one_token = one.layer in ("tag", "answer")
    st.markdown(f"**In doubt:** {plain(one.found)}")
    show_concordance(corpus, run, one.positions, "doubted", ranked=is_one_token)
    st.markdown(f"**Like tokens, which have** {plain(one.suggested)}")
    show_concordance(corpus, run, one.like_positions, "evidence", ranked=is_one_token)
