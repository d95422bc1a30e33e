"""Example sentences to copy into a paper: as aligned text, and as LaTeX for the package gb4e."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from posmi_core.analysis.concordance import reference_of, sentence_span
from posmi_core.corpus.text import Corpus
from posmi_core.support.latex import latex_text

MOST_AROUND = 40  # words on each side of those that an example is about
LINE_WIDTH = 80
GB4E_COMMANDS = {1: "", 2: r"\gll ", 3: r"\glll "}  # by the number of lines


class Example(NamedTuple):
    """A sentence. Its lines have a cell for each word, and are empty if the file lacks them."""

    words: list[str]
    morphemes: list[str]
    glosses: list[str]
    translation: str
    reference: str
    marked: range  # the places of the words that it is an example of

    @property
    def lines(self) -> list[list[str]]:
        return [line for line in (self.words, self.morphemes, self.glosses) if line]


def says_more(line: Sequence[str], words: Sequence[str]) -> bool:
    """Whether a line of morphemes or glosses does more than repeat its words."""
    return any(
        cell and cell.lower() != word.lower() for cell, word in zip(line, words, strict=False)
    )


def example_at(
    corpus: Corpus, start: int, stop: int | None = None, width: int = MOST_AROUND
) -> Example:
    """The sentence of the token at a position, or of those from there up to `stop`.

    width: how many words on each side are kept at most.
    """
    text, layers, stop = corpus.text, corpus.layers, stop or start + 1
    sentence, opening, end = sentence_span(text, start)
    first = max(opening, start - width)
    last = min(end, stop + width, start + 3 * width)
    before, after = int(first > opening), int(last < end)
    words = text.spell(first, last)
    morphemes, glosses = (
        layer.spell(first, last) if layer else [] for layer in (layers.morphemes, layers.glosses)
    )
    return Example(
        ["…"] * before + words + ["…"] * after,
        [""] * before + morphemes + [""] * after if says_more(morphemes, words) else [],
        [""] * before + glosses + [""] * after if any(glosses) else [],
        layers.translation_of(sentence),
        reference_of(corpus, start),
        range(start - first + before, min(stop, last) - first + before),
    )


def _aligned(lines: list[list[str]], width: int) -> Iterator[str]:
    """The lines with their cells in columns. What does not fit follows after an empty line."""
    rows = [""] * len(lines)
    for column in zip(*lines, strict=True):
        size = max(map(cell_len, column))
        if rows[0] and cell_len(rows[0]) + size > width:
            yield from rows
            yield from [""] * (len(lines) > 1)
            rows = [""] * len(lines)
        gap = 2 if len(lines) > 1 else 1
        padded = (cell + " " * (size + gap - cell_len(cell)) for cell in column)
        rows = [row + cell for row, cell in zip(rows, padded, strict=True)]
    yield from rows


def as_text(examples: Sequence[Example]) -> str:
    """Numbered examples, with each gloss under its word in a font of fixed width."""
    blocks, indent = [], len(f"({len(examples)}) ")
    for number, example in enumerate(examples, 1):
        translation = f"‘{' '.join(example.translation.split())}’ " * bool(example.translation)
        rows = [
            *_aligned(example.lines, LINE_WIDTH - indent),
            f"{translation}({example.reference})",
        ]
        margins = [f"({number})", *[""] * (len(rows) - 1)]
        indented = (margin.ljust(indent) + row for margin, row in zip(margins, rows, strict=True))
        blocks.append("".join(row.rstrip() + "\n" for row in indented))
    return "\n".join(blocks)


def as_gb4e(examples: Sequence[Example]) -> str:
    """An `exe` environment, in which the words that each is an example of are bold."""
    rows = [r"% It needs \usepackage{gb4e}, and LuaLaTeX or XeLaTeX for most scripts."]
    rows.append(r"\begin{exe}")
    for example in examples:
        lines = [["{" + latex_text(cell) + "}" for cell in line] for line in example.lines]
        for place in example.marked:
            lines[0][place] = r"\textbf" + lines[0][place]
        ending = r" \\" * (len(lines) > 1)
        body = "\n     ".join(" ".join(line) + ending for line in lines)
        translation = f"`{{}}{latex_text(example.translation)}{{}}' " * bool(example.translation)
        rows += [r"\ex", GB4E_COMMANDS[len(lines)] + body]
        source = f"{translation}({latex_text(example.reference)})"
        rows.append(rf"\glt {source}" if len(lines) > 1 or translation else source)
    return "\n".join([*rows, r"\end{exe}", ""])
