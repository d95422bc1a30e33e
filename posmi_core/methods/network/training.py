"""Minibatch training of the network."""

import math
from collections.abc import Iterator
from functools import partial

import torch
from torch import Tensor

from posmi_core import objectives
from posmi_core.corpus.text import Text
from posmi_core.methods.base import (
    Cost,
    Implementation,
    Resources,
    Snapshot,
)
from posmi_core.methods.network import compiled, model
from posmi_core.methods.network.batches import Batch, Batches, Stream, random_stream
from posmi_core.methods.network.memory import estimate_memory
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.network.tagger import WEIGHTS, NetworkTagger
from posmi_core.methods.state import State
from posmi_core.numerics.devices import computing
from posmi_core.support.errors import PosmiError

TOKENS_PER_SNAPSHOT = 2_000
EARLY_STEP = 100
AVERAGES, JOINT = "adam/", "joint"

Objective = str | objectives.Function  # a key of OBJECTIVES, or a registered one


def classify(weights: model.Weights, batch: Batch, threads: int = 1) -> tuple[Tensor, Tensor]:
    """(B, K) log q and log p. The two embedding tables hold only the batch's rows."""
    table, states = weights["words"], None
    if batch.spellings:
        states = model.spelling_states(weights, weights["characters"], batch.spellings, threads)
        states = states.index_select(0, model.on_device(batch.spelled, table))
    targets = table.index_select(0, model.on_device(batch.targets, table))
    contexts = table.index_select(0, model.on_device(batch.contexts.ravel(), table))
    return (
        model.word_log_probabilities(weights, targets, states),
        model.context_log_probabilities(weights, contexts.view(len(targets), -1, table.shape[1])),
    )


