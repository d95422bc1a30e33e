"""The Gradient bias page's measurement: its controls, its charts and what they show."""

from functools import partial
from typing import Any, get_args

import pandas as pd
import streamlit as st

from pages.widgets import actions, dialogs, display, selection, training
from pages.widgets.background import is_training
from pages.widgets.fields import pick_one
from pages.widgets.frame import View
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors, show_error
from posmi_core.analysis.bias import findings
from posmi_core.analysis.bias.settings import PARAMETERS, BiasSettings, Weights
from posmi_core.figures.bias import Scale, bias_figure, marginal_figure, value_figure
from posmi_core.jobs.bias import Sweep, plan_sweep
from posmi_core.model.planning import plan_run
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.support.errors import quote

BATCHINGS = {"random": "Random", "sentence": "Sentences"}
SCALES: dict[Scale, str] = {
    "absolute": "Absolute",
    "relative": "Relative to the gradient",
    "cosine": "Cosine with it",
    "alignment": "Direction of the step",
}
MOST_CLUSTERS = 60
START_BUTTON: dict[str, Any] = {
    "doing": "Starting",
    "type": "primary",
    "icon": ":material/play_arrow:",
}

THEOREM = r"""
For a partition into $K$ minibatches, $\epsilon$ is the whole corpus's gradient less the mean of
theirs. The bias is the mean of $\epsilon$ over random partitions. On q's own parameters, the
paper's Theorem 4.1 gives for the variational objective

$$
\epsilon = \frac1K \sum_k \sum_z \log\frac{\hat q(z)}{\hat q_k(z)} \nabla \hat q_k(z)
$$

and for the generalized Brown objective a longer formula, with a term $\epsilon_k(z, z')$ that is
linear in $1/\hat q_k$ and looks far worse. But summed over $z$ that term is zero, and what is left
is the formula above. Both are computed as printed, and drawn as red crosses.

Generalized Brown fails for another reason. Its logarithm splits into $I(X;Z) + I(Y;Z')$, so nothing
asks the two classifiers to agree. Joint Brown does ask that, but it must estimate a share for each
*pair* of clusters from the same few tokens.
"""


def offer_run(view: View) -> None:
    cause = "This corpus has no runs yet."
    if view.run:
        cause = f"The run {quote(view.run.name)} was not trained by minibatch gradients."
    st.info(plain(f"{cause} The bias is measured at a network's weights."), icon=":material/info:")
    for run in [run for run in view.runs if run.method.has_gradients and not run.record.grid][:1]:
        use = partial(selection.choose, "run", run.id)
        actions.button(plain(f"Use {quote(run.name)}"), "use-run", use, run.id)

    def train() -> None:
        values = {"clusters": view.run.settings.clusters} if view.run else {}
        training.start(view.workspace, [plan_run(view.need_corpus(), "variational", values)])

    actions.submit(
        "Train a variational run", "train-variational", train, view.digest, **START_BUTTON
    )


def show(run: Run) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom", border=True)
    with controls:
        settings, sizes, decay = _controls()
    if run.state in ACTIVE and settings.weights == "trained":
        _await_training(run)
        return
    sweep = plan_sweep(run, settings, sizes or None, [decay])
    job = sweep.job
    if job and job.active:
        with controls:
            stop = partial(_stop, sweep)
            actions.button("Stop", "stop-sweep", stop, run.id, icon=":material/stop:")
    elif not sweep.complete:
        with controls:
            label = "Measure" if sweep.table().empty else "Measure the rest"
            actions.submit(label, "measure", sweep.start, run.id, **START_BUTTON)
        if job and job.error:
            show_error(job.error)
    live = bool(job and job.active)
    st.fragment(_results, run_every=1 if live else None)(sweep, live)


def _stop(sweep: Sweep) -> None:
    sweep.stop()
    if job := sweep.job:
        job.wait(5)


