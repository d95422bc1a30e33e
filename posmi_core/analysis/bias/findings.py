"""What a table of measurements shows, in a sentence or two."""

import math

import numpy as np
import pandas as pd

from posmi_core.analysis.bias.settings import CONTROL, ROUNDING
from posmi_core.methods import METHODS, PAPERS_PAIR


def title_of(objective: str) -> str:
    if objective == CONTROL:
        return "Cross-entropy alone"
    return METHODS[objective].title if objective in METHODS else objective


def slope(rows: pd.DataFrame, column: str = "bias") -> float | None:
    """b in `column` ∝ size^b, by least squares in logs, over one objective's clear points."""
    rows = rows[rows["distinguishable"]] if column == "bias" else rows[rows[column] > ROUNDING]
    if len(rows) < 3:
        return None
    return float(np.polyfit(np.log(rows["batch_size"]), np.log(rows[column]), 1)[0])


def nearest_size(sizes: list[int], wanted: int) -> int:
    return min(sizes, key=lambda size: abs(math.log(size / wanted)))


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _percent(share: float) -> str:
    return f"{share:,.0%}" if share >= 0.095 else f"{100 * share:.2g}%"


def bias_finding(table: pd.DataFrame, wanted: int) -> str:
    """Sentences on the bias at the measured batch size that is nearest the wanted one."""
    size = nearest_size(table["batch_size"].tolist(), wanted)
    here = table[(table["batch_size"] == size) & (table["objective"] != CONTROL)]
    here = here.assign(share=here["bias"] / here["gradient_norm"]).set_index("objective")
    plain = here[here["moving_average"] == here["moving_average"].min()]
    clear, start = plain[plain["distinguishable"]], f"With minibatches of {size:,}, the bias"
    if clear.empty:
        return f"{start} of every objective is too small to tell from zero."
    parts = [
        f"{_percent(share)} for {title_of(str(name))}" for name, share in clear["share"].items()
    ]
    said = f"{start}, as a share of the full gradient, is {listed(parts)}"
    if unclear := [title_of(name) for name in plain.index.difference(clear.index)]:
        said += f"; for {listed(unclear)} it is too small to tell from zero"
    sentences = [f"{said}."]
    ours, theirs = (clear["bias"].get(name) for name in PAPERS_PAIR)
    if ours and theirs:
        sentences.append(
            "In absolute size the first two are equal, so this bias cannot be what sets them apart."
            if math.isclose(ours, theirs, rel_tol=1e-4)
            else f"In absolute size the second is {theirs / ours:.2g} times the first."
        )
    if len(averaged := here[here["moving_average"] > plain["moving_average"].min()]):
        sentences += _average_finding(clear, averaged)
    return " ".join(sentences)


def _average_finding(plain: pd.DataFrame, averaged: pd.DataFrame) -> list[str]:
    """What the moving average does to the objectives that were measured with it and without."""
    averaged = averaged[averaged.index.isin(plain.index)]
    left = averaged[averaged["distinguishable"]]["bias"]
    parts = [
        f"{_percent(bias / plain['bias'][str(name)])} of the bias for {title_of(str(name))}"
        for name, bias in left.items()
    ]
    said = [listed(parts)] if parts else []
    if unclear := [title_of(name) for name in averaged.index.difference(left.index, sort=False)]:
        said.append(f"too little to tell from zero for {listed(unclear)}")
    return [f"The moving average leaves {', and '.join(said)}."] if said else []


def mechanism_finding(clusters: pd.DataFrame) -> str:
    """Sentences on how few tokens a minibatch has for each estimate, from one size's rows."""
    size, count = int(clusters["batch_size"].iloc[0]), len(clusters)
    return (
        f"A minibatch of {size:,} has {size / count:,.1f} tokens for each of the {count} cluster "
        f"shares, and {size / count**2:,.2f} for each cell of the table that Joint Brown needs. "
        f"On average it all but misses {clusters['absent'].sum():.1f} of the clusters."
    )
