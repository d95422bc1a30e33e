"""`universal` on tagged files: its accuracy as their text is changed, and what it costs."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import regex
import typer

import posmi_core as posmi
from benchmarks.process import measure
from benchmarks.scale import write_copies
from posmi_core.methods.universal.rebuilding.variants import (
    Change,
    Sentences,
    changed,
    lower_case,
    some,
    unpunctuated,
)

CHEROKEE = [chr(code) for code in range(0xAB70, 0xABC0)]  # which has capitals too
benchmark = typer.Typer(help=__doc__)


def two_scripts(sentences: Sentences, rng: np.random.Generator) -> Sentences:
    """Every third sentence is written in another alphabet."""
    written = "".join(word for sentence in sentences for word, _ in sentence)
    letters = sorted(set(regex.findall(r"\p{L}", written.lower())))
    lower = {old: CHEROKEE[place % len(CHEROKEE)] for place, old in enumerate(letters)}
    upper = {old.upper(): new.upper() for old, new in lower.items() if len(old.upper()) == 1}
    table = {ord(old): new for old, new in (upper | lower).items()}
    return [
        sentence if number % 3 else [(word.translate(table), tag) for word, tag in sentence]
        for number, sentence in enumerate(sentences)
    ]


CONDITIONS: dict[str, tuple[Change, ...]] = {
    "No capitals": (lower_case,),
    "No punctuation": (unpunctuated,),
    "Neither": (lower_case, unpunctuated),
    "3,000 tokens": (some(3_000),),
    "3,000 tokens, with neither": (lower_case, unpunctuated, some(3_000)),
    "Two scripts": (two_scripts,),
}


def _tagged(corpus: posmi.Corpus) -> pd.DataFrame:
    tokens = posmi.tokens(posmi.fit(corpus, "universal", progress=False), corpus)
    tokens = tokens.dropna(subset="gold")
    return tokens.assign(right=100 * (tokens["label"] == tokens["gold"]))


def _figures(corpus: posmi.Corpus, conditions: bool) -> dict[str, float]:
    tokens = _tagged(corpus)
    figures = {
        "As it is": tokens["right"].mean(),
        "Mean confidence": 100 * tokens["probability"].mean(),
        "Its words alone": tokens["right"][tokens["gold"] != "PUNCT"].mean(),
    }
    for name, changes in CONDITIONS.items() if conditions else ():
        figures[name] = _tagged(changed(corpus, changes))["right"].mean()
    return figures


@benchmark.command()
def accuracy(files: list[Path], conditions: bool = True) -> None:
    """Plain accuracy as a Markdown table, with a column for each file."""
    table = pd.DataFrame(
        {
            file.name.partition(".")[0]: _figures(posmi.read_corpus(file), conditions)
            for file in files
        }
    )
    table["Mean"] = table.mean(axis=1)
    print(f"| | {' | '.join(table.columns)} |\n{'|---' * (1 + table.shape[1])}|")
    for name, row in table.iterrows():
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in row)} |")


@benchmark.command()
def speed(file: Path, copies: int = 1, repeats: int = 3) -> None:
    """Whole `posmi train` processes, on so many copies of the file. The methods take turns."""
    found: dict[str, list[tuple[float, float]]] = {"consensus": [], "universal": []}
    with TemporaryDirectory() as home:
        write_copies(posmi.read_corpus(file).text, copies, path := Path(home, "copies.txt"))
        command = "-m", "posmi_core", "train", path, "--format=tokenised", "--device=cpu", "--quiet"
        for method in [*found] * repeats:
            found[method].append(measure(*command, f"--method={method}", POSMI_HOME=home)[1:])
    for method, rows in found.items():
        seconds, megabytes = map(median, zip(*rows, strict=True))
        print(f"{method}: {seconds:.1f} s, {megabytes:,.0f} MB")


if __name__ == "__main__":
    benchmark()
