"""F1 of the sentences and words that each version of the rules finds in treebanks' own text."""

import argparse
import textwrap
import time
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from pathlib import Path

import regex

import posmi_core as posmi
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import Upload
from posmi_core.corpus.invisible import clean_word
from posmi_core.corpus.splitting import FIRST_RULES, RULES, Splitting

SENTENCES_IN_A_PARAGRAPH = 8


def _paragraphs(texts: list[str]) -> list[str]:
    size = SENTENCES_IN_A_PARAGRAPH
    return [" ".join(texts[at : at + size]) for at in range(0, len(texts), size)]


def _wrapped(texts: list[str]) -> str:
    wrap = textwrap.TextWrapper(72, break_on_hyphens=False, break_long_words=False)
    return "\n\n".join(map(wrap.fill, _paragraphs(texts)))


LAYOUTS: dict[str, tuple[Callable[[str], str], Callable[[list[str]], str]]] = {
    "paragraphs": (str, lambda texts: "\n".join(_paragraphs(texts))),
    "wrapped": (str, _wrapped),
    "lines": (str, "\n".join),
    "no capitals": (str.lower, "\n".join),
    "no stops": (lambda text: regex.sub(r"\p{Sentence_Terminal}", "", text), "\n".join),
}


def _spans(pieces: Iterable[str]) -> set[tuple[int, int]]:
    sizes = (len(clean_word(normalise("".join(piece.split())))) for piece in pieces)
    return set(pairwise(accumulate(filter(None, sizes), initial=0)))


def f1(found: Iterable[str], true: Iterable[str]) -> float:
    ours, theirs = _spans(found), _spans(true)
    return 200 * len(ours & theirs) / (len(ours) + len(theirs))


def _split(text: str, rules: int) -> list[list[str]]:
    file = Upload("text", text.encode())
    corpus = posmi.read_corpus(file, format="text", like=Splitting(rules=rules))
    return [words for words, _ in corpus.sentences()]


def sentences(path: Path) -> None:
    texts = regex.findall(r"(?m)^# text = (.*)", path.read_text(encoding="utf-8"))
    cells = []
    for name, (change, lay_out) in LAYOUTS.items():
        sentences = list(map(change, texts))
        scores = [
            f1(map("".join, _split(lay_out(sentences), r)), sentences) for r in (FIRST_RULES, RULES)
        ]
        cells.append("{} {:.1f} → {:.1f}".format(name, *scores))
    start = time.perf_counter()
    tokens = sum(map(len, _split(_wrapped(texts), RULES)))
    print(path.name, *cells, f"{tokens / (time.perf_counter() - start):,.0f} tokens/s", sep=" | ")


def words(path: Path) -> None:
    true = [words for words, _ in posmi.read_corpus(path).sentences()]
    for name, gap in (("unspaced", ""), ("spaced", " "), ("zero-width spaces", "\u200b")):
        text = "\n\n".join(map(gap.join, true))
        found = (_split(text, rules) for rules in (FIRST_RULES, RULES))
        scores = [
            f1((w for s in sentences for w in s), (w for s in true for w in s))
            for sentences in found
        ]
        print(path.name, "{}: words {:.1f} → {:.1f}".format(name, *scores), sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="*", type=Path, help="CoNLL-U with # text.")
    parser.add_argument("--unspaced", nargs="*", type=Path, default=[], help="Any tagged corpora.")
    arguments = parser.parse_args()
    for path in arguments.treebanks:
        sentences(path)
    for path in arguments.unspaced:
        words(path)


if __name__ == "__main__":
    main()
