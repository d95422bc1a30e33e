"""An experiment's cells as a paper's table."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from posmi_core.experiments.presets import PRESETS
from posmi_core.support.errors import PosmiError, quote

MEASURES = {
    "many_to_one": "Many-to-one accuracy",
    "v_measure": "V-measure",
    "one_to_one": "One-to-one accuracy",
    "variation_of_information": "Variation of information",
    "accuracy": "Plain accuracy",
    "held_out_many_to_one": "Many-to-one on held-out text",
    "held_out_seen_many_to_one": "Many-to-one on seen words of held-out text",
    "held_out_unseen_many_to_one": "Many-to-one on unseen words of held-out text",
    "held_out_accuracy": "Plain accuracy on held-out text",
    "objective": "Objective",
    "log_likelihood": "Log-likelihood",
}
LOWER_IS_BETTER = ("variation_of_information",)
FINE = ("variation_of_information", "objective", "log_likelihood")  # shown to two decimals


def measures_of(cells: pd.DataFrame) -> list[str]:
    """Those that some cell has, with the one to show first."""
    found = [name for name in MEASURES if name in cells and cells[name].notna().any()]
    finished = cells[cells["state"] == "finished"]
    if "accuracy" in found and finished["accuracy"].notna().all():
        found.insert(0, found.pop(found.index("accuracy")))
    return found or ["many_to_one"]


def summarise(cells: pd.DataFrame) -> pd.DataFrame:
    """A row per corpus and variant: each measure's mean and `_sd` over the finished seeds."""
    measures = list(dict.fromkeys(["many_to_one", "v_measure", *measures_of(cells)]))
    cells = cells.reindex(columns=list(dict.fromkeys([*cells, *measures, "seconds"])))
    groups = cells.groupby(["corpus", "variant"], sort=False)
    columns = {
        "method": groups["method"].first(),
        "mark": groups["mark"].first(),
        "seeds": groups["state"].agg(lambda states: int((states == "finished").sum())),
        "planned": groups.size(),
        "seconds": groups["seconds"].mean(),
    }
    for name in measures:
        columns |= {name: groups[name].mean(), f"{name}_sd": groups[name].std()}
    facts = ("preset", "counterpart", "comparable", *["held_out"] * ("held_out" in cells))
    columns |= {name: groups[name].first() for name in facts}
    summary = pd.DataFrame(columns).reset_index()
    for name in measures:
        figures = [_published(row, name) for row in summary.to_dict("records")]
        if any(figures):
            summary[f"{name}_published"] = figures
    return summary


def _published(row: Mapping[Any, Any], measure: str) -> float | None:
    figures = PRESETS[row["preset"] or "table1"].published.get(measure, {})
    return figures.get(row["counterpart"], {}).get(row["variant"])


class Entry(NamedTuple):
    text: str
    bold: bool = False
    corpus: str | None = None  # with the row's variant, whose runs it stands for


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[Entry]]
    variants: list[str]


def _held_out(summary: pd.DataFrame, measure: str) -> tuple[str, str]:
    """Which part of each corpus the measure is of: for its column's head, and for the caption."""
    if "held_out" not in summary:
        return "", ""
    share = 100 * summary["held_out"].iloc[0]
    first, last = f"first {100 - share:.3g}%", f"last {share:.3g}%"
    said = f" The {last} of each corpus is held out from training. These figures are of the"
    if measure.startswith("held_out"):
        return f" (held-out {last})", f"{said} held-out text."
    return f" ({first})", f"{said} {first}, which was trained on."


