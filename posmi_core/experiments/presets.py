"""The tables of Stratos (2019) and of Goldwater and Griffiths (2007), with their figures."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

from posmi_core.corpus.text import Corpus
from posmi_core.methods import BUILT_IN
from posmi_core.support.errors import PosmiError, quote

Figures = Mapping[str, Mapping[str, float]]  # by the corpus of the paper, then by a variant's label


class Variant(NamedTuple):
    method: str
    settings: Mapping[str, Any] = {}
    note: str = ""
    tokens: int | None = None  # train on so many from the corpus's start

    @property
    def label(self) -> str:
        return f"{self.method} {self.note}".strip()


class Preset(NamedTuple):
    title: str
    summary: str
    variants: list[Variant]
    source: str
    published: Mapping[str, Figures]  # by measure


def _figures(corpora: str, rows: Mapping[str, str]) -> Figures:
    """Each row lists its figures in the order of the corpora."""
    return {
        corpus: {label: float(row.split()[place]) for label, row in rows.items()}
        for place, corpus in enumerate(corpora.split())
    }


WSJ = "WSJ"
TABLE_1 = {
    WSJ: {
        "variational": 78.1,
        "generalized-brown": 48.8,
        "feature-hmm": 74.9,
        "anchor-hmm": 67.7,
        "brown": 65.6,
        "hmm": 62.6,
        "kmeans": 32.6,
    }
}
TABLE_3 = _figures(
    "de en es fr id it ja ko pt-br sv",
    {
        "variational": "75.4 73.1 73.1 70.4 73.6 67.4 77.9 65.6 70.7 67.1",
        "anchor-hmm": "63.4 71.4 74.3 71.9 67.3 60.2 69.4 61.8 65.8 61.0",
        "feature-hmm": "67.5 62.4 67.1 62.1 61.3 52.9 78.2 60.5 63.2 56.7",
        "brown": "60.0 62.9 67.4 66.4 59.3 66.1 60.3 47.5 67.4 61.9",
        "hmm": "45.5 59.8 60.6 60.1 49.6 51.5 59.5 51.7 59.5 42.4",
    },
)
CONLL = "ar eu da el hu it tr"
TABLE_4 = {
    "many_to_one": _figures(
        CONLL,
        {
            "variational": "74.3 70.4 71.7 66.1 61.2 67.4 64.2",
            "crf-autoencoder": "69.1 68.1 60.9 63.5 57.1 60.4 60.4",
            "feature-hmm": "66.8 66.2 60.0 60.2 56.8 64.1 62.0",
            "hmm": "49.7 44.9 42.4 39.2 45.2 39.3 52.7",
        },
    ),
    "v_measure": _figures(
        CONLL,
        {
            "variational": "56.9 43.6 56.0 56.3 47.9 53.3 38.5",
            "gaussian-crf-autoencoder": "50.5 51.7 51.3 50.0 55.9 46.3 43.1",
            "crf-autoencoder": "49.1 41.1 46.1 49.1 41.1 43.1 35.0",
            "feature-hmm": "33.8 33.4 41.1 40.9 39.0 46.6 31.6",
            "hmm": "15.3 8.2 11.1 9.6 10.1 9.9 11.6",
        },
    ),
}
ABLATIONS: list[tuple[dict[str, Any], float]] = [
    ({}, 80.1),
    ({"width": 3}, 75.9),
    ({"width": 1}, 75.9),
    ({"batching": "sentence"}, 72.4),
    ({"embeddings": "corpus"}, 67.6),
    ({"characters": False}, 65.6),
]
WITH_DICTIONARY: dict[str, tuple[str, dict[str, Any]]] = {
    "MLHMM": ("hmm", {"order": "trigram", "decoding": "viterbi"}),
    "BHMM1": ("bayesian-hmm", {"priors": "inferred"}),
    "BHMM2": ("bayesian-hmm", {"priors": "inferred-per-tag"}),
    "CRF/CE": ("contrastive-crf", {}),
}
PRIORS = 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0
USUAL_TOKENS = 24_000


def _noted(method: str, settings: Mapping[str, Any]) -> Variant:
    return Variant(method, settings, " ".join(f"{k}={v}".lower() for k, v in settings.items()))


def _with_dictionary(model: str, tokens: int, cutoff: int | None = None) -> Variant:
    method, settings = WITH_DICTIONARY[model]
    note = f"({model}) " + (f"{tokens // 1_000}k tokens" if cutoff is None else f"d={cutoff}")
    return Variant(method, settings | {"dictionary": "gold", "cutoff": cutoff or 1}, note, tokens)


def _with_priors(alpha: float, beta: float) -> Variant:
    settings = {"priors": "fixed", "alpha": alpha, "beta": beta, "dictionary": "gold"}
    return Variant("bayesian-hmm", settings, f"alpha={alpha:g} beta={beta:g}", USUAL_TOKENS)


def _of_wsj(measure: str, *pairs: tuple[Variant, float]) -> dict[str, Figures]:
    return {measure: {WSJ: {variant.label: figure for variant, figure in pairs}}}


STRATOS, GOLDWATER = "Stratos (2019)", "Goldwater and Griffiths (2007)"
PRESETS = {
    "table1": Preset(
        "Table 1: all methods",
        "Every method that learns from the corpus alone. The paper uses the 45-tag WSJ.",
        [Variant(name) for name in BUILT_IN if name not in ("pretrained", "universal")],
        STRATOS,
        {"many_to_one": {**TABLE_1, **TABLE_3}},
    ),
    "table2": Preset(
        "Table 2: ablations",
        "The network with one part changed at a time. Vectors from the corpus stand in for GloVe. "
        "The paper starts from its best run, and not its mean.",
        [_noted("variational", settings) for settings, _ in ABLATIONS],
        STRATOS,
        _of_wsj(
            "many_to_one",
            *((_noted("variational", change), figure) for change, figure in ABLATIONS),
        ),
    ),
    "table3": Preset(
        "Table 3: across languages",
        "The paper's five methods. It uses the 12-tag universal treebank v2.0.",
        [Variant(name) for name in TABLE_3["sv"]],
        STRATOS,
        {"many_to_one": TABLE_3},
    ),
    "table4": Preset(
        "Table 4: against CRF autoencoders",
        "The paper uses seven CoNLL treebanks, with 12 tags.",
        [Variant(name) for name in TABLE_4["v_measure"]["tr"]],
        STRATOS,
        TABLE_4,
    ),
    "priors": Preset(
        "Bayesian HMM: α × β",
        "On the first 24,000 tokens, with a dictionary from all of the gold tags.",
        [_with_priors(alpha, beta) for alpha, beta in product(PRIORS, PRIORS)],
        GOLDWATER,
        _of_wsj("accuracy", (_with_priors(0.003, 1), 86.8)),
    ),
    "sizes": Preset(
        "Bayesian HMM: corpus size",
        "On the first 12,000 to 96,000 tokens, with a dictionary from all of the gold tags.",
        [
            _with_dictionary(model, 12_000 * n)
            for model, n in product(WITH_DICTIONARY, (1, 2, 4, 8))
        ],
        GOLDWATER,
        _of_wsj(
            "accuracy",
            (_with_dictionary("MLHMM", USUAL_TOKENS), 74.5),
            (_with_dictionary("CRF/CE", USUAL_TOKENS), 88.6),
        ),
    ),
    "cutoffs": Preset(
        "Bayesian HMM: dictionary cut-off",
        "On the first 24,000 tokens. Words seen under d times may take any tag. "
        "The paper has 17 tags.",
        [
            _with_dictionary(m, USUAL_TOKENS, d)
            for m, d in product(WITH_DICTIONARY, (1, 2, 3, 5, 10))
        ],
        GOLDWATER,
        _of_wsj("accuracy", (_with_dictionary("BHMM2", USUAL_TOKENS, 1), 87.3)),
    ),
}

SAME_CORPORA = {"380b472fe0e7a1a4": "id", "cce56da90b40955e": "ja", "e00cffb0fb2bdab9": "sv"}
"""The digests of corpora that a paper used, and what it calls them."""


def find_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise PosmiError(f"There is no preset {quote(name)}. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name]


def counterpart(preset: str | None, corpus: Corpus) -> tuple[str | None, bool]:
    """The paper's corpus that is most like this one, and whether it is the very same.

    Failing that, it is the one whose language code is in the corpus's name, or else the WSJ.
    """
    listed = [
        name for figures in PRESETS[preset or "table1"].published.values() for name in figures
    ]
    if (same := SAME_CORPORA.get(corpus.digest)) in listed and preset != "table4":
        return same, True
    words = re.findall(r"pt-br|[a-z]+", corpus.name.lower())
    named = (name for name in listed if name.lower() in words)
    return next(named, WSJ if preset and WSJ in listed else None), False
