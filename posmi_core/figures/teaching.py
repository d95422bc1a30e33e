"""A question and the tags to answer it with, as HTML; and accuracy against the answers."""

import html
from collections.abc import Mapping, Sequence
from urllib.parse import quote

import pandas as pd
import plotly.graph_objects as go

from posmi_core.analysis.concordance import sentence_span
from posmi_core.corpus.metadata import REFERENCE
from posmi_core.corpus.text import Corpus
from posmi_core.corpus.upos import MEANINGS
from posmi_core.figures.interlinear import (
    FindEquivalent,
    interlinear_words,
    marked_translation,
    sentence_direction,
)
from posmi_core.figures.markup import dot, isolated, text_direction
from posmi_core.figures.style import ACCENT, MUTED, colour_of, figure, titled, translucent

KEYS = "1234567890qwertyuiopadfghjklxcvbnm"  # S skips, and Z undoes


def question_card(corpus: Corpus, position: int, find: FindEquivalent | None = None) -> str:
    """A token in its sentence, with any reference, morphemes, glosses and translation."""
    sentence, _, _ = sentence_span(corpus.text, position)
    reference = corpus.about(sentence).get(REFERENCE)
    source = " · ".join(filter(None, [f"Sentence {sentence + 1:,}", reference]))
    return (
        f'<div class="posmi-quiet">{isolated(source, 200)}</div><div class="posmi-asked" '
        f'dir="{sentence_direction(corpus, position)}">{interlinear_words(corpus, position)}</div>'
        f'<div class="posmi-translation">{marked_translation(corpus, position, find)}</div>'
    )


def sentence_line(words: Sequence[str], place: int) -> str:
    """A sentence that is in no corpus, with one word marked."""
    shown = [html.escape(word[:200]) for word in words]
    shown[place] = f"<mark>{shown[place]}</mark>"
    line = " ".join(shown)
    return f'<div class="posmi-asked" dir="{text_direction("".join(words))}">{line}</div>'


def tag_buttons(
    tags: Sequence[str],
    names: Sequence[str],
    notes: Mapping[str, str] | None = None,
    always: bool = True,
    likeliest: Sequence[str] = (),
) -> str:
    """A button and a key for each tag, and a field for a new one.

    names: of the run's clusters, for the colours. notes: to show beside some tags.
    always: whether a tag can also be given to every token of the word.
    likeliest: tags to mark, in order. They keep their places and their keys.
    """
    clusters = {name: cluster for cluster, name in reversed(list(enumerate(names)))}
    choices = []
    for place, tag in enumerate(tags):
        colour = (
            colour_of(clusters.get(tag, 0), tag) if tag in clusters or tag in MEANINGS else MUTED
        )
        key, note = KEYS[place : place + 1], (notes or {}).get(tag) or MEANINGS.get(tag, "")
        value, name = f'data-tag="{quote(tag)}"', html.escape(tag)
        rank = f' data-rank="{likeliest.index(tag) + 1}"' if tag in likeliest else ""
        choices.append(
            f'<span class="posmi-choice"{rank}>'
            f'<button {value} data-key="{key}" aria-label="{name}" '
            f'title="{html.escape(note)}"><kbd>{key.upper()}</kbd>{dot(colour)}'
            f"<span><b>{isolated(tag, 40)}</b><small>{isolated(note, 40)}</small></span></button>"
            + _always(value, name) * always
            + "</span>"
        )
    field = '<input aria-label="A new tag" placeholder="A new tag ⏎" maxlength="40">'
    choices.append(
        f'<span class="posmi-choice">{field}{_always("data-typed", "the new tag") * always}</span>'
    )
    return f'<div class="posmi-choices" dir="ltr">{"".join(choices)}</div>'


def _always(value: str, name: str) -> str:
    return (
        f'<button {value} data-always aria-label="Always {name}" '
        'title="For every token of this word. Shift with the key does the same.">always</button>'
    )


def estimate_figure(curve: pd.DataFrame) -> go.Figure:
    """From the columns answers, accuracy, low and high."""
    x = [f"{answers:,}" for answers in curve["answers"]]
    band = {
        "type": "scatter",
        "mode": "lines",
        "x": x + x[::-1],
        "y": [*curve["high"], *curve["low"][::-1]],
        "fill": "toself",
        "fillcolor": translucent(ACCENT, 0.15),
        "line": {"width": 0},
        "hoverinfo": "skip",
    }
    line = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": x,
        "y": curve["accuracy"].tolist(),
        "customdata": curve[["low", "high"]].to_numpy().tolist(),
        "line": {"color": ACCENT},
        "hovertemplate": "%{y:.0f}% (%{customdata[0]:.0f} to %{customdata[1]:.0f}) "
        "after %{x} answers<extra></extra>",
    }
    axes = {"xaxis": titled("Answers", type="category"), "yaxis": titled("Accuracy, %")}
    return figure([band, line], 280, showlegend=False, **axes)
