"""From a Plan to snapshots, which a job stores, or straight to a Model."""

import math
from collections.abc import Callable, Iterator, Mapping

from posmi_core.methods.base import Snapshot
from posmi_core.methods.state import State
from posmi_core.model.log import EditLog
from posmi_core.model.model import Model
from posmi_core.model.planning import Plan
from posmi_core.model.trained import TrainedModel
from posmi_core.support.errors import PosmiError


def snapshots(plan: Plan, state: State | None = None) -> Iterator[Snapshot]:
    """Yield a training's snapshots. The last has `step == steps`. state: where to go on from."""
    text = plan.corpus.text
    for snapshot in plan.method.load().train(text, plan.settings, plan.resources, state):
        check_finite(snapshot.values, snapshot.step)
        yield snapshot
        if snapshot.step == snapshot.steps:
            return
        del snapshot  # which may hold on to memory that the method no longer needs
    raise RuntimeError("The method ended before its last step.")


def fit_plan(plan: Plan, observe: Callable[[Snapshot], object]) -> Model:
    """Train in memory. observe: is shown each snapshot."""
    milestones = {}
    for snapshot in snapshots(plan):
        observe(snapshot)
        if snapshot.milestone:
            milestones[snapshot.milestone] = snapshot.state(False)
        if snapshot.step == snapshot.steps:
            state = snapshot.state(False)
            check_finite(snapshot.tagger().measure(), snapshot.step)
    return Model(
        trained_model(plan, state), EditLog(plan.names), plan.corpus, milestones=milestones
    )


def trained_model(plan: Plan, state: State) -> TrainedModel:
    """Return the model that a plan has led to, from its last state."""
    return TrainedModel(
        plan.method,
        plan.settings,
        plan.corpus.text,
        plan.corpus.splitting,
        plan.names,
        lambda: state,
        plan.marks,
        plan.resources.dictionary,
        plan.resources.threads,
    )


def check_finite(values: Mapping[str, float], step: int) -> None:
    if not all(map(math.isfinite, values.values())):
        raise PosmiError(
            f"The objective stopped being a finite number at step {step:,}. "
            "Train again with other settings, such as a lower learning rate."
        )
