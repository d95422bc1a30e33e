"""A finished run's scores on text that it was not trained on. They are kept, as tagging is slow."""

from contextlib import suppress
from pathlib import Path

from posmi_core.corpus.text import Corpus
from posmi_core.errors import PosmiError
from posmi_core.queries import all_scores
from posmi_core.store.run import Run
from posmi_core.store.versions import Record


class _Scores(Record):
    scores: dict[str, float]


def _path(run: Run, digest: str) -> Path:
    return run.layout.derived(run.id) / f"held-out-{digest}.json"


def held_out_scores(run: Run, digest: str) -> dict[str, float]:
    """Those that are stored."""
    with suppress(PosmiError):
        scores = _Scores.load(_path(run, digest)).scores
        return {f"held_out_{name}": value for name, value in scores.items()}
    return {}


def score_held_out(run: Run, corpus: Corpus) -> None:
    (path := _path(run, corpus.digest)).parent.mkdir(parents=True, exist_ok=True)
    _Scores(scores=all_scores(run, corpus, edited=False)).save(path, durable=False)
