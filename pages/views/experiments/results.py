"""An experiment's table and charts, which fill as its runs finish."""

import html
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import actions, display, grid_controls, selection
from pages.widgets.markup import plain
from pages.widgets.navigation import go_to
from pages.widgets.state import key_holding
from posmi_core.api.exploring import distinct_names
from posmi_core.corpus.formats.writers import Output, write_corpus
from posmi_core.experiments import designs, imported_runs, tables, writers
from posmi_core.experiments.commands import STORED
from posmi_core.experiments.executors import executor_for
from posmi_core.experiments.grids import Grid, stored_grids
from posmi_core.figures.experiments import strip_figure, time_figure
from posmi_core.figures.markup import isolated
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import quote

FILES: dict[writers.Format, tuple[str, str]] = {
    "markdown": ("Markdown", "md"),
    "latex": ("LaTeX", "tex"),
    "csv": ("CSV", "csv"),
}


def stored_experiments(workspace: Workspace) -> dict[str, Grid]:
    return {grid.id: grid for grid in stored_grids(workspace) if grid.record.study == designs.STUDY}


def show_experiments(grids: dict[str, Grid]) -> None:
    if not grids:
        st.info("Run an experiment, and its table will fill in here.", icon=":material/info:")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {id: designs.describe(grid) for id, grid in grids.items()}
        grid = grids[selection.picker("Experiment", "experiment", titles)]
        grid_controls.delete_button(grid, "experiment", titles[grid.id])
    grid_controls.follow(grid, lambda: _results(grid))


def _results(grid: Grid) -> None:
    cells, scheduler = grid.table(), st.session_state.get("scheduler", "").strip() or None
    grid_controls.show_progress(grid, cells, lambda: grid.start(executor_for(scheduler)))
    cells = imported_runs.with_imported_runs(grid, cells)
    summary = tables.summarise(cells)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = st.selectbox(
            "Measure",
            tables.measures_of(cells),
            format_func=tables.MEASURES.__getitem__,
            width=380,
            key="measure",
            persist_state="session",
        )
        for to, (title, ending) in FILES.items():
            written = partial(writers.write_table, grid, to, measure)
            display.download_button(title, written, f"posmi-experiment.{ending}")
    _table(tables.paper_table(summary, measure), cells)
    grid_controls.deleted_runs_note(cells)
    _choose_imported_runs(grid)
    if measure in cells:
        _charts(cells, summary, measure)
        if cells["variant"].nunique() > 1 and (box := _section("Is a difference real?")):
            with box:
                _difference(cells, measure)
    elif (cells["state"] == "finished").any():
        st.caption("With gold tags, this would show accuracies.")
    if box := _section("Every run, and the command that repeats them"):
        with box:
            _runs(grid, cells, measure)


def _choose_imported_runs(grid: Grid) -> None:
    box, runs = st.container(), imported_runs.candidates(grid)  # which keeps its place
    if not runs:
        return
    corpora, several = selection.corpus_titles(grid.workspace), {r.record.corpus for r in runs}
    names = {
        run.id: name + f" · {corpora.get(run.record.corpus, '')}" * (len(several) > 1)
        for run, name in zip(runs, distinct_names(runs), strict=True)
    }
    chosen, name = [id for id in grid.record.imported if id in names], f"imported-{grid.id}-{names}"
    key = key_holding(name, chosen)

    def changed() -> None:
        ids = st.session_state.get(key, chosen)
        actions.attempt(partial(grid.show_beside, ids))

    box.multiselect(
        "Imported runs in this table",
        list(names),
        chosen,
        names.__getitem__,
        key=key,
        on_change=changed,
        placeholder="Add another tool's labels",
        help="Runs whose names differ only in a number in brackets share a row, as its seeds.",
        width=560,
    )


