"""A finished run's scores on text that it was not trained on. They are kept, as tagging is slow."""

from contextlib import suppress

from posmi_core.corpus.text import Corpus
from posmi_core.store.final_scores import folder_of
from posmi_core.store.run import Run
from posmi_core.store.versions import Record
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.tables import Scored


class _Scores(Record):
    scores: dict[str, float]


def held_out_scores(run: Run, digest: str) -> dict[str, float]:
    """A run's stored scores on the corpus with this digest. Empty if it has not been scored."""
    of_format_1 = run.layout.derived(run.id)
    for folder in (folder_of(run.layout, run.id), of_format_1):
        with suppress(PosmiError):
            scores = _Scores.load(folder / f"held-out-{digest}.json").scores
            return {f"held_out_{name}": value for name, value in scores.items()}
    return {}


def score_held_out(run: Run, corpus: Corpus) -> None:
    scores = _Scores(
        scores=Scored(run.session, corpus, edited=False).all_scores() if corpus.gold else {}
    )
    folder_of(run.layout, run.id).mkdir(parents=True, exist_ok=True)
    scores.save(folder_of(run.layout, run.id) / f"held-out-{corpus.digest}.json")