def _controls() -> tuple[BiasSettings, str, float]:
    """They live in the URL, so that a refresh or a link finds the same measurement."""
    weights = pick_one(
        "Weights",
        get_args(Weights),
        "weights",
        default="trained",
        format_func=str.capitalize,
        bind="query-params",
        help="All objectives are measured at the same weights of the chosen run. "
        "Early is after 100 steps, or a tenth of a short run.",
    )
    parameters = st.selectbox(
        "Parameters",
        list(PARAMETERS),
        format_func=PARAMETERS.__getitem__,
        key="parameters",
        bind="query-params",
        persist_state="session",
        width=215,
        help="Whose gradient to take. Those that include q's LSTM take minutes, not seconds.",
    )
    batching = pick_one(
        "Batches",
        BATCHINGS,
        "batches",
        bind="query-params",
        help="Tokens drawn at random, or as many whole sentences as come nearest the batch size.",
    )
    with st.popover("More"):
        sizes = st.text_input(
            "Batch sizes",
            placeholder="8 sizes, from 2 to all",
            key="sizes",
            bind="query-params",
            persist_state="session",
            help="For example 10, 80, 1000, all.",
        )
        partitions = st.number_input(
            "Partitions",
            value=BiasSettings().partitions,
            key="partitions",
            bind="query-params",
            persist_state="session",
            help="How many random partitions to draw for each size. More narrow the bands.",
        )
        decay = st.number_input(
            "Compare with a moving average",
            value=0.0,
            step=0.05,
            key="average",
            bind="query-params",
            persist_state="session",
            help="Adds dotted lines for shares that are averaged over past minibatches with this "
            "decay, such as 0.9. The weights stay fixed, so the average never goes stale.",
        )
    values = {"weights": weights, "parameters": parameters, "batching": batching}
    return BiasSettings.parse(values | {"partitions": partitions}), sizes.strip(), decay


@st.fragment(run_every=1)
def _await_training(run: Run) -> None:
    with friendly_errors():
        if not is_training(run):
            dialogs.redraw_page()
        advice = "The run is still training. Meanwhile, you can measure initial or early weights."
        st.progress(run.progress.fraction, advice)


def _results(sweep: Sweep, live: bool) -> None:
    with friendly_errors():
        status = st.container()
        if live and (job := sweep.job):
            if not job.active:
                dialogs.redraw_page()
            doing = "Queued" if job.state == "queued" else "Measuring"
            status.progress(min(job.fraction, 1), doing)
        table, run_batch_size = sweep.table(), sweep.run.record.settings["batch_size"]
        if not table.empty:
            st.info(findings.bias_finding(table, run_batch_size), icon=":material/insights:")
            _charts(sweep, table)
            _mechanism(sweep, table, run_batch_size)
        elif not live:
            st.caption("Press Measure, and the bias of all three objectives will appear here.")


def _charts(sweep: Sweep, table: pd.DataFrame) -> None:
    scale = pick_one(
        "Show",
        SCALES,
        "scale",
        help="The length of the bias; that length over the full gradient's; the cosine between "
        "the two; or the cosine between the mean minibatch gradient and the full one.",
    )
    whole, (left, right) = len(sweep.run.corpus.text), st.columns([3, 2], gap="medium")
    with left:
        st.markdown("**Bias:** what stays wrong when minibatch gradients are averaged")
        display.chart(bias_figure(table, scale, "bias", whole), "bias")
    with right:
        st.markdown("**Noise:** how far one minibatch strays from that average")
        lengths: Scale = "absolute" if scale == "absolute" else "relative"
        display.chart(bias_figure(table, lengths, "noise", whole), "noise")
    theorem = "The theorem speaks of q's own parameters only, so it is not drawn."
    if table["theorem_gap"].notna().any():
        theorem = f"The theorem and autograd differ by at most {table['theorem_gap'].max():.0e}."
    st.caption(
        f"Bands are two standard errors over {sweep.variants[0].partitions} random partitions. "
        "A triangle is the most that a bias too small to tell from zero could be. Rings are zero, "
        "as two controls must be: the cross-entropy term alone, and one batch of all tokens. "
        + theorem
    )
    display.download(table, "bias")
    st.expander("Why do the theorem's two formulas give one line?").markdown(THEOREM)


def _mechanism(sweep: Sweep, table: pd.DataFrame, run_batch_size: int) -> None:
    st.subheader("Where the bias comes from", anchor=False)
    clusters = sweep.table("clusters").drop_duplicates(["batch_size", "cluster"])
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown("**Cluster shares:** in minibatches, against the whole corpus")
        sizes = sorted(set(clusters["batch_size"]))
        size = pick_one(
            "Batch size",
            sizes,
            "shares-batch-size",
            default=findings.nearest_size(sizes, run_batch_size),
            format_func="{:,}".format,
            label_visibility="collapsed",
            wrap=True,
        )
        chosen = clusters[clusters["batch_size"] == size]
        display.chart(marginal_figure(chosen.nlargest(MOST_CLUSTERS, "share")), "shares")
        st.caption(findings.mechanism_finding(chosen))
        display.download(clusters, "cluster-shares")
    with right:
        st.markdown("**The objective's value:** minibatches against the whole corpus")
        display.chart(value_figure(table, len(sweep.run.corpus.text)), "value-bias")
        st.caption(
            "A small sample looks less even than it is, which lowers an entropy. It also shows "
            "chance associations, which raise a mutual information."
        )
