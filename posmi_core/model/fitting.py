"""From a Plan to snapshots. Both `fit` and a stored run's job draw them from here."""

import math
from collections.abc import Iterator, Mapping

from posmi_core.errors import PosmiError
from posmi_core.methods.base import Snapshot, State
from posmi_core.model.planning import Plan


def snapshots(plan: Plan, state: State | None = None) -> Iterator[Snapshot]:
    """The last has `step == steps`. state: where to go on from."""
    text = plan.corpus.text
    for snapshot in plan.method.load().train(text, plan.settings, plan.resources, state):
        check_finite(snapshot.values, snapshot.step)
        yield snapshot
        if snapshot.step == snapshot.steps:
            return
    raise RuntimeError("The method ended before its last step.")


def check_finite(values: Mapping[str, float], step: int) -> None:
    if not all(map(math.isfinite, values.values())):
        raise PosmiError(
            f"The objective stopped being a finite number at step {step:,}. "
            "Train again with other settings, such as a lower learning rate."
        )