def paper_table(summary: pd.DataFrame, measure: str) -> Table:
    """A row per variant and a column per corpus, with any published figures beside it."""
    if measure not in summary:
        known = ", ".join(name for name in MEASURES if name in summary)
        raise PosmiError(f"This experiment has no measure {quote(measure)}. Choose from {known}.")
    variants, digits = summary["variant"].unique().tolist(), 2 if measure in FINE else 1
    marks = summary.groupby("variant")["mark"].first()
    header, columns = ["Method"], [[Entry(variant + marks[variant]) for variant in variants]]

    def entries(
        means: "pd.Series[float]", spreads: "pd.Series[float]", corpus: str | None
    ) -> list[Entry]:
        best = means.min() if measure in LOWER_IS_BETTER else means.max()
        return [
            Entry("–", False, corpus)
            if np.isnan(mean)
            else Entry(
                f"{mean:.{digits}f}" + f" ± {sd:.{digits}f}" * (not np.isnan(sd)),
                round(mean, digits) == round(best, digits),
                corpus,
            )
            for mean, sd in zip(means, spreads, strict=True)
        ]

    notes, (part, split) = set[str](), _held_out(summary, measure)
    for corpus, rows in summary.groupby("corpus", sort=False):
        own = rows.set_index("variant").reindex(variants)
        header.append(f"{corpus}{part}")
        columns.append(entries(own[measure], own[f"{measure}_sd"], str(corpus)))
        if (figures := own.get(f"{measure}_published")) is not None and figures.notna().any():
            same, source = (
                own["comparable"].iloc[0],
                PRESETS[own["preset"].iloc[0] or "table1"].source,
            )
            header.append("Published" if same else f"Published ({own['counterpart'].iloc[0]})†")
            columns.append([Entry("–" if pd.isna(x) else f"{x:.1f}") for x in figures])
            notes |= {
                f"Published figures are from {source}.",
                *["† Another corpus, so not comparable."] * (not same),
            }
    groups = summary.groupby("variant", sort=False)
    if summary["corpus"].nunique() > 1:
        means = groups[measure].mean(skipna=False)
        header.append("Mean")
        columns.append(entries(means, means * np.nan, None))
    seeds = zip(groups["seeds"].min(), groups["seeds"].max(), strict=True)
    columns.append([Entry(str(low) if low == high else f"{low} to {high}") for low, high in seeds])
    columns.append(
        [Entry("–" if np.isnan(x) else f"{x:,.{int(x < 10)}f}") for x in groups["seconds"].mean()]
    )
    caption = f"{MEASURES[measure]}: mean ± standard deviation over seeds, "
    caption += "with the best in bold. Seconds are of training, per run." + split
    rows_ = [list(row) for row in zip(*columns, strict=True)]
    return Table(
        " ".join([caption, *sorted(notes)]), [*header, "Seeds", "Seconds"], rows_, variants
    )


def difference(cells: pd.DataFrame, first: str, second: str, measure: str) -> pd.DataFrame:
    """first − second, paired by seed, with Student's 95% interval: a row per corpus.

    With several corpora, a last row pairs each seed's mean over them. So it speaks of these
    corpora, and not of languages in general.
    """
    from scipy.stats import t

    for variant in (first, second):
        if variant not in (variants := cells["variant"].unique().tolist()):
            raise PosmiError(
                f"There is no row {quote(variant)}. Choose from {', '.join(variants)}."
            )
    values = cells.reindex(columns=["corpus", "seed", "variant", measure]).set_index(
        ["variant", "seed", "corpus"]
    )[measure]
    gaps = (values[first] - values[second]).unstack().reindex(columns=cells["corpus"].unique())
    columns = [(str(name), own) for name, own in gaps.items()]
    columns += [("Mean", gaps.mean(axis=1, skipna=False))] * (len(columns) > 1)
    rows = []
    for name, own in columns:
        pairs, mean = int(own.count()), own.mean()
        reach = t.ppf(0.975, pairs - 1) * own.std() / np.sqrt(pairs) if pairs > 1 else np.nan
        rows.append((name, pairs, mean, mean - reach, mean + reach))
    return pd.DataFrame(rows, columns=["corpus", "pairs", "difference", "low", "high"])
