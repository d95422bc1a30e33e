"""A run against its spaCy pipeline, on the last fifth of a corpus, which neither has seen."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import spacy
import typer
from spacy.tokens import Doc

import posmi_core as posmi


def _compare(name: str, run: posmi.Run, new: posmi.Corpus, folder: Path) -> None:
    """A cluster's number stands for its commonest tag in training."""
    start = time.perf_counter()
    posmi.export(run, "spacy", folder)
    seconds, nlp = time.perf_counter() - start, spacy.load(folder)
    docs = nlp.pipe(Doc(nlp.vocab, words) for words, _ in new.sentences())
    ours, in_training = posmi.tokens(run, new), posmi.tokens(run)
    usual = in_training.groupby("label")["gold"].agg(lambda gold: gold.mode()[0])
    tags = usual[usual.index.str.isdecimal()].to_dict()
    theirs = pd.Series([token.tag_ for doc in docs for token in doc])
    scores = [100 * np.mean(x.replace(tags) == ours["gold"]) for x in (ours["label"], theirs)]
    print(
        name, "run {:.1f}, spaCy {:.1f}".format(*scores), f"{seconds:.0f} s", sep=" | ", flush=True
    )


def main(files: list[Path], method: str = "consensus", answers: int = 1_000) -> None:
    """As trained, and then with answers about random tokens, unless they are to be 0."""
    for file in files:
        sentences = list(posmi.read_corpus(file).sentences())
        parts = sentences[: (cut := len(sentences) * 4 // 5)], sentences[cut:]
        old, new = (posmi.corpus_from_sentences(*zip(*part, strict=True)) for part in parts)  # type: ignore[arg-type]
        with TemporaryDirectory() as folder:
            run = posmi.train(old, method, workspace=posmi.Workspace(folder), progress=False)
            _compare(f"{file.name} | {method}", run, new, Path(folder, "pipeline"))
            if answers:
                told = posmi.tokens(run).sample(min(answers, len(old.text)), random_state=0)
                posmi.answer(run, told[["sentence", "token"]].assign(tag=told["gold"]))
                _compare(f"{file.name} | {answers:,} answers", run, new, Path(folder, "pipeline"))


if __name__ == "__main__":
    typer.run(main)
