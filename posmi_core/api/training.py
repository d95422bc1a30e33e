"""What Python programs call to train and to measure. All but `fit` store what they make."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from posmi_core.analysis.bias.settings import CONTROL, BiasSettings
from posmi_core.analysis.curves import CurveCollector
from posmi_core.corpus.sentences import corpus_from_sentences
from posmi_core.corpus.text import Corpus
from posmi_core.experiments import cluster_counts, tables
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.experiments.executors import LocalProcesses, executor_for
from posmi_core.experiments.grids import run_grid
from posmi_core.experiments.imported_runs import with_imported_runs
from posmi_core.jobs.bias import plan_sweep
from posmi_core.jobs.progress_bar import follow, progress_bar, wait_for
from posmi_core.jobs.training import continue_run, start_run
from posmi_core.methods import DEFAULT_METHOD
from posmi_core.methods.base import Snapshot
from posmi_core.model.fitting import fit_plan
from posmi_core.model.model import Model
from posmi_core.model.planning import Plan, plan_run
from posmi_core.store.importing import as_run
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace, WorkspaceLike
from posmi_core.support.errors import PosmiError


def _plan(
    corpus: Corpus | Iterable[Any],
    method: str,
    settings: dict[str, Any],
    device: str,
    threads: int | None,
) -> Plan:
    """Plan a run, and warn the caller of what will not be done as it was asked."""
    if not isinstance(corpus, Corpus):
        corpus = corpus_from_sentences(corpus)
    plan = plan_run(corpus, method, settings, device, threads)
    for notice in plan.notices:
        warnings.warn(notice, stacklevel=3)
    return plan


def fit(
    corpus: Corpus | Iterable[Any],
    method: str = DEFAULT_METHOD,
    *,
    device: str = "auto",
    threads: int | None = None,
    progress: bool = False,
    **settings: Any,
) -> Model:
    """Train a model in memory. Nothing is read from the workspace, or written to it.

    Args:
        corpus: A `Corpus`, or anything that `corpus_from_sentences` takes.
        method: A key of `METHODS`.
        device: auto, cpu, cuda or mps.
        threads: By default all cores or one, by method.
        progress: Whether to show a bar on standard error.
        settings: Those of the method, such as clusters, seed and effort.

    Returns:
        The model, which gives the labels that `train` would, and remembers its corpus and curves.

    Example:
        >>> posmi.fit(corpus, clusters=8, effort="quick").cluster_names[:3]
        ('0', '1', '2')
    """
    plan = _plan(corpus, method, settings, device, threads)
    with progress_bar(method, progress) as update:
        curves = CurveCollector(plan)

        def observe(snapshot: Snapshot) -> None:
            curves.observe(snapshot)
            update(snapshot.step / snapshot.steps, snapshot.phase or "of the steps")

        model = fit_plan(plan, observe)
    model.curves = curves.rows
    return model


def train(
    corpus: Corpus | Iterable[Any],
    method: str = DEFAULT_METHOD,
    *,
    name: str | None = None,
    device: str = "auto",
    threads: int | None = None,
    workspace: WorkspaceLike = None,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Train as `fit` does, and store the model with its corpus and curves.

    Ctrl-C keeps the run for `resume`.

    Args:
        corpus: A `Corpus`, or anything that `corpus_from_sentences` takes.
        method: A key of `METHODS`.
        name: What to call the run. By default, the method and the settings that were changed.
        device: auto, cpu, cuda or mps.
        threads: By default all cores or one, by method.
        workspace: A folder or a `Workspace`. By default, where the app looks.
        progress: Whether to show a bar on standard error.
        settings: Those of the method, such as clusters, seed and effort.

    Returns:
        The finished run.

    Example:
        >>> posmi.train(corpus, "brown", clusters=8).name
        'brown clusters=8'
    """
    plan = _plan(corpus, method, settings, device, threads)
    return wait_for(*start_run(Workspace(workspace), plan, name), progress=progress)


def resume(run: Run | Model, *, progress: bool = True) -> Run:
    """Finish a run that was stopped or interrupted, to the labels of an unbroken one.

    Args:
        run: One that has no edits.
        progress: Whether to show a bar on standard error.

    Returns:
        The same run, finished.

    Example:
        >>> [posmi.resume(run) for run in posmi.Workspace().runs() if run.state == "stopped"]
        []
    """
    if isinstance(run, Model):
        raise PosmiError("A model has finished already. Only a stored run can be continued.")
    return wait_for(run, continue_run(run), progress=progress)


