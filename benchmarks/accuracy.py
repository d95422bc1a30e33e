"""Accuracy over seeds, as a Markdown table."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import typer

import posmi_core as posmi
from benchmarks.conditions import reduced
from posmi_core.methods import DEFAULT_METHOD
from posmi_core.methods.consensus import settings as consensus_settings

WORDS, NEIGHBOURS = 2_000, 10


def neighbour_purity(run: posmi.Run) -> float:
    """How often, in percent, the ten nearest of all words share a common word's commonest tag."""

    vectors, tags = run.session.word_vectors, run.session.words["gold_tag"].factorize()[0]
    cosines = vectors[:WORDS] @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    nearest = np.argpartition(-cosines, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
    return float(100 * np.mean(tags[nearest] == tags[:WORDS, None]))


def _cells(numbers: np.ndarray) -> str:
    return " | ".join(f"{number:.2f}" for number in numbers)


def main(
    files: list[Path],
    method: str = DEFAULT_METHOD,
    seeds: int = 3,
    assignments: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE")] = None,
    tag_map: Path | None = None,
    tokens: Annotated[int | None, typer.Option(help="Use only about so many.")] = None,
    bare: Annotated[bool, typer.Option(help="In lower case, without punctuation.")] = False,
    all_members: Annotated[bool, typer.Option(help="Keep all members on a large corpus.")] = False,
) -> None:
    """Each file is a corpus. Runs take turns on the CPU, in a workspace that is not kept.

    The spread is the standard deviation of many-to-one accuracy over the seeds.
    """
    print("| Corpus | Many-to-one | V-measure | Neighbours | Seconds | Spread | Each seed |")
    print("|---|---|---|---|---|---|---|")
    settings: dict[str, Any] = dict(pair.split("=", 1) for pair in assignments or [])
    means = []
    if all_members:
        consensus_settings.MOST_CELLS = sys.maxsize
    for file in files:
        corpus, rows = reduced(posmi.read_corpus(file, tag_map=tag_map), tokens, bare), []
        with TemporaryDirectory() as home:
            settings |= {"device": "cpu", "workspace": posmi.Workspace(home), "progress": False}
            for seed in range(seeds):
                run = posmi.train(corpus, method, seed=seed, **settings)
                scores, seconds = run.record.scores, run.record.seconds
                rows.append(
                    [scores["many_to_one"], scores["v_measure"], neighbour_purity(run), seconds]
                )
        spread = np.std([row[0] for row in rows], ddof=1) if seeds > 1 else np.nan
        means.append(np.append(np.mean(rows, axis=0), spread))
        each = ", ".join(f"{row[0]:.1f}" for row in rows)
        print(f"| {corpus.name} | {_cells(means[-1])} | {each} |", flush=True)
    print(f"| Mean | {_cells(np.mean(means, axis=0))} | |")


if __name__ == "__main__":
    typer.run(main)
