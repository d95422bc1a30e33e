"""A concordance as HTML, with the word down the middle."""

import html
from collections.abc import Sequence
from typing import Any

import pandas as pd

from posmi_core.analysis.concordance import WIDTH, sentence_span
from posmi_core.analysis.interlinear import says_more
from posmi_core.corpus.metadata import REFERENCE
from posmi_core.corpus.text import Corpus, Ints
from posmi_core.figures.interlinear import FindEquivalent, glossed_word, marked_translation
from posmi_core.figures.markup import cluster_chip, isolated, text_direction
from posmi_core.figures.style import shorten

GLOSSED_WIDTH = 5  # words on each side, where each has a gloss under it
LONGEST_MATCH = 30  # words that are shown of one
HEADINGS = {
    "cluster": ("Cluster", "The label that the run gives this token."),
    "context_cluster": (
        "Context says",
        "The likeliest cluster by the context alone, with the model's own probability for it.",
    ),
    "gold_tag": ("Gold", "The tag that the corpus gives this token."),
}


def concordance_table(
    corpus: Corpus,
    positions: Ints,
    lines: pd.DataFrame,
    labels: Ints | None = None,
    names: Sequence[str] = (),
    find: FindEquivalent | None = None,
    stops: Ints | None = None,
) -> str:
    """Each line has its morphemes, glosses, translation and reference, as far as there are any.

    lines: from `concordance` of those positions and stops. labels: (N,), of any run.
    find: for marking the equivalent in the translation, where the middle is a single word.
    """
    text, extra = corpus.text, [name for name in HEADINGS if name in lines]
    layers = [layer for layer in (corpus.layers.morphemes, corpus.layers.glosses) if layer]

    def row(start: int, stop: int, line: dict[Any, Any]) -> str:
        _, opening, end = sentence_span(text, start)
        near = max(opening, start - WIDTH), min(end, stop + WIDTH, start + 2 * LONGEST_MATCH)
        below = [layer for layer in layers if says_more(layer.spell(*near), text.spell(*near))]

        def token(at: int) -> str:
            word = html.escape(shorten(text.words[text.tokens[at]], 50))
            if labels is not None:
                label = html.escape(names[labels[at]])
                word = f'<span data-token="{at}" title="{label}">{word}</span>'
            return glossed_word(word, *(layer[at] for layer in below))

        def tokens(first: int, last: int) -> str:
            return " ".join(map(token, range(first, last)))

        width = GLOSSED_WIDTH if below else WIDTH
        first, last = max(opening, start - width), min(end, stop + width)
        middle = tokens(start, min(stop, start + LONGEST_MATCH))
        middle += " …" * (stop > start + LONGEST_MATCH)
        kind = "keyword" + " posmi-phrase" * (stop - start > 3)
        cells = [
            f'<td class="before">{"… " * (first > opening)}{tokens(first, start)}</td>',
            f'<td class="{kind}" title="Sentence {line["sentence"]}">{middle}</td>',
            f'<td class="after">{tokens(stop, last)}{" …" * (last < end)}</td>',
            *(f'<td class="tight" dir="ltr">{_cell(line, name, names)}</td>' for name in extra),
        ]
        translation = marked_translation(corpus, start, find if stop == start + 1 else None)
        return f"<tr>{''.join(cells)}</tr>{_source(translation, line.get(REFERENCE), len(extra))}"

    head = "<td></td>" * 3 + "".join(
        f'<th title="{HEADINGS[name][1]}">{HEADINGS[name][0]}</th>' for name in extra
    )
    stops = positions + 1 if stops is None else stops
    body = "".join(map(row, positions.tolist(), stops.tolist(), lines.to_dict("records")))
    direction = text_direction("".join(lines["left"][:9] + lines["word"][:9]))
    return (
        f'<div class="posmi-scroll" dir="{direction}"><table class="posmi-table posmi-concordance">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _cell(line: dict[Any, Any], column: str, names: Sequence[str]) -> str:
    if column == "gold_tag":
        return isolated(line[column], 16)
    chip = cluster_chip(line[column], names)
    if column == "context_cluster":
        return f'{chip} <span class="posmi-quiet">({line["context_probability"]:.0%})</span>'
    return chip


def _source(translation: str, reference: str | None, extra: int) -> str:
    """A row with the sentence's translation (as HTML) and reference, if it has either."""
    parts = [translation] * bool(translation) + [f"({isolated(reference)})"] * bool(reference)
    cells = f'<td colspan="3" dir="auto">{" ".join(parts)}</td>' + "<td></td>" * extra
    return f'<tr class="translation">{cells}</tr>' * bool(parts)
