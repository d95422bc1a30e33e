"""An experiment's cells as a paper's table."""

from collections import Counter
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
NEEDS = {  # what a run must have for a measure, where that is not just gold tags
    "accuracy": "gold tags, and clusters that are named with them",
    "held_out_accuracy": "gold tags, and clusters that are named with them",
    "held_out_seen_many_to_one": "gold tags on held-out words that were seen in training",
    "held_out_unseen_many_to_one": "gold tags on held-out words that were not seen in training",
    "objective": "a method that has this objective",
    "log_likelihood": "a method that has a likelihood",
}
MOST_NAMED = 3  # rows, in a note under the table


def measures_of(cells: pd.DataFrame) -> list[str]:
    """The measures that some cell has. The first is the one to show by default."""
    found = [name for name in MEASURES if name in cells and cells[name].notna().any()]
    finished = cells[cells["state"] == "finished"]
    if "accuracy" in found and finished["accuracy"].notna().all():
        found.insert(0, found.pop(found.index("accuracy")))
    return found or ["many_to_one"]


def why_missing(cell: Mapping[Any, Any]) -> str:
    """The state of a run that has not finished, with any cause. cell: a row of `Grid.table`."""
    error = cell.get("error")
    return f"{cell['state']}: {error}" if isinstance(error, str) else str(cell["state"])


def _missing(cells: pd.DataFrame) -> str:
    """Such as "1 stopped; 2 not started". Empty if all these cells have finished."""
    causes = Counter(map(why_missing, cells[cells["state"] != "finished"].to_dict("records")))
    return "; ".join(f"{count} {cause.rstrip('.')}" for cause, count in causes.items())


def missing_notes(summary: pd.DataFrame) -> list[str]:
    """A sentence for each cause of missing runs, which names the rows that lack them."""
    notes = []
    for cause, rows in summary[summary["missing"] != ""].groupby("missing", sort=False):
        notes.append(f"Runs are missing for {_places(rows)} ({cause}{', each' * (len(rows) > 1)}).")
    return notes


def _places(rows: pd.DataFrame) -> str:
    named = [f"{row.variant} on {row.corpus}" for row in rows.head(MOST_NAMED).itertuples()]
    return ", ".join(named) + f" and {len(rows) - MOST_NAMED:,} more" * (len(rows) > MOST_NAMED)


def _unmeasured_notes(summary: pd.DataFrame, measure: str) -> list[str]:
    """Why some rows have no figure, though they have finished runs."""
    rows = summary[(summary["seeds"] > 0) & summary[measure].isna()]
    need = NEEDS.get(measure, "gold tags")
    return [f"There is no figure for {_places(rows)}: it needs {need}."] if len(rows) else []


def _unimported_notes(summary: pd.DataFrame) -> list[str]:
    """Only a row of imported runs can lack a corpus altogether."""
    corpora = summary.groupby("variant", sort=False)["corpus"].size()
    lacking = corpora.index[corpora < summary["corpus"].nunique()]
    return [f"The row {variant} has no run on some corpora." for variant in lacking]


def summarise(cells: pd.DataFrame) -> pd.DataFrame:
    """A row per corpus and variant: each measure's mean and `_sd` over the finished seeds.

    The column `missing` says why the other seeds are not counted.
    """
    measures = list(dict.fromkeys(["many_to_one", "v_measure", *measures_of(cells)]))
    cells = cells.reindex(columns=list(dict.fromkeys([*cells, *measures, "seconds"])))
    groups = cells.groupby(["corpus", "variant"], sort=False)
    columns = {
        "method": groups["method"].first(),
        "mark": groups["mark"].first(),
        "seeds": groups["state"].agg(lambda states: int((states == "finished").sum())),
        "planned": groups.size(),
        "missing": groups[[name for name in ("state", "error") if name in cells]].apply(_missing),
        "seconds": groups["seconds"].mean(),
    }
    for name in measures:
        columns |= {name: groups[name].mean(), f"{name}_sd": groups[name].std()}
    facts = ("preset", "counterpart", "comparable", "held_out")
    columns |= {name: groups[name].first() for name in facts if name in cells}
    summary = pd.DataFrame(columns).reset_index()
    for name in measures:
        figures = [_published(row, name) for row in summary.to_dict("records")]
        if any(figures):
            summary[f"{name}_published"] = figures
    return summary


def _published(row: Mapping[Any, Any], measure: str) -> float | None:
    figures = PRESETS[row["preset"] or "table1"].published.get(measure, {})
    return figures.get(row["counterpart"], {}).get(row["variant"])


class PaperEntry(NamedTuple):
    text: str
    bold: bool = False
    corpus: str | None = None  # with the row's variant, whose runs it stands for


class PaperTable(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[PaperEntry]]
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


def _row_titles(summary: pd.DataFrame) -> dict[str, str]:
    """Each variant's name, with its mark of outside help if that is the same on every corpus."""
    marks = summary.groupby("variant", sort=False)["mark"].unique()
    return {
        str(name): f"{name}{found[0] if len(found) == 1 else ''}" for name, found in marks.items()
    }


