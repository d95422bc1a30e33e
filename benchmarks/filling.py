"""How well a half-classed dictionary is filled from texts, and how well wrong classes are found."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from posmi_core.corpus.dictionaries import read_entries
from posmi_core.corpus.dictionaries.entries import Entry

SPOILED = 0.05  # the share of the headwords that are given a wrong class
CONDITIONS = {  # the share of the entries that lose their class, and whether they keep their gloss
    "a third blank": (1 / 3, True),
    "and no glosses": (1 / 3, False),
    "95% blank": (0.95, True),
}


def _filled(
    model: posmi.Model, entries: list[Entry], share: float, glossed: bool, seed: int
) -> dict[str, float]:
    """A guess is right if it is exactly one of the entry's classes. No guess counts as wrong."""
    blank = np.random.default_rng(seed).random(len(entries)) < share
    table = pd.DataFrame({"Headword": [entry.headword for entry in entries]})
    table["POS"] = pd.Series("; ".join(entry.classes) for entry in entries).mask(blank, "")
    table["Gloss"] = ["; ".join(entry.glosses) * glossed for entry in entries]
    filled, words = posmi.fill(model, table), table["Headword"]
    pairs = zip(filled["posmi_tag"], entries, strict=True)
    right = np.array([tag in entry.classes for tag, entry in pairs])
    in_texts = blank & words.isin(posmi.tokens(model)["word"].str.lower())
    absent = blank & ~in_texts & np.array([entry.kind == "word" for entry in entries])
    sure = in_texts & (filled["posmi_probability"] >= 0.9)
    guessed, classes = filled["posmi_tag"].dropna(), {c for e in entries for c in e.classes}
    return {
        "blanked in texts": in_texts.sum(),
        "right": 100 * right[in_texts].mean(),
        "right if a homograph": 100 * right[in_texts & words.duplicated(keep=False)].mean(),
        "right if in no text": 100 * right[absent].mean(),
        "sure": 100 * sure.sum() / in_texts.sum(),
        "right if sure": 100 * right[sure].mean(),
        "left blank": 100 * filled["posmi_tag"][in_texts].isna().mean(),
        "not its own classes": (~guessed.isin(classes)).sum(),
    }


def _doubted(model: posmi.Model, entries: list[Entry], seed: int) -> dict[str, float]:
    """Classes are cut at their first full stop. A wrong one is drawn as often as it is listed."""
    true, random = defaultdict[str, set[str]](set), np.random.default_rng(seed)
    for entry in entries:
        true[entry.headword] |= {name.split(".")[0] for name in entry.classes}
    every = [name for classes in true.values() for name in sorted(classes)]
    wrong = {
        word: {str(random.choice([name for name in every if name not in classes]))}
        for word, classes in true.items()
        if classes and random.random() < SPOILED
    }
    cells = ["; ".join(sorted(classes)) for classes in (true | wrong).values()]
    table = pd.DataFrame({"Headword": list(true), "POS": cells})
    listed = set(posmi.contradicted(model, table, len(true))["word"])
    counts = Counter(posmi.tokens(model)["word"])
    common = {word for word in wrong if counts[word] >= 3}
    return {
        "contradicted": len(listed),
        "of them spoiled": 100 * len(listed & wrong.keys()) / len(listed),
        "spoiled found": 100 * len(listed & common) / len(common),
    }


def main(
    texts: Path, dictionary: Path, seeds: int = 3, first_seed: int = 0, method: str = "consensus"
) -> None:
    """Each seed trains a model, and draws the blanks."""
    corpus, entries = posmi.read_corpus(texts), list(read_entries(dictionary).entries)
    results = defaultdict[str, list[dict[str, float]]](list)
    for seed in range(first_seed, first_seed + seeds):
        model = posmi.fit(corpus, method, seed=seed, progress=False)
        for title, (share, glossed) in CONDITIONS.items():
            results[title].append(_filled(model, entries, share, glossed, seed))
        results["5% spoiled"].append(_doubted(model, entries, seed))
    for title, rows in results.items():
        summary = pd.DataFrame(rows).agg(["mean", "min", "max"]).T.round(1)
        print(summary.rename_axis(columns=title).to_string(), end="\n\n")


if __name__ == "__main__":
    typer.run(main)
