"""What follows from a run or a corpus: stored or remembered, and recomputed when missing."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from posmi_core.analysis.lexicon import Lexicon
from posmi_core.analysis.tables import with_names
from posmi_core.analysis.words import word_table
from posmi_core.corpus.text import Floats, Text
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.tagger import Tagger
from posmi_core.model.corrections import Corrections
from posmi_core.store.run import Revision, Run
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError


def keep(path: Path, arrays: dict[str, np.ndarray], step: int | None = None) -> None:
    """Store what can be computed again, if the disk allows."""
    with suppress(OSError, PosmiError):
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.save_arrays(path, arrays, step, durable=False)


def shared_path(run: Run, name: str) -> Path:
    return run.layout.derived(run.record.corpus) / f"{name}.safetensors"


def remember(run: Run, name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """An array that all runs on a corpus share. It is kept if the disk allows."""
    with suppress(PosmiError, KeyError):
        return disk.load_arrays(shared_path(run, name))[0]["array"]
    array = compute()
    keep(shared_path(run, name), {"array": array})
    return array


def _vectors_path(run: Run) -> Path:
    return run.layout.derived(run.id) / "vectors.safetensors"


def save_word_vectors(run: Run, step: int, tagger: Tagger, text: Text) -> Floats:
    """Keep the vectors, at half precision, if the disk allows. Returns them either way."""
    vectors = unit_rows(tagger.word_vectors(text.words)).astype(np.float16)
    keep(_vectors_path(run), {"vectors": vectors}, step)
    return vectors


def word_vectors(run: Run) -> Floats:
    """(V, D) unit vectors of the stored model, by word id."""
    return _word_vectors(run, run.checkpoint()["step"])


@lru_cache(maxsize=3)
def _word_vectors(run: Run, step: int) -> Floats:
    with suppress(PosmiError):
        arrays, stored_step = disk.load_arrays(_vectors_path(run))
        if stored_step == step:
            return unit_rows(arrays["vectors"])
    return unit_rows(save_word_vectors(run, step, run.tagger(edited=False), run.corpus.text))


def words_of(run: Run) -> pd.DataFrame:
    """The `word_table` of the stored model."""
    return _words_of(run.revision).copy(deep=False)


@lru_cache(maxsize=4)
def _words_of(revision: Revision) -> pd.DataFrame:
    run, corrections = revision.run, revision.edits()[1]
    labels, sure = run.labels_under(corrections), run.confidence_under(corrections)
    return with_names(word_table(run.corpus, labels, sure), corrections.names)


@lru_cache(maxsize=2)
def _word_posteriors(run: Run, step: int) -> Floats:
    return run.tagger(edited=False).word_posteriors(run.corpus.text)


def lexicon_under(run: Run, corrections: Corrections) -> Lexicon:
    text = run.corpus.text
    if corrections.taught:
        posteriors, sure = run.tutor.outcome(corrections).posteriors, None
    else:
        trained, sure = (
            _word_posteriors(run, run.checkpoint()["step"]),
            run.confidence(edited=False),
        )
        posteriors = corrections.reroute(trained, *corrections.word_routes(text))
    return Lexicon(
        run.corpus,
        run.labels_under(corrections),
        tuple(corrections.names),
        posteriors,
        word_vectors(run),
        sure,
        corrections.pins,
        corrections.targets(text) >= 0,
    )


def lexicon_of(run: Run) -> Lexicon:
    return _lexicon_of(run.revision)


@lru_cache(maxsize=3)
def _lexicon_of(revision: Revision) -> Lexicon:
    return lexicon_under(revision.run, revision.edits().corrections)


def supervised_accuracies(run: Run, wait: bool = True) -> dict[int, float]:
    """Of the run's corpus, by the number of tagged sentences. Without `wait`, only if stored."""
    if not wait and not shared_path(run, "supervised").exists():
        return {}

    def compute() -> np.ndarray:
        from posmi_core.analysis.references import supervised_accuracies

        return np.array(list(supervised_accuracies(run.corpus).items())).reshape(-1, 2)

    return {int(size): float(value) for size, value in remember(run, "supervised", compute)}