class _Trainer:
    """The weights as they change."""

    def __init__(
        self,
        objective: Objective,
        text: Text,
        settings: NetworkSettings,
        resources: Resources,
        state: State | None,
    ) -> None:
        self.objective, self.text = objective, text
        self.settings, self.resources = settings, resources
        self.batches = Batches(text, settings)
        self.steps = settings.iterations or settings.epochs * self.batches.per_epoch
        self.early = min(EARLY_STEP, math.ceil(self.steps / 10))
        if state is None:
            rng = random_stream(settings.seed, Stream.WEIGHTS)
            weights = model.initial_weights(text, settings, resources.vectors, rng)
            state = State(0, {WEIGHTS + name: array for name, array in weights.items()})
        self.step = state.step
        self.weights = _load(state, resources.device, WEIGHTS)
        self.averages = _load(state, resources.device, AVERAGES) or {
            name: weight.new_zeros(2, *weight.shape) for name, weight in self.weights.items()
        }
        # The table of both classifiers' labels, counted over past minibatches as they fade.
        self.joint = self.weights["words"].new_zeros(settings.clusters, settings.clusters)
        self.joint = _load(state, resources.device, JOINT).get("", self.joint)

    def advance(self) -> Tensor:
        """Train up to the next snapshot. Returns the mean of the minibatch objectives."""
        stride = max(1, TOKENS_PER_SNAPSHOT * self.batches.per_epoch // len(self.text))
        stop = min((self.step // stride + 1) * stride, self.steps)
        stop = min(x for x in (stop, self.early, self.settings.warm_start) if x > self.step)
        with computing():
            return torch.stack([self._take_step() for _ in range(self.step, stop)]).mean()

    def _take_step(self) -> Tensor:
        batch, table = self.batches.draw(self.step), self.weights["words"]
        rows = {"words": model.on_device(batch.rows, table)}
        if batch.spellings:
            rows["characters"] = model.on_device(batch.spellings.characters, table)
        used = {
            name: (weight.index_select(0, rows[name]) if name in rows else weight.detach())
            for name, weight in self.weights.items()
        }
        with torch.enable_grad():
            leaves = [weight.requires_grad_() for weight in used.values()]
            value, climbed = self._objective(*classify(used, batch, self.resources.threads))
            gradients = torch.autograd.grad(-climbed, leaves, materialize_grads=True)
        self.step += 1
        for name, gradient in zip(used, gradients, strict=True):
            weight, rate = self.weights[name], self.settings.learning_rate
            compiled.descend(weight, self.averages[name], gradient, self.step, rate, rows.get(name))
        return value.detach()

    def _objective(self, log_q: Tensor, log_p: Tensor) -> tuple[Tensor, Tensor]:
        """The run's own objective on a minibatch, and the one whose gradient is followed."""
        of_batch = estimate = objectives.moments(log_q, log_p)
        if decay := self.settings.moving_average:
            self.joint.mul_(decay).add_(of_batch.joint.detach(), alpha=len(log_q))
            # The value is the average's, and the gradient flows through this minibatch alone.
            shift = self.joint / self.joint.sum() - of_batch.joint.detach()
            estimate = of_batch._replace(joint=of_batch.joint + shift)
        if isinstance(self.objective, str):
            value = objectives.OBJECTIVES[self.objective](estimate)
        else:
            value = objectives.evaluate(self.objective, log_q, log_p)
        warming_up = self.step < self.settings.warm_start
        return value, objectives.variational(of_batch) if warming_up else value

    def snapshot(self, values: dict[str, float]) -> Snapshot:
        return Snapshot(
            self.step,
            self.steps,
            self.batches.tokens_before(self.step),
            values,
            tagger=partial(self._tagger, self.step),
            state=partial(self._state, self.step),
            milestone={0: "initial", self.early: "early"}.get(self.step),
        )

    def _tagger(self, step: int) -> NetworkTagger:
        self._check_current(step)
        weights = {name: weight.clone() for name, weight in self.weights.items()}
        return NetworkTagger(self.text, self.settings, self.resources, weights, self.objective)

    def _state(self, step: int, resumable: bool) -> State:
        self._check_current(step)
        tensors = {WEIGHTS + name: weight for name, weight in self.weights.items()}
        if resumable and 0 < step < self.steps:
            tensors |= {AVERAGES + name: value for name, value in self.averages.items()}
            tensors[JOINT] = self.joint
        return State(step, {name: t.to("cpu", copy=True).numpy() for name, t in tensors.items()})

    def _check_current(self, step: int) -> None:
        if step != self.step:
            raise RuntimeError(f"Training has moved on from the snapshot of step {step}.")


def _load(state: State, device: str, prefix: str) -> dict[str, Tensor]:
    return {
        name.removeprefix(prefix): torch.from_numpy(array).to(device, copy=True)
        for name, array in sorted(state.arrays.items())
        if name.startswith(prefix)
    }


def train(
    objective: Objective,
    text: Text,
    settings: NetworkSettings,
    resources: Resources,
    state: State | None = None,
) -> Iterator[Snapshot]:
    with computing():
        trainer = _Trainer(objective, text, settings, resources, state)
    del state
    yield trainer.snapshot({})
    while trainer.step < trainer.steps:
        yield trainer.snapshot({"batch_objective": trainer.advance().item()})


def restore(
    objective: Objective, text: Text, settings: NetworkSettings, resources: Resources, state: State
) -> NetworkTagger:
    with computing():
        weights = _load(state, resources.device, WEIGHTS)
    shapes = model.weight_shapes(text, settings, weights["words"].shape[-1])
    if {name: weight.shape for name, weight in weights.items()} != shapes:
        raise ValueError("The weights have the wrong shapes.")
    return NetworkTagger(text, settings, resources, weights, objective)


def implementation(objective: Objective) -> Implementation:
    def cost(text: Text, settings: NetworkSettings, resources: Resources) -> Cost:
        if settings.moving_average and not isinstance(objective, str):
            raise PosmiError(
                "A registered objective sees each minibatch alone, so it has no moving average."
            )
        return estimate_memory(text, settings, resources)

    return Implementation(partial(train, objective), partial(restore, objective), cost)