def gradient_bias(
    run: Run | Model,
    batch_sizes: str | Iterable[int] | None = None,
    *,
    control: bool = False,
    objectives: Sequence[str] = (),
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Measure the bias and the noise of minibatch gradients, at a network's weights.

    Args:
        run: A run or a model of the paper's network, under any objective.
        batch_sizes: By default 8 sizes, from 2 to the whole corpus.
        control: Whether to add the cross-entropy term alone, whose bias is zero.
        objectives: Registered ones to measure too. posmi's three and the run's own always are.
        progress: Whether to show a bar on standard error.
        settings: parameters, weights, batching, partitions, moving_average and seed.

    Returns:
        A row per objective and batch size, with bias, noise, gradient_norm and more.

    Example:
        >>> network = posmi.train(corpus, "variational", dimension=16, iterations=20)
        >>> posmi.gradient_bias(network, [80])["objective"].tolist()
        ['variational', 'generalized-brown', 'joint-brown']
    """
    names = [objectives] if isinstance(objectives, str) else objectives
    with as_run(run) as stored:
        sweep = plan_sweep(stored, BiasSettings.parse(settings), batch_sizes, objectives=names)
        job = sweep.start()
        try:
            follow(job, "bias", lambda: (job.fraction, "of the batch sizes"), progress)
        finally:
            sweep.stop()
        table = sweep.table()
    return table if control else table[table["objective"] != CONTROL].reset_index(drop=True)


def sweep_clusters(
    corpus: Corpus,
    counts: Sequence[int] = cluster_counts.USUAL_COUNTS,
    *,
    seeds: int = cluster_counts.USUAL_SEEDS,
    workspace: WorkspaceLike = None,
) -> pd.DataFrame:
    """Suggest a number of clusters, from quick consensus runs. Gold tags play no part.

    Args:
        corpus: The corpus.
        counts: The numbers of clusters to try.
        seeds: How many runs for each.
        workspace: A folder or a `Workspace`. By default, where the app looks.

    Returns:
        A row per number: clusters, seeds, information (bits), stability (percent) and suggested.

    Example:
        >>> posmi.sweep_clusters(corpus, [4, 8], seeds=2)["clusters"].tolist()
        [4, 8]
    """
    grid = cluster_counts.plan_sweep(Workspace(workspace), corpus, counts, seeds)
    cells = run_grid(grid, LocalProcesses(), progress=False)
    if len(errors := cells["error"].dropna()):
        raise PosmiError(errors.iloc[0])
    return cluster_counts.summarise(grid)


def experiment(
    corpora: Corpus | Sequence[Corpus],
    methods: Sequence[str] = (),
    *,
    seeds: int = 3,
    preset: str | None = None,
    held_out: float = 0,
    imported: Sequence[Run] = (),
    scheduler: str | None = None,
    workers: int | None = None,
    device: str = "auto",
    workspace: WorkspaceLike = None,
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Train a grid of corpora, methods, settings and seeds. Stored runs are not trained again.

    Args:
        corpora: One corpus, or several.
        methods: Keys of `METHODS`. By default consensus, or those of the preset.
        seeds: How many, from 0 on.
        preset: The name of a published table, such as table1.
        held_out: The share of each corpus, from its end, to score apart and not train on.
        imported: Runs from `import_run` on these corpora, to show beside the trained ones.
        scheduler: The address of a Dask cluster. By default, cells train on this machine.
        workers: How many cells train at once. By default, one per core.
        device: Where local cells train: auto, cpu, cuda or mps.
        workspace: A folder or a `Workspace`. By default, where the app looks.
        progress: Whether to show a bar on standard error.
        settings: Each applies to the methods that have it. A list gives a row for each value.

    Returns:
        A row per corpus and variant, with each measure's mean and `_sd`. `missing` says why
        any of its runs are not counted.

    Example:
        >>> posmi.experiment(corpus, ["brown", "kmeans"], seeds=2)["method"].tolist()
        ['brown', 'kmeans']
    """
    if not all(isinstance(run, Run) for run in imported):
        raise PosmiError("An experiment is stored, so it shows only stored runs: see `import_run`.")
    values = {"methods": [methods] if isinstance(methods, str) else methods, "settings": settings}
    design = Design.parse(values | {"seeds": seeds, "preset": preset, "held_out": held_out})
    executor = executor_for(scheduler, workers)
    draft = draft_experiment([corpora] if isinstance(corpora, Corpus) else corpora, design, device)
    for notice in draft.notices:
        warnings.warn(notice, stacklevel=2)
    workspace = Workspace(workspace)
    grid = draft.joined_by([workspace.run(run.id) for run in imported]).store(workspace)
    cells = with_imported_runs(grid, run_grid(grid, executor, progress))
    summary = tables.summarise(cells)
    for note in tables.missing_notes(summary):
        warnings.warn(note, stacklevel=2)
    return summary
