"""How `consensus` grows with the number of clusters, and how true its time left is."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import posmi_core as posmi
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run


def main(file: Path, clusters: str = "30,100,300,1000") -> None:
    """The time left is read a quarter, half and three quarters of the way through."""
    print("| Clusters | Seconds | Time left, as said and in truth (s) |")
    print("|---|---|---|")
    corpus = posmi.read_corpus(file)
    with TemporaryDirectory() as home:
        workspace = posmi.Workspace(home)
        posmi.train(posmi.demo_corpus(20), effort="quick", workspace=workspace, progress=False)
        for count in map(int, clusters.split(",")):
            plan = plan_run(corpus, "consensus", {"clusters": count}, device="cpu")
            started, said = time.perf_counter(), []
            run, job = start_run(workspace, plan)
            while not job.wait(0.1):
                said.append((time.perf_counter() - started, run.progress.seconds_left))
            whole, cells = time.perf_counter() - started, []
            for share in (0.25, 0.5, 0.75):
                at, left = min(said, key=lambda pair: abs(pair[0] - share * whole))
                cells.append(f"{'none' if left is None else round(left)} and {whole - at:.0f}")
            print(f"| {count:,} | {whole:.1f} | {'; '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
