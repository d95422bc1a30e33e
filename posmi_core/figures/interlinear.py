"""A sentence as HTML, with its morphemes, glosses and translation, and one word marked in them."""

import html
from collections.abc import Callable
from pathlib import Path

from posmi_core.analysis.concordance import sentence_span
from posmi_core.analysis.interlinear import example_at
from posmi_core.corpus.text import Corpus
from posmi_core.figures.markup import isolated, text_direction
from posmi_core.figures.style import shorten

STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
LONGEST_WORD, LONGEST_TRANSLATION = 200, 1_000  # characters

FindEquivalent = Callable[[int, int], tuple[int, int] | None]
"""From a token's position and the number of a translation, to a range of its characters."""


def glossed_word(word: str, *below: str) -> str:
    """word: as HTML. below: plain text for each line under it, such as its morphemes and gloss."""
    if not below:
        return word
    lines = "".join(f"<small>{isolated(line, 60) if line else '&nbsp;'}</small>" for line in below)
    return f'<span class="posmi-glossed"><span>{word}</span>{lines}</span>'


def marked_translation(corpus: Corpus, position: int, find: FindEquivalent | None = None) -> str:
    """The first translation of a token's sentence, with the token's likely equivalent marked."""
    sentence, _, _ = sentence_span(corpus.text, position)
    for number, translation in enumerate(corpus.layers.translations):
        if whole := translation.sentences[sentence]:
            shown, span = shorten(whole, LONGEST_TRANSLATION), find and find(position, number)
            start, stop = span or (0, 0)
            parts = shown[:start], shown[start:stop], shown[stop:]
            before, equivalent, after = map(html.escape, parts)
            mark = f'<mark title="The likely equivalent">{equivalent}</mark>' if equivalent else ""
            return f"‘<bdi>{before}{mark}{after}</bdi>’"
    return ""


def interlinear_words(corpus: Corpus, position: int, attributes: str = "") -> str:
    """A token's sentence, in which it is marked. attributes: as HTML, for the mark."""
    example, cells = example_at(corpus, position), []
    for place, (word, *below) in enumerate(zip(*example.lines, strict=True)):
        shown = html.escape(shorten(word, LONGEST_WORD))
        if place in example.marked:
            shown = f"<mark{' ' * bool(attributes)}{attributes}>{shown}</mark>"
        cells.append(glossed_word(shown, *below))
    return " ".join(cells)


def interlinear_sentence(
    corpus: Corpus, position: int, find: FindEquivalent | None = None, attributes: str = ""
) -> str:
    """As `interlinear_words`, and below that the translation and the reference."""
    example = example_at(corpus, position)
    below = f"{marked_translation(corpus, position, find)} ({isolated(example.reference)})"
    return (
        f'<div class="posmi-interlinear" dir="{text_direction("".join(example.words))}">'
        f"{interlinear_words(corpus, position, attributes)}"
        f'<div class="posmi-free">{below}</div></div>'
    )
