"""Put likely slips into treebanks, and count them among the first tokens that are listed.

The rival is a five-fold CRF that ranks by margin. It needs `pip install python-crfsuite`.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from benchmarks.crf import crf_features, shuffled, split
from posmi_core.corpus.text import Floats, Gold, Ints

TOKENS, SLIPS, LISTED, FOLDS = 10_000, 200, 100, 5
CONFUSED = {  # a tag, and those that an annotator is likely to give in its place
    "NOUN": ["PROPN", "ADJ", "VERB"],
    "PROPN": ["NOUN"],
    "VERB": ["AUX", "ADJ", "NOUN"],
    "AUX": ["VERB"],
    "ADJ": ["NOUN", "ADV", "VERB"],
    "ADV": ["ADJ", "ADP", "PART"],
    "DET": ["PRON", "ADJ"],
    "PRON": ["DET"],
    "ADP": ["SCONJ", "ADV"],
    "SCONJ": ["ADP", "CCONJ"],
    "CCONJ": ["SCONJ"],
    "PART": ["ADV", "ADP"],
    "NUM": ["DET", "ADJ"],
}


def with_slips(file: Path, seed: int, any_tag: bool) -> tuple[posmi.Corpus, Ints]:
    """A sample of a treebank in which some tags were changed, and the positions of those."""
    sentences, _ = split(shuffled(posmi.read_corpus(file)), TOKENS)
    corpus = posmi.corpus_from_sentences([w for w, _ in sentences], [t for _, t in sentences])
    assert corpus.gold
    names, tags, random = corpus.gold.names, corpus.gold.tags.copy(), np.random.default_rng(seed)
    wrong_tags = [
        [at for at, other in enumerate(names) if other != name]
        if any_tag
        else [names.index(other) for other in CONFUSED.get(name, []) if other in names]
        for name in names
    ]
    eligible = np.flatnonzero([bool(wrong_tags[tag]) for tag in tags])
    slips = random.choice(eligible, SLIPS, replace=False)
    tags[slips] = [random.choice(wrong_tags[tag]) for tag in tags[slips]]
    return replace(corpus, gold=Gold(names, tags)), slips


def crf_margins(corpus: posmi.Corpus) -> Floats:
    """(N,) how much likelier than the given tag a CRF that never saw the sentence finds another."""
    import pycrfsuite

    sentences = [(crf_features(words), tags) for words, tags in corpus.sentences()]
    margins = np.zeros(len(corpus.text))
    for fold in range(FOLDS):
        trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
        trainer.set_params({"c1": 0.02, "c2": 0.05, "max_iterations": 60})
        for number, sentence in enumerate(sentences):
            if number % FOLDS != fold:
                trainer.append(*sentence)
        with TemporaryDirectory() as folder:
            trainer.train(file := str(Path(folder, "crf")))
            with tagger.open(file):
                for number in range(fold, len(sentences), FOLDS):
                    features, tags = sentences[number]
                    tagger.set(features)
                    for at, tag in enumerate(tags):
                        chances = {name: tagger.marginal(name, at) for name in tagger.labels()}
                        given = chances.pop(tag, 0)
                        margins[corpus.text.offsets[number] + at] = max(chances.values()) - given
    return margins


def main(files: list[Path], seed: int = 0, any_tag: bool = False, crf: bool = True) -> None:
    """--any-tag: a slip may be any other tag, and not only a likely one."""
    rows = {}
    for file in files:
        corpus, slips = with_slips(file, seed, any_tag)
        table = posmi.inconsistencies(corpus, count=LISTED)
        listed = {"posmi": corpus.text.offsets[table["sentence"] - 1] + table["token"] - 1}
        if crf:
            listed["CRF"] = np.argsort(-crf_margins(corpus), kind="stable")[:LISTED]
        rows[file.name] = {name: np.isin(first, slips).sum() for name, first in listed.items()}
    found = pd.DataFrame(rows, dtype=float).T
    found.loc["mean"] = found.mean()
    print(f"Slips among the first {LISTED} listed:\n{found.round(1).to_string()}")


if __name__ == "__main__":
    typer.run(main)
