"""An experiment's table as Markdown, LaTeX or CSV, with the command and versions behind it."""

import re
from typing import Literal

import pandas as pd

from posmi_core.analysis.tables import to_csv
from posmi_core.experiments.grids import Grid
from posmi_core.experiments.imported_runs import imported_runs, with_imported_runs
from posmi_core.experiments.tables import (
    PaperEntry,
    PaperTable,
    measures_of,
    paper_table,
    summarise,
)
from posmi_core.support.latex import ESCAPES

Format = Literal["markdown", "latex", "csv"]

MARKDOWN = re.compile(r"[\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_])")
LATEX = ESCAPES | str.maketrans({"–": "--", "±": r"$\pm$", "†": r"$\dagger$"})


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _markdown(table: PaperTable, command: str, versions: str, notes: list[str]) -> str:
    def cell(entry: PaperEntry) -> str:
        text = MARKDOWN.sub(r"\\\g<0>", _one_line(entry.text))
        return f"**{text}**" if entry.bold else text

    rows = [
        f"| {' | '.join(map(cell, row))} |" for row in (map(PaperEntry, table.header), *table.rows)
    ]
    rows.insert(1, "|---|" + "---:|" * (len(table.header) - 1))
    lines = [*rows, "", cell(PaperEntry(table.caption))]
    lines += [f"Made with {versions}, by:", "", f"    {command}", ""]
    return "\n".join(lines + [cell(PaperEntry(note)) + "\n" for note in notes])


def _latex(table: PaperTable, command: str, versions: str, notes: list[str]) -> str:
    def cell(entry: PaperEntry) -> str:
        text = _one_line(entry.text).translate(LATEX)
        return rf"\textbf{{{text}}}" if entry.bold else text

    header, *rows = (
        " & ".join(map(cell, row)) + r" \\" for row in (map(PaperEntry, table.header), *table.rows)
    )
    lines = [
        f"% {command}",
        *(f"% {note}" for note in notes),
        f"% {versions}",
        r"% It needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{cell(PaperEntry(table.caption))}}}",
        r"\end{table}",
        "",
    ]
    return "\n".join(lines)


def versions_of(cells: pd.DataFrame) -> str:
    """The versions of posmi and its libraries with which the finished runs were made."""
    return "; ".join(cells.get("versions", pd.Series()).dropna().unique()) or "no finished run"


def command_of(grid: Grid, cells: pd.DataFrame, measure: str | None) -> tuple[str, list[str]]:
    """The command that gives this table, and what it cannot promise."""
    command, notes = grid.record.command, list(grid.record.notes)
    if imported := imported_runs(grid):
        command += "".join(f" --imported={run.id}" for run in imported)
        notes.append("Imported runs come from the workspace. Elsewhere, import them first.")
    if measure not in (None, measures_of(cells)[0]):
        command += f" --measure={measure}"
    if grid.record.format == 1:
        notes.append("The command may lack the reading options and the device that were used.")
    if set(cells.get("device", pd.Series()).dropna()) - {"cpu"}:
        notes.append("Some runs trained on a GPU, on which results may not repeat exactly.")
    return _one_line(command), list(map(_one_line, notes))


def write_table(grid: Grid, to: Format, measure: str | None = None) -> str:
    cells = with_imported_runs(grid, grid.table())
    summary, (command, notes) = summarise(cells), command_of(grid, cells, measure)
    if to == "csv":
        about = {"command": command, "versions": versions_of(cells), "notes": " ".join(notes)}
        return to_csv(summary.assign(**about)).decode("utf-8-sig")
    table = paper_table(summary, measure or measures_of(cells)[0])
    write = _latex if to == "latex" else _markdown
    return write(table, command, _one_line(versions_of(cells)), notes)
