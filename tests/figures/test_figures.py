import re

import pandas as pd
import plotly.graph_objects as go
import pytest

from posmi_core.figures.cards import tagged_sentence
from posmi_core.figures.confusion import confusion_figure
from posmi_core.figures.corpus import frequency_figure, tag_share_figure
from posmi_core.figures.curves import curve_figure
from posmi_core.figures.markup import cluster_chip
from posmi_core.figures.posterior import posterior_figure
from posmi_core.figures.structure import size_figure, transition_figure
from posmi_core.figures.style import PALETTE, TAG_COLOURS, colour_of, gold_colours
from posmi_core.figures.word_map import map_figure

MARKUP = "<i>$%{x}"
WORDS = pd.DataFrame(
    {
        "word": [MARKUP, "1999", "far"],
        "count": [9, 3, 1],
        "cluster": [4, 4, 1],
        "name": [MARKUP, MARKUP, "1"],
        "gold_tag": [MARKUP, "NUM", ""],
        "x": [0, 0.001, 1],
        "y": [0, 0.001, 1],
    }
)
ROW = pd.DataFrame(
    [{"tag": MARKUP, "examples": MARKUP, "run": MARKUP} | dict.fromkeys(["share", "step"], 1)]
).assign(cluster=2, name=MARKUP, tokens=1, probability=1.0, objective=0.5)
COUNTS = pd.DataFrame({MARKUP: [3]})
FIGURES = {
    "confusion": lambda: confusion_figure(COUNTS, COUNTS, [[MARKUP]], [MARKUP], MARKUP),
    "transitions": lambda: transition_figure(
        pd.DataFrame(50.0, [MARKUP, "edge"], [MARKUP, "edge"])
    ),
    "sizes": lambda: size_figure(ROW, "tokens", 5),
    "frequency": lambda: frequency_figure(WORDS),
    "tags": lambda: tag_share_figure(ROW),
    "curve": lambda: curve_figure(ROW, "objective"),
    "posterior": lambda: posterior_figure(ROW),
    "map by cluster": lambda: map_figure(WORDS, "cluster"),
    "map by tag": lambda: map_figure(WORDS, "gold_tag"),
    "map by count": lambda: map_figure(WORDS, "count"),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_is_valid_plotly_and_keeps_users_text_as_text(name):
    everything = str(go.Figure(FIGURES[name]().to_dict()).to_dict())
    assert "&lt;i&gt;&#36;&#37;{x}" in everything
    assert not re.search(r"<i>|\$", everything)


def test_a_cluster_has_one_colour_and_no_other_has_it():
    clusters = map_figure(WORDS).select_traces({"mode": "markers"})
    assert [trace.marker.color for trace in clusters] == [colour_of(1), colour_of(4)]
    assert len(set(map(colour_of, range(200)))) == 200


def test_labels_skip_words_that_would_cover_a_commoner_one():
    labels = map_figure(WORDS).select_traces({"mode": "text"})
    assert sorted(x for trace in labels for x in trace.x) == [0, 1]


@pytest.mark.parametrize(("cluster", "title"), [(0, "VERB"), (2, "VERB"), (2, "2 VERB")])
def test_a_universal_tag_has_one_colour_whatever_its_number(cluster, title):
    row, counts = ROW.assign(cluster=cluster, name=title), COUNTS.set_axis([cluster])
    token = row.assign(word="runs", label="VERB", confidence=1.0, unseen=False)
    figures = [
        confusion_figure(counts, counts, [["runs"]] * 3, [title] * 3, "Tag"),
        size_figure(row, "tokens", 5),
        posterior_figure(row),
        tag_share_figure(row.assign(tag="VERB")),
        map_figure(WORDS.assign(cluster=cluster, name=title)),
        map_figure(WORDS.assign(gold_tag="VERB"), "gold_tag"),
    ]
    markup = cluster_chip(cluster, ["VERB"] * 3), tagged_sentence(token)
    for drawn in (*markup, *(figure.to_json() for figure in figures)):
        assert TAG_COLOURS["VERB"] in drawn


def test_no_two_tags_or_numbers_share_a_colour():
    assert len({*TAG_COLOURS.values(), *PALETTE}) == 17 + len(PALETTE)
    assert gold_colours(["NOUN", "PRT"]) == PALETTE[:2]
