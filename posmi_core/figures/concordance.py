"""A concordance as HTML, with the word down the middle."""

import html
from collections.abc import Sequence
from typing import Any

import pandas as pd

from posmi_core.analysis.concordance import WIDTH
from posmi_core.corpus.metadata import REFERENCE, TRANSLATION
from posmi_core.corpus.text import Ints, Text
from posmi_core.figures.markup import cluster_chip, isolated, text_direction
from posmi_core.figures.style import shorten

HEADINGS = {
    "cluster": ("Cluster", "The label that the run gives this token."),
    "context_cluster": (
        "Context says",
        "The likeliest cluster by the context alone, with the model's own probability for it.",
    ),
    "gold_tag": ("Gold", "The tag that the corpus gives this token."),
}


def concordance_table(
    text: Text, positions: Ints, lines: pd.DataFrame, labels: Ints | None, names: Sequence[str]
) -> str:
    """lines: from `concordance` of those positions, in any order. labels: (N,), of any run."""
    extra = [name for name in HEADINGS if name in lines]

    def tokens(start: int, stop: int) -> str:
        words = [html.escape(shorten(word, 50)) for word in text.spell(start, stop)]
        if labels is not None:
            words = [
                f'<span data-token="{at}" title="{html.escape(names[labels[at]])}">{word}</span>'
                for at, word in enumerate(words, start)
            ]
        return " ".join(words)

    def row(at: int, line: dict[Any, Any]) -> str:
        start, stop = text.offsets[line["sentence"] - 1 : line["sentence"] + 1].tolist()
        first, last = max(start, at - WIDTH), min(stop, at + WIDTH + 1)
        cells = [
            f'<td class="before">{"… " * (first > start)}{tokens(first, at)}</td>',
            f'<td class="keyword" title="Sentence {line["sentence"]}">{tokens(at, at + 1)}</td>',
            f'<td class="after">{tokens(at + 1, last)}{" …" * (last < stop)}</td>',
            *(f'<td class="tight" dir="ltr">{_cell(line, name, names)}</td>' for name in extra),
        ]
        return f"<tr>{''.join(cells)}</tr>{_source(line, len(extra))}"

    head = "<td></td>" * 3 + "".join(
        f'<th title="{HEADINGS[name][1]}">{HEADINGS[name][0]}</th>' for name in extra
    )
    body = "".join(map(row, positions[lines.index].tolist(), lines.to_dict("records")))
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
        return f'{chip} <span class="posmi-quiet">{line["context_probability"]:.0%}</span>'
    return chip


def _source(line: dict[Any, Any], extra: int) -> str:
    """A row with the sentence's translation and reference, if it has either."""
    parts = [f"‘{isolated(line[TRANSLATION], 300)}’"] if line.get(TRANSLATION) else []
    parts += [f"({isolated(line[REFERENCE], 60)})"] if line.get(REFERENCE) else []
    cells = f'<td colspan="3" dir="auto">{" ".join(parts)}</td>' + "<td></td>" * extra
    return f'<tr class="translation">{cells}</tr>' * bool(parts)
