"""The usual supervised tagger, to compare teaching with. It needs `pip install python-crfsuite`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import posmi_core as posmi
from posmi_core.spelling.features import affixes, shape

Sentence = tuple[Sequence[str], Sequence[str]]  # words and tags


def shuffled(corpus: posmi.Corpus) -> list[Sentence]:
    sentences = list(corpus.sentences())
    return [sentences[at] for at in np.random.default_rng(0).permutation(len(sentences))]


def split(sentences: list[Sentence], tokens: int) -> tuple[list[Sentence], list[Sentence]]:
    """The fewest first sentences that have so many tokens, and the others."""
    count = int(np.cumsum([len(words) for words, _ in sentences]).searchsorted(tokens)) + 1
    return sentences[:count], sentences[count:]


def crf_features(words: Sequence[str]) -> list[list[str]]:
    padded = ["", "", *map(str.lower, words), "", ""]
    return [
        [
            "bias",
            shape(word),
            *affixes(word, 4, 3),
            *(f"{step} {padded[at + 2 + step]}" for step in range(-2, 3)),
            *(f"{step} ends {padded[at + 2 + step][-3:]}" for step in (-1, 1)),
        ]
        for at, word in enumerate(words)
    ]


def crf_accuracy(training: list[Sentence], test: list[Sentence]) -> float:
    import pycrfsuite

    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    trainer.set_params({"c1": 0.02, "c2": 0.05, "max_iterations": 60})
    for words, tags in training:
        trainer.append(crf_features(words), tags)
    with TemporaryDirectory() as folder:
        trainer.train(file := str(Path(folder, "crf")))
        with tagger.open(file):
            guesses = [tag for words, _ in test for tag in tagger.tag(crf_features(words))]
    return 100 * float(np.mean(np.array(guesses) == [tag for _, tags in test for tag in tags]))
