"""Goldwater and Griffiths' comparison: the start of a corpus, with a dictionary from all of it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import typer

import posmi_core as posmi
from posmi_core.api import exploring
from posmi_core.corpus.files import Upload
from posmi_core.corpus.formats.writers import write_corpus

FIXED = {"priors": "fixed", "alpha": 0.003, "beta": 1}
RIVALS: list[tuple[str, dict[str, Any]]] = [
    ("hmm", {"order": "trigram", "decoding": "viterbi"}),
    ("bayesian-hmm", {"order": "trigram", "sampling": "token", **FIXED}),
    ("contrastive-crf", {}),
    ("contrastive-crf", {"neighbourhood": "del1ortrans1"}),
    ("contrastive-crf", {"spelling": True}),
]


def main(file: Path, tokens: int = 24_000, seeds: int = 3) -> None:
    """Only the sampler is random here, so only it is averaged over seeds."""
    whole = posmi.read_corpus(file)
    sentences = list(write_corpus(whole, "tsv"))
    start = "".join(sentences[: np.searchsorted(whole.text.offsets, tokens)])
    corpus = posmi.read_corpus(Upload("start.tsv", start.encode()), format="columns")
    dictionary = Upload("dictionary.tsv", "".join(sentences).encode())
    print("| Method | Plain accuracy | Sparsity | Seconds |\n|---|---|---|---|")
    with TemporaryDirectory() as home:
        for method, settings in RIVALS:
            given: dict[str, Any] = settings | {
                "dictionary": dictionary,
                "workspace": posmi.Workspace(home),
            }
            runs = [
                posmi.train(corpus, method, seed=seed, progress=False, **given)
                for seed in range(seeds if method == "bayesian-hmm" else 1)
            ]
            rows = [
                [
                    run.record.scores["accuracy"],
                    run.session.structure.summary()["sparsity"],
                    run.record.seconds,
                ]
                for run in runs
            ]
            name = " ".join([method, *(f"{key}={value}" for key, value in settings.items())])
            print(
                f"| `{name}` | {' | '.join(f'{x:.1f}' for x in np.mean(rows, axis=0))} |",
                flush=True,
            )
        for name, accuracy in exploring.references(runs[0]).items():
            print(f"| {name} | {accuracy:.1f} | | |")


if __name__ == "__main__":
    typer.run(main)
