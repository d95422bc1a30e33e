"""Accuracy with the default settings, over seeds, as a Markdown table."""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import typer

import posmi_core as posmi
from posmi_core.methods import DEFAULT_METHOD


def main(files: list[Path], method: str = DEFAULT_METHOD, seeds: int = 3) -> None:
    """Each file is a corpus. Runs take turns on the CPU, in a workspace that is not kept."""
    print("| Corpus | Many-to-one | Each seed | V-measure | Seconds |\n|---|---|---|---|---|")
    means = []
    for file in files:
        corpus = posmi.read_corpus(file)
        with TemporaryDirectory() as home:
            common: dict[str, Any] = {
                "device": "cpu",
                "workspace": posmi.Workspace(home),
                "progress": False,
            }
            records = [posmi.train(corpus, method, seed=s, **common).record for s in range(seeds)]
        accuracies = [record.scores["many_to_one"] for record in records]
        means.append(mean(accuracies))
        print(
            f"| {corpus.name} | {means[-1]:.1f} | {', '.join(f'{x:.1f}' for x in accuracies)} "
            f"| {mean(record.scores['v_measure'] for record in records):.1f} "
            f"| {mean(record.seconds for record in records):.0f} |",
            flush=True,
        )
    print(f"| Mean | {mean(means):.1f} | | | |")


if __name__ == "__main__":
    typer.run(main)