def _figures(
    means: "pd.Series[float]", spreads: "pd.Series[float]", measure: str, corpus: str | None
) -> list[PaperEntry]:
    """A column of "mean ± sd", with the best in bold."""
    digits = 2 if measure in FINE else 1
    best = means.min() if measure in LOWER_IS_BETTER else means.max()
    return [
        PaperEntry("–", False, corpus)
        if np.isnan(mean)
        else PaperEntry(
            f"{mean:.{digits}f}" + f" ± {sd:.{digits}f}" * (not np.isnan(sd)),
            round(mean, digits) == round(best, digits),
            corpus,
        )
        for mean, sd in zip(means, spreads, strict=True)
    ]


def paper_table(summary: pd.DataFrame, measure: str) -> PaperTable:
    """A row per variant and a column per corpus, with any published figures beside it.

    Outside help is marked after a row's title or, if it differs by corpus, after each figure.
    """
    if measure not in summary:
        known = ", ".join(name for name in MEASURES if name in summary)
        raise PosmiError(f"This experiment has no measure {quote(measure)}. Choose from {known}.")
    groups, titles = summary.groupby("variant", sort=False), _row_titles(summary)
    variants, (part, split) = list(titles), _held_out(summary, measure)
    columns, sources = [("Method", [PaperEntry(title) for title in titles.values()])], set[str]()
    for corpus, found in summary.groupby("corpus", sort=False):
        rows = found.set_index("variant").reindex(variants)
        entries = _figures(rows[measure], rows[f"{measure}_sd"], measure, str(corpus))
        marks = rows["mark"].where(groups["mark"].nunique() > 1).fillna("")
        marked = [e._replace(text=e.text + mark) for e, mark in zip(entries, marks, strict=True)]
        columns.append((f"{corpus}{part}", marked))
        published = rows.get(f"{measure}_published")
        if published is not None and published.notna().any():
            head, notes = _published_head(found.iloc[0])
            columns.append(
                (head, [PaperEntry("–" if pd.isna(x) else f"{x:.1f}") for x in published])
            )
            sources.update(notes)
    if summary["corpus"].nunique() > 1:
        means = groups[measure].mean(skipna=False)
        columns.append(("Mean", _figures(means, means * np.nan, measure, None)))
    header, by_column = zip(*columns, *_effort_columns(summary), strict=True)
    caption = [
        f"{MEASURES[measure]}: mean ± standard deviation over seeds, with the best in bold.",
        f"Seconds are of training, per run.{split}",
        *sorted(sources),
        *missing_notes(summary),
        *_unmeasured_notes(summary, measure),
        *_unimported_notes(summary),
    ]
    by_row = [list(row) for row in zip(*by_column, strict=True)]
    return PaperTable(" ".join(caption), list(header), by_row, variants)


def _published_head(row: "pd.Series[Any]") -> tuple[str, list[str]]:
    """The head of the column of published figures for a row's corpus, and notes for the caption."""
    source = f"Published figures are from {PRESETS[row['preset'] or 'table1'].source}."
    if row["comparable"]:
        return "Published", [source]
    return f"Published ({row['counterpart']})†", [source, "† Another corpus, so not comparable."]


def _effort_columns(summary: pd.DataFrame) -> list[tuple[str, list[PaperEntry]]]:
    """Each variant's number of finished seeds, and its mean seconds."""
    groups = summary.groupby("variant", sort=False)
    ranges = zip(groups["seeds"].min(), groups["seeds"].max(), strict=True)
    seeds = [str(low) if low == high else f"{low} to {high}" for low, high in ranges]
    seconds = ["–" if np.isnan(x) else f"{x:,.{int(x < 10)}f}" for x in groups["seconds"].mean()]
    return [("Seeds", list(map(PaperEntry, seeds))), ("Seconds", list(map(PaperEntry, seconds)))]


def difference(cells: pd.DataFrame, first: str, second: str, measure: str) -> pd.DataFrame:
    """first − second, paired by seed, with Student's 95% interval: a row per corpus.

    With several corpora, a last row pairs each seed's mean over them. So it speaks of these
    corpora, and not of languages in general.
    """
    from scipy.stats import t

    variants, keys = cells["variant"].unique().tolist(), ["variant", "seed", "corpus"]
    for name in (first, second):
        if name not in variants:
            raise PosmiError(f"There is no row {quote(name)}. Choose from {', '.join(variants)}.")
    values = cells.reindex(columns=[*keys, measure]).set_index(keys)[measure]
    gaps = (values[first] - values[second]).unstack().reindex(columns=cells["corpus"].unique())
    columns = [(str(name), column) for name, column in gaps.items()]
    if len(columns) > 1:
        columns.append(("Mean", gaps.mean(axis=1, skipna=False)))
    rows = []
    for name, column in columns:
        pairs, mean = int(column.count()), column.mean()
        reach = t.ppf(0.975, pairs - 1) * column.std() / np.sqrt(pairs) if pairs > 1 else np.nan
        rows.append((name, pairs, mean, mean - reach, mean + reach))
    return pd.DataFrame(rows, columns=["corpus", "pairs", "difference", "low", "high"])
