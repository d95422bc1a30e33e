"""The rivals' kernels beside hmmlearn and Liang's Brown clustering, and each default run's cost."""

import json
import subprocess
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from benchmarks.process import measure
from posmi_core.analysis.metrics import score
from posmi_core.corpus.text import Ints
from posmi_core.methods.base import Resources

app = typer.Typer(add_completion=False)
REPEATS, ITERATIONS, SWEEPS = 3, 10, 200


def _seconds(work: Callable[[], object]) -> float:
    """The median, after a first run that compiles."""
    times = []
    for _ in range(REPEATS + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times[1:])


def _train(method: str, text: posmi.Text, **values: Any) -> Any:
    chosen = posmi.METHODS[method]
    steps = chosen.load().train(text, chosen.settings.parse(values), Resources(), None)
    return next(step for step in islice(steps, 1, None) if step.step == step.steps)


def _hmmlearn(text: posmi.Text, states: int) -> None:
    from hmmlearn.hmm import CategoricalHMM

    model = CategoricalHMM(states, n_iter=ITERATIONS, tol=-np.inf, implementation="scaling")
    model.fit(text.tokens[:, None], np.diff(text.offsets))


@app.command()
def kernels(file: Path) -> None:
    """A Baum-Welch iteration beside hmmlearn's, and Gibbs sweeps, on one core."""
    text = posmi.read_corpus(file).text
    print("| Baum-Welch | posmi (ms) | hmmlearn (ms) | Times as fast |\n|---|---|---|---|")
    for states in (12, 45):
        ours = _seconds(partial(_train, "hmm", text, clusters=states, iterations=ITERATIONS))
        theirs = _seconds(partial(_hmmlearn, text, states))
        cells = (f"{1000 * seconds / ITERATIONS:.0f}" for seconds in (ours, theirs))
        print(f"| {states} states | {' | '.join(cells)} | {theirs / ours:.1f} |")
    print("\n| Gibbs, 12 tags | Million tokens a second |\n|---|---|")
    for order in ("bigram", "trigram"):
        work = partial(_train, "bayesian-hmm", text, clusters=12, order=order, iterations=SWEEPS)
        print(f"| {order} | {SWEEPS * len(text) / _seconds(work) / 1e6:.1f} |")


def _liang(program: Path, text: posmi.Text, clusters: int) -> Ints:
    """It gets word ids, since it splits words at spaces."""
    with TemporaryDirectory() as folder:
        Path(folder, "in").write_text(" ".join(map(str, text.tokens.tolist())))
        command = [program.resolve(), "--text", "in", "--c", str(clusters), "--output_dir", "out"]
        subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)
        rows = [line.split("\t") for line in Path(folder, "out", "paths").read_text().splitlines()]
    paths = [bits for bits, _, _ in sorted(rows, key=lambda row: int(row[1]))]
    return np.unique(paths, return_inverse=True)[1][text.tokens]


@app.command()
def brown(
    files: list[Path],
    peer: Annotated[Path, typer.Option(help="The wcluster program of percyliang/brown-cluster.")],
    clusters: Annotated[list[int], typer.Option()] = [12, 45, 200],  # noqa: B006
) -> None:
    """Merging and the tree, on one core. Its times include reading its input."""
    print("| Corpus | Clusters | posmi (s) | wcluster (s) | Many-to-one |\n|---|---|---|---|---|")
    _train("brown", posmi.demo_corpus().text, clusters=5).tagger()
    for corpus in map(posmi.read_corpus, files):
        for size in clusters:
            started = time.perf_counter()
            ours = _train("brown", corpus.text, clusters=size).tagger().labels(corpus.text)
            between = time.perf_counter()
            theirs = _liang(peer, corpus.text, size)
            times = f"{between - started:.2f} | {time.perf_counter() - between:.2f}"
            scores = (
                f"{score(x, gold).many_to_one:.1f}" for x in (ours, theirs) if (gold := corpus.gold)
            )
            print(f"| {corpus.name} | {size} | {times} | {', '.join(scores)} |", flush=True)


@app.command()
def defaults(file: Path) -> None:
    """`posmi train` with each rival's defaults, start-up and live scoring included."""
    print("| Method | Whole process (s) | Peak memory (MB) |\n|---|---|---|")
    for name in (name for name, method in posmi.METHODS.items() if method.rival):
        with TemporaryDirectory() as home:
            posmi.train(
                posmi.demo_corpus(50), name, workspace=posmi.Workspace(home), progress=False
            )
            flags = f"--method={name}", "--json", "--quiet"
            process = measure("-m", "posmi_core", "train", file, *flags, POSMI_HOME=home)
        assert json.loads(process.output)["state"] == "finished"
        print(f"| `{name}` | {process.seconds:.0f} | {process.megabytes:,.0f} |", flush=True)


@app.command()
def structure(file: Path, seeds: int = 3) -> None:
    """The Compare page's measures for EM and the Bayesian HMM, both with trigrams."""
    corpus = posmi.read_corpus(file)
    for method in ("hmm", "bayesian-hmm"):
        with TemporaryDirectory() as home:
            given: dict[str, Any] = {"workspace": posmi.Workspace(home), "progress": False}
            runs = [
                posmi.train(corpus, method, seed=seed, order="trigram", **given)
                for seed in range(seeds)
            ]
            rows = pd.DataFrame(run.session.structure.summary() | run.scores for run in runs)
        print(method, rows.mean().round(2).to_dict(), flush=True)


if __name__ == "__main__":
    app()
