"""Universal tags, suggested as names for the clusters."""

from functools import partial

import streamlit as st

from pages.views.lexicon.name_fields import save_names
from pages.widgets import actions, dialogs
from pages.widgets.edit_controls import change
from pages.widgets.subjects import Subject
from posmi_core.corpus.upos import MEANINGS
from posmi_core.store.run import Revision, Run
from posmi_core.support.errors import PosmiError, counted, quote
from posmi_core.support.job_pool import JOBS, Job
from posmi_core.teaching.suggestions import (
    accept,
    named_by_user,
    suggestions,
    trust_of,
    universal_tagger,
)

COLUMNS = {
    "accept": st.column_config.CheckboxColumn("Accept", width=60),
    "cluster": st.column_config.TextColumn("Cluster", width=90),
    "examples": st.column_config.TextColumn("Commonest words", width=380),
    "name": st.column_config.TextColumn("Tag", width=70),
    "meaning": st.column_config.TextColumn("Meaning", width=190),
    "probability": st.column_config.ProgressColumn(
        "Probability",
        help="That a token of the cluster has this tag.",
        format="%.2f",
        min_value=0,
        max_value=1,
    ),
}


def suggest_button(run: Run) -> None:
    def work(job: Job) -> None:
        def report(fraction: float) -> None:
            job.end_if_stopping()
            job.fraction = fraction

        universal_tagger(run.session, report)

    def start() -> None:
        save_names(run)
        job = JOBS.submit(run.job_key("suggest"), work, "Suggesting names")
        title = f"Suggested names for the run {quote(run.name)}"
        dialogs.show(dialogs.Dialog(title, partial(_dialog, run, job), Subject.of(run), "large"))

    actions.button(
        "Suggest names",
        "suggest",
        start,
        Subject.of(run),
        help="Proposes a universal tag for each cluster, by what other languages have shown.",
        icon=":material/label:",
    )


def _dialog(run: Run, job: Job) -> None:
    if job.active:
        _wait(job)
    elif job.state == "finished":
        _offer(run.revision)
    else:
        raise PosmiError(job.error or "The work was stopped. Press Suggest names again.")


@st.fragment(run_every=0.5)
def _wait(job: Job) -> None:
    if not job.active:
        st.rerun()
    queued = job.state == "queued"
    st.progress(job.fraction, "Waiting for a free worker" if queued else "Finding universal tags")


def _offer(revision: Revision) -> None:
    run = revision.run
    table = suggestions(run.session)
    clusters, names = table["cluster"].tolist(), table["name"].tolist()
    table = table.assign(
        accept=~table["cluster"].isin(named_by_user(run.session)),
        cluster=list(map(run.corrections.title, clusters)),
        examples=run.session.structure.sizes()["examples"].iloc[clusters].tolist(),
        meaning=[MEANINGS[name] for name in names],
    )
    st.caption(
        f"{trust_of(run.session).warning} Names that you have given stay, unless you tick them."
    )
    ticked = st.data_editor(
        table[list(COLUMNS)],
        key=f"suggestions-{hash(revision)}",
        hide_index=True,
        height=30 * min(len(table), 17) + 36,
        row_height=30,
        column_config=COLUMNS,
        disabled=list(COLUMNS)[1:],
    )["accept"]
    chosen = {c: name for c, name, tick in zip(clusters, names, ticked, strict=True) if tick}

    def take() -> str:
        if run.revision != revision:
            raise PosmiError("The run has changed meanwhile. Look at the suggestions again.")
        said = change(run, partial(accept, names=chosen))
        dialogs.close()
        return said or "The clusters have these names already."

    actions.button(
        f"Accept {counted(len(chosen), 'name')}",
        f"accept-{hash(revision)}",
        take,
        Subject.of(run),
        help="This is one edit, which Undo takes back.",
        type="primary",
        disabled=not chosen,
    )
