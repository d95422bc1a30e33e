"""Where each page leads: the links at its foot, the most natural first."""

from typing import NamedTuple

import streamlit as st

from pages.widgets.navigation import link_to
from posmi_core.store.run import Run


class Step(NamedTuple):
    page: str
    label: str
    part: str | None = None


TRAIN = Step("train", "Train a run on this corpus")
CONFUSION = Step("confusion", "See how the clusters line up with the gold tags")
MAP = Step("map", "See the words on a map")
WORD = Step("word", "Look up one word")
COMPARE = Step("compare", "See why two runs differ")
LEXICON = Step("lexicon", "Name and correct the classes")
TEACH = Step("teach", "Teach the model, and measure how good it is")
TAGGER = Step("tagger", "Tag new text")
EXPORT = Step("lexicon", "Take the tagger away", "Take it away")
BIAS = Step("bias", "Measure how wrong a minibatch's gradient is")
EXPERIMENTS = Step("experiments", "Compare methods over several seeds")

AFTER = {
    "corpus": (TRAIN, EXPERIMENTS),
    "train": (CONFUSION, MAP, BIAS, LEXICON),
    "confusion": (MAP, COMPARE),
    "map": (WORD, LEXICON),
    "word": (LEXICON, COMPARE),
    "compare": (EXPERIMENTS, LEXICON),
    "lexicon": (TEACH, TAGGER),
    "teach": (TAGGER, EXPORT),
    "tagger": (EXPORT, TEACH),
    "bias": (EXPERIMENTS, CONFUSION),
    "experiments": (COMPARE, BIAS),
}


def steps_after(page: str, gold: bool, run: Run | None, runs: int) -> list[Step]:
    """Those that would not open on an empty page.

    gold, runs: whether the chosen corpus has gold tags, and how many runs.
    """
    possible = {
        TRAIN: True,
        EXPERIMENTS: gold,
        CONFUSION: gold and bool(run),
        COMPARE: runs > 1,
        BIAS: bool(run and run.method.has_gradients),
    }
    steps = [step for step in AFTER[page] if possible.get(step, bool(run))]
    if page == "train" and run and run.method.universal_tags:  # whose classes have names already
        steps.insert(0, TEACH)
    return steps[:3] or [TRAIN] * (page != "train")


def show_next_steps(steps: list[Step]) -> None:
    if steps:
        with st.container(key="next-steps", horizontal=True, vertical_alignment="center"):
            st.markdown("**Next**", width="content")
            for step in steps:
                link_to(*step)
