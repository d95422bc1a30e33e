import streamlit as st

from pages.views.map.colourings import colouring_titles
from pages.views.map.drawing import draw_map, hidden_words, rows_to_draw
from pages.views.map.layout import lay_out
from pages.views.map.picks import picks_of
from pages.views.map.side_panel import show_list, show_word
from pages.widgets import display, edit_controls
from pages.widgets.fields import pick_one
from pages.widgets.frame import page
from pages.widgets.other_run import choose_other_run
from pages.widgets.sentences import show_occurrences
from posmi_core.analysis.disputes import disputed_words
from posmi_core.jobs.projections import USUAL_WORDS

SIZES = (500, 2_000, USUAL_WORDS, 10_000, 20_000)

with page("map") as view:
    run = view.need_model()
    words = run.session.words

    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="small")
    query = controls.text_input(
        "Search",
        placeholder="dog, -ing, un-",
        icon=":material/search:",
        width=160,
        help="Searches every word of the corpus. A hyphen asks for an ending or a beginning.",
        key=f"map-search-{run.record.corpus}",
        persist_state="session",
    )
    colour_place = controls.container(width=140)
    with controls.container(width=190):
        help = (
            "Marks the words that the two runs put in different classes. A cluster that one run "
            "splits and the other keeps whole does not count."
        )
        other = choose_other_run(view, run, "Compare with", help)
    disputed = None
    if other:
        words["other_cluster"] = other.session.words["cluster"]
        disputed = disputed_words(*words[["cluster", "other_cluster", "count"]].to_numpy().T)
    colourings = colouring_titles(run, words)
    colour = colour_place.selectbox(
        "Colour by",
        colourings,
        format_func=lambda column: colourings.get(column, column),
        key="map-colour",
        persist_state="session",
        help=None if run.corpus.gold else "With gold tags, they could colour the words too.",
    )
    size = controls.selectbox(
        "Words",
        SIZES,
        2,
        format_func="{:,}".format,
        width=105,
        key="map-size",
        persist_state="session",
        help="How many of the commonest words to lay out.",
    )
    with controls:
        projection = pick_one(
            "Projection",
            ["UMAP", "PCA"],
            "map-projection",
            help="UMAP keeps neighbours together. PCA shows the two directions of most variance.",
        )

    size = min(size, len(words))
    hidden = hidden_words(run, other, words, colour)
    picks = picks_of(run, words, size, query, disputed, hidden)
    with controls.container(key="layout-note", gap="xxsmall"):
        places = lay_out(run, size, projection)
    drawn = rows_to_draw(run, words, places, picks)
    left, right = st.columns([5, 2])
    with left:
        draw_map(run, other, drawn, places, colour, picks)
        display.vectors_note(run)
    with right:
        if picks.chosen is None:
            show_list(run, other, words, drawn, picks)
        else:
            show_word(run, other, words, picks, size)
        if picks.words:
            edit_controls.tag_words(run, words["word"][picks.words].tolist(), "map")
    if picks.words and picks.chosen is None:
        show_occurrences(run.corpus, run, picks.words)
