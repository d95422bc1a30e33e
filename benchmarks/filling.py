"""How well a half-classed dictionary is filled from texts, and how well wrong classes are found."""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from posmi_core.corpus.dictionaries import read_entries

SPOILED = 0.05  # the share of the headwords that are given a wrong class


def _table(classes: dict[str, set[str]]) -> pd.DataFrame:
    cells = ["; ".join(sorted(own)) for own in classes.values()]
    return pd.DataFrame({"Headword": list(classes), "Part of Speech": cells})


def _filled(run: posmi.Run, true: dict[str, set[str]], seed: int) -> dict[str, float]:
    blank = set(np.random.default_rng(seed).permutation(list(true))[: len(true) // 2].tolist())
    table = posmi.fill(run, _table({w: set() if w in blank else own for w, own in true.items()}))
    table = table[[word in blank and bool(true[word]) for word in true]]
    words, tags = table["Headword"], table["posmi_tag"]
    right = np.array([tag in true[word] for word, tag in zip(words, tags, strict=True)])
    seen = words.isin(run.corpus.text.words).to_numpy()
    sure = seen & (table["posmi_probability"] >= 0.9).to_numpy()
    return {
        "blanked in texts": seen.sum(),
        "right": 100 * right[seen].mean(),
        "sure": 100 * sure.sum() / seen.sum(),
        "right if sure": 100 * right[sure].mean(),
        "right by spelling": 100 * right[~seen & tags.notna().to_numpy()].mean(),
    }


def _doubted(run: posmi.Run, true: dict[str, set[str]], seed: int) -> dict[str, float]:
    """A wrong class is drawn as often as the dictionary has it."""
    random, text = np.random.default_rng(seed), run.corpus.text
    every = [name for own in true.values() for name in sorted(own)]
    wrong = {
        word: {str(random.choice([name for name in every if name not in own]))}
        for word, own in true.items()
        if own and random.random() < SPOILED
    }
    listed = set(posmi.contradicted(run, _table(true | wrong), len(true))["word"])
    common = {w for w in wrong if w in text.index and text.counts[text.index[w]] >= 3}
    return {
        "contradicted": len(listed),
        "of them spoiled": 100 * len(listed & wrong.keys()) / len(listed),
        "spoiled found": 100 * len(listed & common) / len(common),
    }


def main(texts: Path, dictionary: Path, seeds: int = 5) -> None:
    """Classes are cut at their first full stop. Each seed trains a run, and draws the blanks."""
    true, corpus, rows = defaultdict[str, set[str]](set), posmi.read_corpus(texts), []
    for entry in read_entries(dictionary).entries:
        true[entry.headword] |= {name.split(".")[0] for name in entry.classes}
    with TemporaryDirectory() as folder:
        for seed in range(seeds):
            run = posmi.train(corpus, seed=seed, workspace=posmi.Workspace(folder), progress=False)
            rows.append(_filled(run, true, seed) | _doubted(run, true, seed))
    print(pd.DataFrame(rows).agg(["mean", "min", "max"]).T.round(1).to_string())


if __name__ == "__main__":
    typer.run(main)
