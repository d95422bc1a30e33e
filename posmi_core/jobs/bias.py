"""Sweeps of gradient bias over batch sizes: a job that stores each point as it is measured."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from posmi_core.analysis.bias.findings import nearest_size
from posmi_core.analysis.bias.partitions import actual_size
from posmi_core.analysis.bias.settings import BiasSettings, default_sizes, parse_sizes
from posmi_core.methods import IMPORTED, absence, find_method
from posmi_core.methods.base import Method
from posmi_core.numerics.devices import computing
from posmi_core.numerics.threads import in_parallel
from posmi_core.store.checkpoints import MODEL
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.store.versions import Record
from posmi_core.support.errors import PosmiError, quote
from posmi_core.support.job_pool import JOBS, Job

if TYPE_CHECKING:
    from posmi_core.analysis.bias.measurement import Measurement

MOST_TO_DOUBLE = 2**29  # bytes; two batch sizes are measured at once if one takes less
FIRST_COLUMNS = ["objective", "batch_size", "bias", "noise", "gradient_norm"]


class Point(Record):
    """What was measured at one batch size: a row for each objective, and for each cluster."""

    objectives: list[dict[str, Any]]
    clusters: list[dict[str, Any]]


@dataclass(frozen=True)
class Sweep:
    """A measurement of bias at several batch sizes.

    Each size is stored as it is measured, so a sweep that is repeated or extended reuses it.
    """

    run: Run
    step: int  # of the weights
    variants: tuple[BiasSettings, ...]  # which differ in their moving average only
    sizes: tuple[int, ...]
    registered: tuple[Method, ...] = ()  # objectives to measure beside posmi's own

    @property
    def job(self) -> Job | None:
        return JOBS.get(self._key)

    @property
    def complete(self) -> bool:
        return not self._missing()

    def table(self, part: Literal["objectives", "clusters"] = "objectives") -> pd.DataFrame:
        """What has been measured so far, by batch size."""
        rows = [
            {"batch_size": size, **row, **settings.model_dump(), "step": self.step}
            for settings in self.variants
            for size in self.sizes
            if (point := self._stored(settings, size))
            for row in getattr(point, part)
        ]
        table = pd.DataFrame(rows)
        first = [name for name in FIRST_COLUMNS if name in table]
        return table[[*first, *table.columns.drop(first)]]

    def start(self) -> Job:
        return JOBS.submit(self._key, self._measure, title=f"Gradient bias of {self.run.name}")

    def stop(self) -> None:
        JOBS.stop(self._key)

    @property
    def _key(self) -> str:
        return self.run.job_key(f"bias {self.step} {self.variants} {self.sizes} {self._suffix}")

    @property
    def _suffix(self) -> str:
        """What tells a sweep with registered objectives from others, in its files' names."""
        known = [(one.name, one.version, one.registration) for one in self.registered]
        return f"-{hashlib.sha256(repr(known).encode()).hexdigest()[:8]}" if known else ""

    def _path(self, settings: BiasSettings, size: int) -> Path:
        name = "-".join(map(str, (*settings.model_dump().values(), self.step, size)))
        return self.run.layout.derived(self.run.id) / "bias" / f"{name}{self._suffix}.json"

    def _stored(self, settings: BiasSettings, size: int) -> Point | None:
        with suppress(PosmiError):
            return Point.load(self._path(settings, size))
        return None

    def _missing(self) -> list[tuple[BiasSettings, int]]:
        """What is left to measure: the run's batch size first, then the largest and quickest."""
        nearest = nearest_size(list(self.sizes), self.run.record.settings["batch_size"])
        sizes = sorted(self.sizes, key=lambda size: (size != nearest, -size))
        pairs = [(settings, size) for settings in self.variants for size in sizes]
        return [pair for pair in pairs if self._stored(*pair) is None]

    def _measure(self, job: Job) -> None:
        from posmi_core.analysis.bias.measurement import Measurement

        missing, total = self._missing(), len(self.variants) * len(self.sizes)
        job.fraction, run = 1 - len(missing) / total, self.run
        for settings in dict.fromkeys(settings for settings, _ in missing):
            job.end_if_stopping()
            with computing(run.record.threads):
                classifiers = run.tagger(milestone=_milestone(settings), edited=False).classifiers()
                functions = {
                    one.name: one.objective
                    for one in self.registered
                    if one.objective and not settings.moving_average
                }
                measurement = Measurement(
                    classifiers, run.corpus.text, settings, job.end_if_stopping, functions
                )
            sizes = [size for wanted, size in missing if wanted == settings]
            threads = 1 if measurement.memory > MOST_TO_DOUBLE else 2
            for _ in in_parallel(partial(self._store_point, measurement, settings), sizes, threads):
                job.fraction += 1 / total

    def _store_point(self, measurement: "Measurement", settings: BiasSettings, size: int) -> None:
        with computing(self.run.record.threads):
            objectives, clusters = measurement.at(size)
        (path := self._path(settings, size)).parent.mkdir(parents=True, exist_ok=True)
        Point(objectives=objectives, clusters=clusters).save(path, durable=False)


def _milestone(settings: BiasSettings) -> str:
    return MODEL if settings.weights == "trained" else settings.weights


def plan_sweep(
    run: Run,
    settings: BiasSettings,
    sizes: str | Iterable[int] | None = None,
    decays: Sequence[float] = (),
    objectives: Sequence[str] = (),
) -> Sweep:
    """Check a request for a measurement, and return its sweep.

    decays: moving averages to measure as well as that of the settings.
    objectives: registered ones to measure as well as the run's own.
    """
    if absent := absence(run.record.method, run.record.package):
        raise PosmiError(absent)
    methods = [
        find_method(name)
        for name in dict.fromkeys([run.record.method, *objectives])
        if name != IMPORTED
    ]
    if unfit := [one.name for one in methods if one.name in objectives and not one.has_gradients]:
        raise PosmiError(f"The method {unfit[0]} is not an objective.")
    if not run.method.has_gradients:
        raise PosmiError(
            f"The method {run.method.name} has no minibatch gradients to measure. "
            "Train a run with the method variational."
        )
    if run.record.from_model_file:
        raise PosmiError(
            "Gradients need the text that a model was trained on, which its file lacks."
        )
    name, milestone, text = quote(run.name), _milestone(settings), run.corpus.text
    if milestone == MODEL and run.state in ACTIVE:
        raise PosmiError(
            f"The run {name} is still training. Wait for it, or choose initial or early weights."
        )
    if not run.model_path(milestone).exists():
        raise PosmiError(f"The run {name} is {run.state}, with no {settings.weights} weights yet.")
    if sizes is None:
        asked = default_sizes(len(text), run.record.settings["batch_size"])
    else:
        asked = parse_sizes(sizes, len(text))
    others = (BiasSettings.parse(settings.model_dump() | {"moving_average": x}) for x in decays)
    return Sweep(
        run,
        run.checkpoint(milestone)["step"],
        tuple(dict.fromkeys((settings, *others))),
        tuple(sorted({actual_size(text, size, settings.batching) for size in asked})),
        tuple(method for method in methods if method.objective),
    )
