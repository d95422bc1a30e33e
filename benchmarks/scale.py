"""How `consensus` grows with the corpus, how fast it tags, and how fast the command starts."""

import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import typer

import posmi_core as posmi
from benchmarks.process import measure
from posmi_core.corpus.text import Text

RARE = 2  # a copy respells the words that occur at most this often
START_UP = ("--help", "inspect tests/corpus/awkward/lone_quote.tsv")


def write_copies(text: Text, copies: int, path: Path) -> None:
    """Each copy brings new rare words, as more text would."""
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            words = np.array(text.words, dtype=object)
            rare = np.flatnonzero(text.counts <= (RARE if copy else 0))
            words[rare] = [word[:2] + chr(ord("a") + copy % 26) + word[2:] for word in words[rare]]
            file.writelines(" ".join(words[text.tokens[a:b]]) + "\n" for a, b in text.spans())


def tokens_per_second(run: posmi.Run, text: Text) -> float:
    """The first call of a tagger that has just been loaded."""
    tagger, started = run.tagger(), time.perf_counter()
    tagger.labels(text)
    return len(text) / (time.perf_counter() - started)


def main(file: Path, clusters: int = 45, copies: str = "1,10", effort: str = "normal") -> None:
    """Times whole `posmi train` processes. The tagged text is two copies, so it has new words."""
    for command in START_UP:
        times = [measure("-m", "posmi_core", *command.split()).seconds for _ in range(5)]
        print(f"posmi {command.split()[0]}: {median(times):.2f} s")
    print("\n| Tokens | Word types | Whole process (s) | Peak memory (MB) | Tagging (tokens/s) |")
    print("|---|---|---|---|---|")
    text = posmi.read_corpus(file).text
    with TemporaryDirectory() as home:
        write_copies(text, 2, path := Path(home, "copies.txt"))
        fresh = posmi.read_corpus(path, format="tokenised").text
        for count in map(int, copies.split(",")):
            write_copies(text, count, path)
            flags = ["--format=tokenised", f"--clusters={clusters}", "--device=cpu", "--json"]
            flags += [f"--set=effort={effort}", "--quiet"]
            process = measure("-m", "posmi_core", "train", path, *flags, POSMI_HOME=home)
            run = posmi.Workspace(home).run(json.loads(process.output)["run"])
            trained_text = run.corpus.text
            cells = (
                len(trained_text),
                len(trained_text.words),
                *process[1:],
                tokens_per_second(run, fresh),
            )
            print("|", " | ".join(f"{cell:,.0f}" for cell in cells), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
