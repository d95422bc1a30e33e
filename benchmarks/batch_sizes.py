"""The Gradient bias page's grid of runs, as a table."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import posmi_core as posmi
from posmi_core.analysis.bias.settings import parse_sizes
from posmi_core.experiments.batch_sizes import Study, plan_study, summarise


def main(
    file: Path,
    sizes: str = "20,80,1000",
    methods: str = "variational,generalized-brown,joint-brown",
    remedies: str = "none",
    seeds: int = 2,
    tokens: int = 100_000,
) -> None:
    """Lists have commas between their items."""
    corpus = posmi.read_corpus(file)
    study = Study.parse(
        {"methods": methods.split(","), "remedies": remedies.split(","), "seeds": seeds}
        | {"batch_sizes": parse_sizes(sizes, len(corpus.text)), "tokens": tokens}
    )
    with TemporaryDirectory() as home:
        grid = plan_study(posmi.Workspace(home), corpus, study)
        grid.start()
        grid.wait()
        print(summarise(grid.table()).round(2).to_string(index=False))


if __name__ == "__main__":
    typer.run(main)
