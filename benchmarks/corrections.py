"""A simulated user names the clusters and pins the words of the review queue, all by gold tags."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import typer

import posmi_core as posmi
from posmi_core.api import exploring
from posmi_core.methods import DEFAULT_METHOD

PINS, AT_ONCE = 200, 20


def session(run: posmi.Run) -> dict[str, float]:
    table, words = exploring.confusion(run), run.session.words
    answers = dict(zip(words["word"], words["gold_tag"], strict=True))
    posmi.edit(
        run, name={cluster: table.column_titles[tag] for cluster, tag in enumerate(table.mapping)}
    )
    row = {"Named": run.scores["accuracy"]}
    for _ in range(PINS // AT_ONCE):
        pins = {word: answers[word] for word in posmi.review_queue(run, AT_ONCE)["word"]}
        posmi.edit(run, add=sorted({*pins.values()} - {*run.cluster_names}), pin=pins)
    started, refitted = time.perf_counter(), posmi.refit(run)
    seconds = time.perf_counter() - started
    row |= {"Pinned": run.scores["accuracy"], "Refitted": refitted.scores["accuracy"]}
    return row | {"Refit (s)": seconds}


def main(files: list[Path], method: str = DEFAULT_METHOD, seeds: int = 1) -> None:
    """Print plain accuracies, as means over the seeds."""
    rows = []
    for corpus in map(posmi.read_corpus, files):
        for seed in range(seeds):
            with TemporaryDirectory() as home:
                workspace = posmi.Workspace(home)
                run = posmi.train(corpus, method, seed=seed, workspace=workspace, progress=False)
                rows.append({"Corpus": corpus.name} | session(run))
    table = pd.DataFrame(rows).groupby("Corpus", sort=False).mean()
    table.loc["Mean"] = table.mean()
    print(table.round(1).to_string())


if __name__ == "__main__":
    typer.run(main)
