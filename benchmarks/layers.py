"""`universal` with translations, glosses and word lists: what they gain, and what they cost.

Each language's group is left out of the networks and of the combiner.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import numpy as np
import typer

import posmi_core as posmi
from benchmarks.process import measure
from posmi_core.corpus.builder import sub_corpus
from posmi_core.corpus.layers import Layers, Translation
from posmi_core.corpus.metadata import Strings
from posmi_core.methods.universal.rebuilding.combining import word_list
from posmi_core.methods.universal.rebuilding.treebanks import read_treebanks
from posmi_core.methods.universal.translations import sentences_of

TWELVE, GLOSSED = "br cop fi id th hi gub jv gv yo say bej", "yo say bej"
benchmark = typer.Typer(help=__doc__)


def translations(corpus: posmi.Corpus) -> Layers:
    return Layers(corpus.layers.translations)


def spanish(corpus: posmi.Corpus) -> Layers:
    return Layers(tuple(each for each in corpus.layers.translations if each.language == "es"))


def glosses(corpus: posmi.Corpus) -> Layers:
    return replace(corpus.layers, translations=())


def commonest_words(corpus: posmi.Corpus) -> Layers:
    assert corpus.layers.glosses
    return Layers(meanings=word_list(corpus.text, corpus.layers.glosses))


def shuffled(corpus: posmi.Corpus) -> Layers:
    def shuffle(translation: Translation) -> Translation:
        order = np.random.default_rng(0).permutation(len(translation.sentences)).tolist()
        return replace(translation, sentences=Strings.of(translation.sentences[s] for s in order))

    return Layers(tuple(map(shuffle, corpus.layers.translations)))


class Row(NamedTuple):
    languages: str
    layers: Callable[[posmi.Corpus], Layers]
    held_out: bool = False  # whether it is scored on a last fifth, which is given bare


ROWS = {
    "translations": Row(TWELVE, translations),
    "translations and glosses": Row(GLOSSED, lambda corpus: corpus.layers),
    "glosses": Row(GLOSSED, glosses),
    "last fifth": Row(TWELVE, translations, held_out=True),
    "Spanish": Row("quc nhi", spanish),
    "French glosses": Row("bm", glosses),
    "word list": Row(GLOSSED, commonest_words),
    "shuffled": Row(TWELVE, shuffled),
    "other languages": Row("cy ko pcm", translations),
}


@benchmark.command()
def accuracy(
    folder: Path, row: Annotated[list[str] | None, typer.Option()] = None, seed: int = 0
) -> None:
    """Plain accuracy as a Markdown table. folder: the translated treebanks."""
    treebanks = {treebank.name: treebank for treebank in read_treebanks(folder)}
    warnings.filterwarnings("ignore", ".*does not match the text")

    @cache
    def score(name: str, layers: Callable[[posmi.Corpus], Layers] | None, held_out: bool) -> float:
        _, group, corpus = treebanks[name]
        learned = scored = replace(corpus, layers=layers(corpus) if layers else Layers())
        if held_out:
            sentences = range(corpus.text.sentence_count)
            learned = sub_corpus(learned, sentences[: (cut := len(sentences) * 4 // 5)])
            scored = replace(sub_corpus(corpus, sentences[cut:]), layers=Layers())
        model = posmi.fit(learned, "universal", leave_out=group, seed=seed, progress=False)
        return posmi.evaluate(model, scored).accuracy or 0

    print("| | Text only | With layers | Gain | Least gain | By language |\n" + "|---" * 6 + "|")
    for title in row or ROWS:
        names, layers, held_out = ROWS[title]
        pairs = {n: (score(n, None, held_out), score(n, layers, held_out)) for n in names.split()}
        before, after = map(mean, zip(*pairs.values(), strict=True))
        least = min(new - old for old, new in pairs.values())
        each = ", ".join(f"{name} {old:.0f}→{new:.0f}" for name, (old, new) in pairs.items())
        figures = f"{before:.1f} | {after:.1f} | {after - before:+.1f} | {least:+.1f}"
        print(f"| {title} | {figures} | {each} |", flush=True)


def _copied(sentences: list[list[str]], copies: int) -> str:
    """Lines of text. In each further copy, the words that occur once are spelled anew."""
    words, counts = np.unique(list(chain.from_iterable(sentences)), return_counts=True)
    once = set(words[counts == 1].tolist())
    marks = ["", *(chr(97 + copy % 26) + chr(97 + copy // 26) for copy in range(1, copies))]
    lines = ([mark * (w in once) + w for w in line] for mark in marks for line in sentences)
    return "".join(" ".join(line) + "\n" for line in lines)


@benchmark.command()
def speed(file: Path, copies: int = 1, repeats: int = 3) -> None:
    """Whole `posmi train` processes, on so many copies of a file with its first translation."""
    corpus = posmi.read_corpus(file)
    translated = [line.split() for line in sentences_of(corpus.layers.translations[0])]
    found: dict[str, list[tuple[float, float]]] = {"without": [], "with": []}
    with TemporaryDirectory() as home:
        text, translation = Path(home, "text.txt"), Path(home, "translation.txt")
        text.write_text(_copied([words for words, _ in corpus.sentences()], copies), "utf-8")
        translation.write_text(_copied(translated, copies), "utf-8")
        command = "-m", "posmi_core", "train", text, "--format=tokenised", "--method=universal"
        for kind in [*found] * repeats:
            more = [f"--translation={translation}"] * (kind == "with")
            found[kind].append(measure(*command, "--quiet", *more, POSMI_HOME=home)[1:])
    for kind, rows in found.items():
        seconds, megabytes = map(median, zip(*rows, strict=True))
        print(f"{copies * len(corpus.text):,} tokens {kind}: {seconds:.1f} s, {megabytes:,.0f} MB")


if __name__ == "__main__":
    benchmark()
