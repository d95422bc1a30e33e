"""How often a spot check's 95% intervals hold the truth, on the corpus and on new text.

A `universal` model is fitted to the start of each treebank, and gold tags answer its questions.
The rest of the treebank is the new text. Every token is judged once, and checks are drawn from
those judgements many times.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from benchmarks.crf import Sentence, split
from posmi_core.model.estimate import Estimate
from posmi_core.teaching.new_text import labels_as_new

ANSWERS, DRAWS = (0, 50, 300), 1_000
SKIP_WRONG, SKIP_RIGHT = 0.3, 0.02  # how often a user who skips does so, by the model's guess


def judge(model: posmi.Model, new: posmi.Corpus) -> tuple[np.ndarray, np.ndarray, float]:
    """Return whether each unanswered token is right, as it stands and as new; and the truth."""
    table, names = posmi.tokens(model), np.array(model.cluster_names)
    assert model.corpus is not None
    free = np.setdiff1d(np.arange(len(table)), list(model.corrections.answers))
    gold, on_new = table["gold"].to_numpy()[free], posmi.tokens(model, new)
    as_new = names[labels_as_new(model, model.corpus.text, free)]
    truth = 100 * float(np.mean(on_new["label"] == on_new["gold"]))
    return table["label"].to_numpy()[free] == gold, as_new == gold, truth


def coverage(
    right: np.ndarray, as_new: np.ndarray, new_truth: float, checks: int, answers: int
) -> dict[str, float]:
    """Return the percentages of draws whose intervals hold the truths."""
    random, truth, rows = np.random.default_rng(0), 100 * right.mean(), []
    for _ in range(DRAWS):
        drawn = random.choice(len(right), checks, replace=False)
        whole = Estimate.of(right[drawn].sum(), checks, 0, as_new[drawn].sum(), answers)
        kept = drawn[random.random(checks) > np.where(right[drawn], SKIP_RIGHT, SKIP_WRONG)]
        widened = Estimate.of(right[kept].sum(), len(kept), checks - len(kept))
        plain = Estimate.of(right[kept].sum(), len(kept))
        assert whole.new_text_low is not None and whole.new_text_high is not None
        rows.append(
            {
                "corpus": whole.low <= truth <= whole.high,
                "new text": whole.new_text_low <= new_truth <= whole.new_text_high,
                "new text, by the corpus's": whole.low <= new_truth <= whole.high,
                "with skips": widened.low <= truth <= widened.high,
                "with skips, not widened": plain.low <= truth <= plain.high,
            }
        )
    return {str(name): 100 * share for name, share in pd.DataFrame(rows).mean().items()}


def measure(file: Path, group: str, tokens: int, checks: list[int]) -> Iterator[dict[str, Any]]:
    sentences = list[Sentence](posmi.read_corpus(file).sentences())
    half = sum(len(words) for words, _ in sentences) // 2
    corpus, new = (
        posmi.corpus_from_sentences([words for words, _ in part], [tags for _, tags in part])
        for part in split(sentences, min(tokens, half))
    )
    model = posmi.fit(corpus, "universal", leave_out=group)
    gold = posmi.tokens(model)[["sentence", "token", "gold"]].rename(columns={"gold": "tag"})
    for answers in ANSWERS:
        if more := answers - model.corrections.answer_count:
            posmi.answer(model, posmi.ask(model, more).merge(gold))
        right, as_new, new_truth = judge(model, new)
        facts = {"language": file.name.partition(".")[0], "answers": answers}
        means = {"true": 100 * right.mean(), "true new": new_truth, "as new": 100 * as_new.mean()}
        for count in checks:
            held = coverage(right, as_new, new_truth, count, answers)
            yield facts | {"checks": count} | means | held


def main(files: list[str], tokens: int = 12_000, checks: list[int] = [100, 300]) -> None:  # noqa: B006
    """FILES: treebanks, each as FILE, or as FILE=GROUP to leave that group's weights out."""
    named = (file.partition("=") for file in files)
    table = pd.DataFrame(
        [row for file, _, group in named for row in measure(Path(file), group, tokens, checks)]
    )
    print(table.round(1).to_string(index=False), end="\n\n")
    print(table.drop(columns=["language", "answers"]).groupby("checks").mean().round(1).to_string())


if __name__ == "__main__":
    typer.run(main)
