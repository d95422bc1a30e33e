"""The sidebar: the chosen corpus and run, the trash, and the work that is under way."""

import streamlit as st

from pages.widgets import selection
from pages.widgets.background import polling_seconds
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors, notify, without_flags
from pages.widgets.trash import trash_button
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.job_pool import JOBS


def show_sidebar(workspace: Workspace) -> tuple[str | None, list[Run], Run | None]:
    """Return the chosen corpus's digest, its runs from the newest, and the chosen run."""
    corpora, records = selection.corpus_titles(workspace), workspace.records()
    corpus_of_run = {run.id: record.corpus for run, record in records.items()}
    wanted_corpus, wanted_run = selection.get("corpus"), selection.get("run")
    if wanted_corpus and wanted_corpus not in corpora:
        notify("The corpus that was chosen here has been deleted.", "info")
    elif wanted_run and wanted_run not in corpus_of_run:
        notify("The run that was chosen here has been deleted, or cannot be opened.", "info")
    if wanted_run in corpus_of_run:  # a link may name only the run
        selection.choose("corpus", corpus_of_run[wanted_run])

    digest = selection.picker("Corpus", "corpus", corpora) if corpora else None
    runs, run = [run for run, record in records.items() if record.corpus == digest], None
    if runs:
        titles = {run.id: run.title for run in sorted(runs, key=lambda run: bool(run.record.grid))}
        run = Run(workspace.layout, selection.picker("Run", "run", titles, "The run to explore."))
    selection.choose("corpus", digest)
    selection.choose("run", run.id if run else None)
    selection.write_url(*selection.KEYS)

    trash_button(workspace)
    busy = bool(JOBS.titled()) or any(record.state in ACTIVE for record in records.values())
    st.fragment(_show_activity, run_every=polling_seconds(busy))(workspace)
    for problem in workspace.problems()[:3]:
        st.warning(plain(without_flags(problem)))
    return digest, runs, run


def _show_activity(workspace: Workspace) -> None:
    """Draw a bar for each piece of work under way, whichever tab or command started it."""
    with friendly_errors():
        for run, record in workspace.records().items():
            if record.state in ACTIVE and (state := run.state) in ACTIVE:
                st.progress(run.progress.fraction, f"{plain(run.name)} · {state}")
        for job in JOBS.titled():
            st.progress(min(job.fraction, 1), f"{plain(job.title)} · {job.state}")
