"""What Python programs call. Runs and measurements are stored, so the app shows them too."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from posmi_core.analysis.bias.settings import CONTROL, BiasSettings
from posmi_core.corpus.builder import corpus_from_sentences
from posmi_core.corpus.files import Upload
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.errors import PosmiError
from posmi_core.experiments import cluster_counts, tables
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.experiments.executors import LocalProcesses, executor_for
from posmi_core.experiments.grids import run_grid
from posmi_core.jobs.bias import plan_sweep
from posmi_core.jobs.progress_bar import follow, wait_for
from posmi_core.jobs.training import continue_run, start_run
from posmi_core.methods import DEFAULT_METHOD
from posmi_core.model.planning import plan_run
from posmi_core.numerics.devices import resolve_device
from posmi_core.queries import label_text
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace


def train(
    corpus: Corpus,
    method: str = DEFAULT_METHOD,
    *,
    name: str | None = None,
    device: str = "auto",
    threads: int | None = None,
    workspace: Workspace | None = None,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Train to the end and return the stored run. Ctrl-C keeps it for `resume`.

    settings: those of the method, such as clusters, seed and effort.
    """
    plan = plan_run(corpus, method, settings, device, threads)
    for notice in plan.notices:
        warnings.warn(notice, stacklevel=2)
    return wait_for(*start_run(workspace or Workspace(), plan, name), progress=progress)


def resume(run: Run, *, progress: bool = True) -> Run:
    """Finish a run that was stopped or interrupted."""
    return wait_for(run, continue_run(run), progress=progress)


def load_run(reference: str, workspace: Workspace | None = None) -> Run:
    """Find a stored run by its id, its name, or the start of its id."""
    return (workspace or Workspace()).run(reference)


def tag(
    run: Run, text: str | Corpus | Sequence[Sequence[str]], *, device: str = "cpu"
) -> list[list[tuple[str, str]]]:
    """A list of (word, label) for each sentence. A label is a cluster's name, or its number.

    text: a string, which is split into sentences and words; a corpus; or lists of words.
    """
    if isinstance(text, str):
        corpus = read_corpus(
            Upload("the text", text.encode()),
            format="text",
            word_characters=run.corpus.word_characters,
        )
    elif isinstance(text, Corpus):
        corpus = text
    elif any(isinstance(sentence, str) for sentence in text):
        raise PosmiError("Give one string, or a list of words for each sentence.")
    else:
        corpus = corpus_from_sentences(text)
    names = run.cluster_names
    labels = [
        names[label] for label in label_text(run, corpus.text, resolve_device(device)).tolist()
    ]
    return [
        list(zip(corpus.text.spell(start, stop), labels[start:stop], strict=True))
        for start, stop in corpus.text.spans()
    ]


def gradient_bias(
    run: Run,
    batch_sizes: str | Iterable[int] | None = None,
    *,
    control: bool = False,
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """The bias and noise of minibatch gradients: a row per objective and batch size.

    control: add the cross-entropy term alone, whose bias is zero.
    settings: parameters, weights, batching, partitions, moving_average and seed.
    """
    sweep = plan_sweep(run, BiasSettings.parse(settings), batch_sizes)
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
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """A row per number of clusters: information (bits), stability (percent), and suggested."""
    grid = cluster_counts.plan_sweep(workspace or Workspace(), corpus, counts, seeds)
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
    scheduler: str | None = None,
    workers: int | None = None,
    workspace: Workspace | None = None,
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Train a grid. Returns a row per corpus and variant, with each measure's mean and `_sd`.

    settings: each applies to the methods that have it. A list of values gives a variant for each.
    """
    values = {"methods": [methods] if isinstance(methods, str) else methods, "settings": settings}
    design = Design.parse(values | {"seeds": seeds, "preset": preset, "held_out": held_out})
    executor = executor_for(scheduler, workers)
    draft = draft_experiment([corpora] if isinstance(corpora, Corpus) else corpora, design)
    cells = run_grid(draft.store(workspace or Workspace()), executor, progress)
    for error in cells["error"].dropna().unique():
        warnings.warn(f"A run failed. {error}", stacklevel=2)
    return tables.summarise(cells)