def _section(title: str) -> DeltaGenerator | None:
    """An expander, if it is open. Tables are slow to draw, so closed ones stay empty."""
    box = st.expander(title, key=title, on_change="rerun")
    return box if box.open else None


def _table(table: tables.PaperTable, cells: pd.DataFrame) -> None:
    runs = cells.dropna(subset="run").groupby(["variant", "corpus"])["run"].agg(list).to_dict()

    def cell(variant: str, entry: tables.PaperEntry) -> str:
        text = f"<b>{isolated(entry.text, 100)}</b>" if entry.bold else isolated(entry.text, 100)
        if ids := runs.get((variant, entry.corpus)):
            text = (
                f'<a href="{html.escape(selection.runs_url(ids))}" title="Open its runs">{text}</a>'
            )
        return f"<td>{text}</td>"

    head = "".join(f"<th>{isolated(title, 40)}</th>" for title in table.header)
    rows = zip(table.variants, table.rows, strict=True)
    body = "".join(
        f"<tr>{''.join(cell(variant, entry) for entry in row)}</tr>" for variant, row in rows
    )
    st.html(
        f'<div class="posmi-wide"><table class="posmi-table posmi-results">'
        f"<tr>{head}</tr>{body}</table></div>"
    )
    st.caption(plain(table.caption) + " Click a figure to open its runs." * bool(runs))


def _charts(cells: pd.DataFrame, summary: pd.DataFrame, measure: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Each seed", anchor=False)
        display.chart(strip_figure(cells, measure, tables.MEASURES[measure]), "each-seed")
    with right:
        st.subheader("Against time", anchor=False, help="Each corpus has a shape of its own.")
        display.chart(time_figure(summary, measure, tables.MEASURES[measure]), "against-time")


def _difference(cells: pd.DataFrame, measure: str) -> None:
    variants = cells["variant"].unique().tolist()
    st.caption(
        "Runs are paired by seed. If the interval holds 0, the seeds may explain the difference."
    )
    left, right = st.columns([1, 2], gap="large")
    first = left.selectbox("This method", variants, key="first-row", persist_state="session")
    second = left.selectbox("Less this one", variants, 1, key="second-row", persist_state="session")
    config = {"corpus": "Corpus", "pairs": "Pairs", "difference": display.decimal("Difference")}
    config |= {"low": display.decimal("95% interval, from"), "high": display.decimal("to")}
    with right:
        display.table(tables.difference(cells, first, second, measure), "difference", config=config)


def _runs(grid: Grid, cells: pd.DataFrame, measure: str) -> None:
    st.caption("Click a run to explore it.")
    shown = cells.reindex(
        columns=["corpus", "variant", "seed", "state", measure, "seconds", "run", "error"]
    )
    config = {name: name.capitalize() for name in shown.columns} | {"variant": "Method"}
    config |= {
        measure: display.decimal(tables.MEASURES[measure]),
        "seconds": display.decimal("Seconds"),
    }

    def explore(row: int) -> None:
        if isinstance(id := shown["run"].iloc[row], str):
            run = grid.workspace.run(id)
            selection.choose("run", id)
            go_to("confusion" if run.corpus.gold else "lexicon")

    display.table(shown, "experiment-runs", config=config, on_click=explore)
    command, notes = writers.command_of(grid, cells, measure)
    st.code(f"{command}\n# {writers.versions_of(cells)}", language="sh", wrap_lines=True)
    st.caption(plain(" ".join(["Run it in the folder that has the files.", *notes])))
    for record in grid.workspace.corpora():
        if STORED + record.digest in command:
            to: Output = "conllu" if record.layers else "tsv"
            display.download_button(
                plain(f"Save {quote(record.name)}"),
                partial(_as_file, grid.workspace, record.digest, to),
                f"{record.name}.{to}",
                key=f"save-{record.digest}",
            )


def _as_file(workspace: Workspace, digest: str, to: Output) -> str:
    return "".join(write_corpus(workspace.corpus(digest), to))
