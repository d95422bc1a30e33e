"""A sentence as HTML, with its morphemes, glosses and translation, and one word marked in them."""

import html
from collections.abc import Callable
from pathlib import Path

from posmi_core.analysis.concordance import reference_of, sentence_span
from posmi_core.analysis.interlinear import MOST_AROUND, example_at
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


def interlinear_words(
    corpus: Corpus,
    position: int,
    mark: Callable[[str], str] = "<mark>{}</mark>".format,
    width: int = MOST_AROUND,
) -> str:
    """A token's sentence, with any morphemes and gloss under each word.

    mark: puts HTML around the token. width: how many words on each side are kept at most.
    """
    example, cells = example_at(corpus, position, width=width), []
    for place, (word, *below) in enumerate(zip(*example.lines, strict=True)):
        shown = html.escape(shorten(word, LONGEST_WORD))
        cells.append(glossed_word(mark(shown) if place in example.marked else shown, *below))
    return " ".join(cells)


def sentence_direction(corpus: Corpus, position: int) -> str:
    """Whether a token's sentence runs `ltr` or `rtl`."""
    return text_direction("".join(example_at(corpus, position).words))


def interlinear_sentence(corpus: Corpus, position: int, find: FindEquivalent | None = None) -> str:
    """As `interlinear_words`, and below that the translation and the reference."""
    reference = isolated(reference_of(corpus, position))
    return (
        f'<div class="posmi-interlinear" dir="{sentence_direction(corpus, position)}">'
        f'{interlinear_words(corpus, position)}<div class="posmi-free">'
        f"{marked_translation(corpus, position, find)} ({reference})</div></div>"
    )
