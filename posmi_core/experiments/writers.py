"""An experiment's table as Markdown, LaTeX or CSV, with the command and versions behind it."""

import re
from typing import Literal

import pandas as pd

from posmi_core.analysis.tables import to_csv
from posmi_core.experiments.grids import Grid
from posmi_core.experiments.tables import Entry, Table, measures_of, paper_table, summarise

Format = Literal["markdown", "latex", "csv"]

MARKDOWN = re.compile(r"[\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_])")
LATEX = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: "{" + character + "}" for character in "[]*"}  # which `\\` would take for its own
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
    | {"±": r"$\pm$", "†": r"$\dagger$"}
)


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _markdown(table: Table, command: str, versions: str) -> str:
    def cell(entry: Entry) -> str:
        text = MARKDOWN.sub(r"\\\g<0>", _one_line(entry.text))
        return f"**{text}**" if entry.bold else text

    rows = [f"| {' | '.join(map(cell, row))} |" for row in (map(Entry, table.header), *table.rows)]
    rows.insert(1, "|---|" + "---:|" * (len(table.header) - 1))
    return "\n".join(
        [*rows, "", table.caption, f"Made with {versions}, by:", "", f"    {command}", ""]
    )


def _latex(table: Table, command: str, versions: str) -> str:
    def cell(entry: Entry) -> str:
        text = _one_line(entry.text).translate(LATEX)
        return rf"\textbf{{{text}}}" if entry.bold else text

    header, *rows = (
        " & ".join(map(cell, row)) + r" \\" for row in (map(Entry, table.header), *table.rows)
    )
    lines = [
        f"% {command}",
        f"% {versions}",
        r"% It needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering",
    ]
    lines += [
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
    ]
    lines += [
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{cell(Entry(table.caption))}}}",
        r"\end{table}",
        "",
    ]
    return "\n".join(lines)


def versions_of(cells: pd.DataFrame) -> str:
    """Those with which the finished runs were made."""
    return "; ".join(cells.get("versions", pd.Series()).dropna().unique()) or "no finished run"


def write_table(grid: Grid, to: Format, measure: str | None = None) -> str:
    cells = grid.table()
    summary, command = summarise(cells), _one_line(grid.record.command)
    if to == "csv":
        return to_csv(summary.assign(command=command, versions=versions_of(cells))).decode(
            "utf-8-sig"
        )
    table = paper_table(summary, measure or measures_of(cells)[0])
    return (_latex if to == "latex" else _markdown)(table, command, _one_line(versions_of(cells)))
