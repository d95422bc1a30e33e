"""From a Plan to snapshots, which a job stores, or straight to a Model."""

import math
from collections.abc import Callable, Iterator, Mapping

from posmi_core.methods.base import Snapshot
from posmi_core.methods.state import State
from posmi_core.model.corrections import Corrections
from posmi_core.model.model import Model
from posmi_core.model.planning import Plan
from posmi_core.support.errors import PosmiError


def snapshots(plan: Plan, state: State | None = None) -> Iterator[Snapshot]:
    """The last has `step == steps`. state: where to go on from."""
    text = plan.corpus.text
    for snapshot in plan.method.load().train(text, plan.settings, plan.resources, state):
        check_finite(snapshot.values, snapshot.step)
        yield snapshot
        if snapshot.step == snapshot.steps:
            return
    raise RuntimeError("The method ended before its last step.")


def fit_plan(plan: Plan, observe: Callable[[Snapshot], None]) -> Model:
    for snapshot in snapshots(plan):
        observe(snapshot)
        if snapshot.step == snapshot.steps:
            tagger = snapshot.tagger()
            check_finite(tagger.measure(), snapshot.step)
    return Model(
        plan.method,
        plan.settings,
        plan.corpus.text,
        lambda device: tagger,
        Corrections(plan.names),
        plan.resources.dictionary,
        plan.corpus.splitting,
        plan.marks,
    ).detached()


def check_finite(values: Mapping[str, float], step: int) -> None:
    if not all(map(math.isfinite, values.values())):
        raise PosmiError(
            f"The objective stopped being a finite number at step {step:,}. "
            "Train again with other settings, such as a lower learning rate."
        )
