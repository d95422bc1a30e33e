"""A simulated user names the clusters and answers review questions, all from the gold tags."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import typer

import posmi_core as posmi
from benchmarks.browser import chromium, new_tab
from posmi_core import queries
from posmi_core.figures.style import colour_of, figure, titled
from posmi_core.methods import DEFAULT_METHOD
from posmi_core.store.derived import words_of

QUESTIONS = (0, 10, 25, 50, 100, 150, 200)


def session(run: posmi.Run, order: str) -> list[dict[str, object]]:
    """One question at a time. The refits are only measured: the user goes on with the first run."""
    table, words = queries.confusion(run), words_of(run)
    answers = dict(zip(words["word"], words["gold_tag"], strict=True))
    posmi.edit(run, name={cluster: table.names[tag] for cluster, tag in enumerate(table.mapping)})
    rows = []
    for asked in range(QUESTIONS[-1] + 1):
        if asked in QUESTIONS:
            started = time.perf_counter()
            refitted = posmi.refit(run)
            row = {"order": order, "questions": asked, "seconds": time.perf_counter() - started}
            rows.append(
                row | {"pins": run.scores["accuracy"], "refit": refitted.scores["accuracy"]}
            )
            refitted.delete()
        word = (
            posmi.review_queue(run, 1)["word"] if order == "queue" else words["word"][asked:]
        ).iloc[0]
        missing = [] if answers[word] in run.cluster_names else [answers[word]]
        posmi.edit(run, add=missing, pin={word: answers[word]})
    while run.edits.entries:
        posmi.undo(run)
    return rows


def plot(results: pd.DataFrame) -> go.Figure:
    traces = [
        {
            "type": "scatter",
            "x": list(QUESTIONS),
            "y": results[results["order"] == order].groupby("questions")[measure].mean().tolist(),
            "name": f"{title}, {how}",
            "line": {"color": colour_of(place), "dash": dash},
        }
        for place, (order, title) in enumerate(
            [("queue", "Review queue"), ("frequency", "By frequency")]
        )
        for measure, how, dash in [("refit", "refitted", "solid"), ("pins", "pins alone", "dot")]
    ]
    axes = {"xaxis": titled("Questions answered"), "yaxis": titled("Plain accuracy, %")}
    return figure(traces, 380, legend={"x": 0.6, "y": 0.1}, **axes)


def main(
    files: list[Path], method: str = DEFAULT_METHOD, seeds: int = 3, picture: Path | None = None
) -> None:
    """Print means over the seeds, as a Markdown table. A picture needs Chromium."""
    rows = []
    for corpus in map(posmi.read_corpus, files):
        for seed in range(seeds):
            with TemporaryDirectory() as home:
                run = posmi.train(
                    corpus, method, seed=seed, workspace=posmi.Workspace(home), progress=False
                )
                for order in ("queue", "frequency"):
                    rows += [row | {"corpus": corpus.name} for row in session(run, order)]
    results = pd.DataFrame(rows)
    print("| Corpus | Named | Queue | and refit | By frequency | and refit | Longest refit (s) |")
    print("|---|---|---|---|---|---|---|")
    for name, own in [*results.groupby("corpus", sort=False), ("Mean", results)]:
        last = (
            own[own["questions"] == QUESTIONS[-1]]
            .groupby("order", sort=False)[["pins", "refit"]]
            .mean()
        )
        numbers = [own[own["questions"] == 0]["pins"].mean(), *np.ravel(last), own["seconds"].max()]
        print(f"| {name} | {' | '.join(f'{number:.1f}' for number in numbers)} |")
    if picture:
        with chromium() as browser:
            page = new_tab(browser, 720, 400)
            page.set_content(plot(results).to_html(config={"displayModeBar": False}))
            page.screenshot(path=picture)


if __name__ == "__main__":
    typer.run(main)
