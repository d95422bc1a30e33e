import streamlit as st

from pages.views.map.chosen_words import search, show_selected
from pages.views.map.layout import layout
from pages.widgets import display, edit_controls
from pages.widgets.frame import page
from pages.widgets.sentences import show_occurrences
from posmi_core.figures.word_map import Colouring, map_figure
from posmi_core.queries import confidence_title
from posmi_core.store.derived import words_of

COLOURINGS: dict[Colouring, str] = {
    "cluster": "Cluster",
    "gold_tag": "Gold tag",
    "count": "Frequency",
}
SIZES = (500, 2_000, 5_000, 10_000)

with page("map") as view:
    run = view.need_model()
    every_word, gold = words_of(run), run.corpus.gold
    colourings: dict[Colouring, str] = {**COLOURINGS, "confidence": confidence_title(run)}

    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="small")
    colour = controls.segmented_control(
        "Colour by",
        [name for name in colourings if name in every_word],
        default="cluster",
        required=True,
        format_func=colourings.__getitem__,
        help=None if gold else "With gold tags, the words could be coloured by them too.",
    )
    query = controls.text_input(
        "Search",
        placeholder="A word, or -ing, or un-",
        icon=":material/search:",
        width=210,
        help="Rings the word. A hyphen searches for an ending or a beginning.",
    )
    size = controls.selectbox(
        "Words",
        SIZES,
        1,
        format_func="{:,}".format,
        width=100,
        key="map-size",
        persist_state="session",
        help="How many of the commonest words to lay out.",
    )
    labels = controls.slider(
        "Labels", 0, 200, 70, 10, help="Frequent words to spell out.", width=120
    )
    projection = controls.segmented_control(
        "Projection",
        ["UMAP", "PCA"],
        default="UMAP",
        required=True,
        help="UMAP keeps neighbours together. PCA shows the two directions of most variance.",
    )

    words = every_word.head(size)
    with st.container():
        points, drawn = layout(run, len(words), projection)
        found = search(every_word, len(words), query)
    words = words.assign(x=points[:, 0], y=points[:, 1])
    figure = map_figure(
        words, colour, labels, found, gold.names if gold else (), colourings["confidence"]
    )
    left, right = st.columns([2, 1])
    with left:
        key = f"map-{run.id}-{drawn}-{size}-{colour}-{labels}-{query}"
        event = display.chart(figure, "map", key, toolbar=True, on_select="rerun")
        display.vectors_note(run)
    lassoed = sorted({row for p in event["selection"]["points"] for row in p.get("customdata", ())})
    with right:
        show_selected(run, words, lassoed, found)
    if lassoed or found:
        chosen = words["word"].iloc[lassoed or found].tolist()
        edit_controls.move_words(run, chosen, "map", typed=not lassoed)
        show_occurrences(run.corpus, run, lassoed or found)
