"""Gold tags answer the questions about a `universal` model, and check it."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer

import posmi_core as posmi
from benchmarks.crf import crf_accuracy, shuffled, split
from posmi_core.corpus.text import Ints
from posmi_core.model.estimate import Estimate

BATCHES = [10] * 5 + [50] * 3 + [200] * 4
REPORTED = 0, 20, 50, 200, 1_000
USERS = CHOSEN, RANDOM, ALWAYS, WRONG = "chosen", "random", "always", "10% wrong"
FEWER = 200  # answers, for the user who errs
CHECKS, SPOT_CHECKS = 100, 90


def positions(corpus: posmi.Corpus, questions: pd.DataFrame) -> Ints:
    sentences, tokens = questions[["sentence", "token"]].to_numpy(int).T - 1
    found: Ints = corpus.text.offsets[sentences] + tokens
    return found


def teach(
    corpus: posmi.Corpus, model: posmi.Model, user: str, most: int
) -> Iterator[dict[str, Any]]:
    """The accuracy on the tokens that were not asked about, as the answers grow."""
    table, random = posmi.tokens(model), np.random.default_rng(0)
    gold, asked = table["gold"].to_numpy(), np.zeros(len(table), bool)
    steady = table.groupby(table["word"].str.lower())["gold"].transform("nunique").to_numpy() == 1
    for size in [*BATCHES, 0]:
        if (count := int(asked.sum())) in REPORTED:
            right = np.array(model.cluster_names)[model.labels_of(corpus)] == gold
            row = {"user": user, "answers": count, "accuracy": 100 * right[~asked].mean()}
            yield row | (
                spot_checks(corpus, model, right, ~asked) if user == CHOSEN and count >= 200 else {}
            )
        if count >= most or not size:
            break
        questions = posmi.ask(model, size, check=user == RANDOM)
        asked[at := positions(corpus, questions)] = True
        tags = gold[at]
        if user == WRONG:
            for slip in random.permutation(len(at))[: len(at) // 10]:
                tags[slip] = random.choice(sorted(set(gold) - {tags[slip]}))
        scopes = np.where(steady[at] & (user == ALWAYS), "always", "here")
        posmi.answer(model, questions.assign(tag=tags, scope=scopes))
    while model.edits.entries:
        posmi.undo(model)


def spot_checks(
    corpus: posmi.Corpus, model: posmi.Model, right: np.ndarray, free: np.ndarray
) -> dict[str, float]:
    """How often the interval holds the truth, over checks that share no token."""
    drawn = positions(corpus, posmi.ask(model, CHECKS * SPOT_CHECKS, check=True))
    counts = right[drawn[: len(drawn) // CHECKS * CHECKS]].reshape(-1, CHECKS).sum(1)
    found, truth = [Estimate.of(count, CHECKS) for count in counts], 100 * right[free].mean()
    return {
        "checks": len(found),
        "covered": sum(one.low <= truth <= one.high for one in found),
        "widest": max(one.high - one.low for one in found),
    }


def measure(file: Path, users: list[str], most: int, settings: dict[str, Any]) -> pd.DataFrame:
    corpus, rows = posmi.read_corpus(file), list[dict[str, Any]]()
    model = posmi.fit(corpus, "universal", **settings)
    for user in (user for user in users if user in USERS):
        rows += teach(corpus, model, user, min(most, FEWER) if user == WRONG else most)
    for count in (count for count in REPORTED[1:] if count <= most and "CRF" in users):
        accuracy = crf_accuracy(*split(shuffled(corpus), count))
        rows.append({"user": "CRF", "answers": count, "accuracy": accuracy})
    return pd.DataFrame(rows).assign(corpus=file.name.partition(".")[0])


def main(
    files: list[Path],
    user: list[str] = [*USERS, "CRF"],  # noqa: B006
    answers: int = REPORTED[-1],
    weights: str = "",
    workers: int = 2,
) -> None:
    """Print plain accuracies: the mean for each kind of user, and the first's for each corpus."""
    work = partial(measure, users=user, most=answers, settings={"weights": weights})
    with ProcessPoolExecutor(workers) as pool:
        results = pd.concat(pool.map(work, files))
    for rows, index in ((results, "user"), (results[results["user"] == user[0]], "corpus")):
        table = rows.pivot_table("accuracy", index, "answers", sort=False)
        print(table.round(1).to_string(), end="\n\n")
    if "checks" in results:
        checks, covered = results[["checks", "covered"]].sum()
        print(
            f"Of {checks:,.0f} spot checks of {CHECKS} tokens, {covered / checks:.1%} covered the "
            f"true accuracy. The widest interval had {results['widest'].max():.1f} points."
        )


if __name__ == "__main__":
    typer.run(main)
