"""Test every method on a GPU, then time the consensus and the network there and on the CPU.

Times are of `posmi.fit`, from a corpus in memory to a model, in a process that has trained before.
The first run is the one that also imports torch and starts the device, in a process of its own.
"""

import subprocess
import sys
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from typing import Annotated, Any

import typer

import posmi_core as posmi
from benchmarks.process import measure
from posmi_core.analysis.metrics import score
from posmi_core.numerics.devices import resolve_device
from posmi_core.numerics.threads import cores

FIRST_RUN = """
import sys, time, posmi_core as posmi
file, tag_map, device = sys.argv[1:]
corpus, started = posmi.read_corpus(file, tag_map=tag_map or None), time.perf_counter()
posmi.fit(corpus, device=device)
print(time.perf_counter() - started)
"""


def trial(corpus: posmi.Corpus, method: str, **settings: Any) -> tuple[float, float]:
    """The seconds that a run takes, and its many-to-one accuracy."""
    assert corpus.gold
    started = perf_counter()
    model = posmi.fit(corpus, method, **settings)
    seconds = perf_counter() - started
    return seconds, score(model.tagger().labels(corpus.text), corpus.gold).many_to_one


def main(
    file: Path,
    tag_map: Path | None = None,
    device: Annotated[str, typer.Option(help="With cpu, it rehearses without a GPU.")] = "cuda",
    seeds: int = 3,
    steps: Annotated[int, typer.Option(help="Of the network, in batches of 80.")] = 1_000,
    tests: bool = True,
) -> None:
    """Print a Markdown table of median times and mean accuracies over the seeds."""
    import torch

    corpus, device = posmi.read_corpus(file, tag_map=tag_map), resolve_device(device)
    if corpus.gold is None:
        sys.exit("This needs gold tags.")
    if tests and subprocess.call(
        [sys.executable, "-m", "pytest", "-q", "tests/methods/test_gpu.py"]
    ):
        sys.exit("The tests failed.")
    places: dict[str, dict[str, Any]] = {
        device: {"device": device},
        "2 cores": {"device": "cpu", "threads": 2},
    }
    places[f"{cores()} cores"] = {"device": "cpu"}
    jobs: list[tuple[str, dict[str, int], int]] = [
        ("consensus", {}, seeds),
        ("consensus", {"clusters": 45}, 1),
        ("variational", {"iterations": steps}, 1),
        ("variational", {"iterations": max(1, steps // 25), "batch_size": 10_000}, 1),
    ]
    card = torch.cuda.get_device_name() if device == "cuda" else device
    print(f"{card}, torch {torch.__version__}, {corpus.name}: seconds (many-to-one)\n")
    print(f"| | {' | '.join(places)} |\n{'|---' * (len(places) + 1)}|")
    for method, settings, repeats in jobs:
        cells = []
        for place in places.values():
            trial(posmi.demo_corpus(), method, **place, **settings | {"iterations": 2})
            trials = [trial(corpus, method, seed=s, **place, **settings) for s in range(repeats)]
            seconds, accuracies = zip(*trials, strict=True)
            cells.append(f"{median(seconds):.2f} ({mean(accuracies):.1f})")
        name = " ".join([method, *(f"{key}={value}" for key, value in settings.items())])
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    for name in (device, "cpu"):
        first = float(measure("-c", FIRST_RUN, file, tag_map or "", name).output)
        print(f"\nA process's first consensus takes {first:.1f} s on {name}.")


if __name__ == "__main__":
    typer.run(main)
