"""Time and memory of the default sweep of gradient bias, and what it finds."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import posmi_core as posmi
from benchmarks.process import measure
from posmi_core.analysis.bias.findings import slope


def main(file: Path, tag_map: Path | None = None, iterations: int | None = None) -> None:
    """Trains `variational`, then times `posmi bias` as a process of its own, start-up included."""
    with TemporaryDirectory() as home:
        corpus, workspace = posmi.read_corpus(file, tag_map=tag_map), posmi.Workspace(home)
        run = posmi.train(corpus, "variational", iterations=iterations, workspace=workspace)
        (started := Path(home, "started")).touch()
        process = measure("-m", "posmi_core", "bias", run.id, "--quiet", POSMI_HOME=home)
        first = min(map(os.path.getmtime, workspace.layout.derived(run.id).glob("bias/*")))
        print(
            f"First point {first - os.path.getmtime(started):.1f} s, all {process.seconds:.1f} s, "
            f"peak memory {process.megabytes:.0f} MB\n"
        )
        for name, rows in posmi.gradient_bias(run, progress=False).groupby("objective", sort=False):
            shown = ["batch_size", "bias", "noise", "gradient_norm", "distinguishable"]
            print(f"{name}: slope {slope(rows):.2f}, theorem gap {rows['theorem_gap'].max():.0e}")
            print(rows[[*shown, "alignment", "value_bias"]].to_string(index=False), end="\n\n")


if __name__ == "__main__":
    typer.run(main)
