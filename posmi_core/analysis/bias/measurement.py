"""Everything that is measured at one batch size."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from posmi_core.analysis.bias.estimates import BiasEstimate
from posmi_core.analysis.bias.gradients import Gradients, GroupLosses, TableGradients
from posmi_core.analysis.bias.partitions import Partition, draw_partition, whole
from posmi_core.analysis.bias.settings import BiasSettings
from posmi_core.analysis.bias.theorem import FORMULAS, Theorem
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.classifiers import Classifiers
from posmi_core.objectives import Function
from posmi_core.support import limits

NOISE_SAMPLE = 32  # minibatches, spread over the partitions
MARGINAL_SAMPLE = 500  # minibatches of each partition
QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}

Table = list[dict[str, Any]]


class PartitionPass(NamedTuple):
    """One pass over a partition. Means weigh each minibatch by its size."""

    gradient: TableGradients  # the mean
    values: Floats  # (n,) the mean objectives
    marginals: Floats  # (S, K) of the first minibatches
    sizes: Ints  # (S,) of those
    sampled: list[GroupLosses]


class Measurement:
    """Measures the bias and the noise of minibatch gradients, at one set of weights."""

    def __init__(
        self,
        classifiers: Classifiers,
        text: Text,
        settings: BiasSettings,
        check_stop: Callable[[], None] = lambda: None,
        functions: Mapping[str, Function] | None = None,
    ) -> None:
        """check_stop: is called often, and may raise. functions: registered objectives."""
        self._text, self._settings, self._check_stop = text, settings, check_stop
        self._gradients = gradients = Gradients(
            classifiers, text, settings.parameters, functions or {}
        )
        tables = sum(part.numel() for part in gradients.zeros(1))
        vectors = classifiers.size(settings.parameters) * (settings.partitions // 2 + 6)
        advice = "Choose fewer parameters or partitions, or a run with fewer clusters."
        per_token = 6 + 12 * gradients.clusters * bool(functions)
        # In bytes, for `at`.
        self.memory = 8 * (len(gradients.names) * (4 * tables + vectors) + per_token * len(text))
        limits.check_memory(self.memory, advice)
        self._whole = self._pass_over(whole(text), 0, [])
        self.full_gradient = gradients.of_parameters(self._whole.gradient)  # (n, P)
        applies = settings.theorem_applies
        self._theorem = Theorem(text, gradients.clusters, gradients.outputs) if applies else None

    def epsilon(self, partition: Partition) -> Tensor:
        """(n, P) the full gradient less the mean of the minibatches' gradients."""
        return self._epsilon(self._pass_over(partition, self._settings.moving_average, []))

    def closed_forms(self, partition: Partition) -> Tensor:
        """(2, P) ε by the theorem's two formulas; (0, P) where they do not apply."""
        if self._theorem is None:
            return self.full_gradient[:0]
        rows = self._gradients.zeros(len(FORMULAS))
        return self._gradients.of_parameters(
            rows._replace(log_q=self._theorem.epsilon(partition, self._check_stop))
        )

    def partitions(self, size: int) -> Iterator[tuple[Partition, Ints]]:
        """Random partitions, each with a sample of its minibatches in proportion to their size."""
        settings = self._settings
        for number in range(settings.partitions):
            rng = np.random.default_rng([settings.seed, size, number])
            partition = draw_partition(self._text, size, settings.batching, rng)
            places = rng.integers(len(self._text), size=-(-NOISE_SAMPLE // settings.partitions))
            if len(partition) == 1:  # the one batch is always the same
                yield partition, np.zeros(1, dtype=int)
                return
            yield partition, np.searchsorted(partition.bounds, places, side="right") - 1

    def at(self, size: int) -> tuple[Table, Table]:
        """A row per loss, and a row per cluster. All losses see the same partitions."""
        measured = [BiasEstimate(gradient) for gradient in self.full_gradient]
        predicted = [BiasEstimate(gradient) for gradient in self.full_gradient[: len(FORMULAS)]]
        squares, gaps, seen = list[Floats](), [], []
        for partition, sample in self.partitions(size):
            result = self._pass_over(partition, self._settings.moving_average, sample.tolist())
            epsilon, closed = self._epsilon(result), self.closed_forms(partition)
            for series, vectors in ((measured, epsilon), (predicted, closed)):
                for one, vector in zip(series, vectors, strict=False):
                    one.add(vector)
            gaps.append((closed - epsilon[: len(closed)]).norm(dim=1).numpy())
            mean = self.full_gradient - epsilon
            squares += [self._squared_distance(step, mean) for step in result.sampled]
            seen.append((result.values, result.marginals, result.sizes))
        values, marginals, sizes = zip(*seen, strict=True)
        noise, value_bias = np.sqrt(np.mean(squares, 0)), np.mean(values, 0) - self._whole.values
        gap, rows = np.max(gaps, 0), []
        for i, name in enumerate(self._gradients.names):
            rows.append(
                {"objective": name, "noise": float(noise[i])}
                | measured[i].summary()
                | {"value": float(self._whole.values[i]), "value_bias": float(value_bias[i])}
                | {"theorem": predicted[i].summary()["bias"] if i < len(gap) else None}
                | {"theorem_gap": float(gap[i]) if i < len(gap) else None}
            )
        return rows, self._clusters(np.concatenate(marginals), np.concatenate(sizes))

    def _pass_over(self, partition: Partition, decay: float, sample: list[int]) -> PartitionPass:
        total, n = self._gradients.zeros(), len(self._text)
        values, marginals, sampled = np.zeros(len(self._gradients.names)), [], []
        for step in self._gradients.steps(partition, decay):
            self._check_stop()
            first, sizes = step.group.first, step.group.sizes
            values += self._gradients.gather(step, total, 1 / n).numpy() @ sizes / n
            sampled += [step.only(k - first) for k in sample if 0 <= k - first < len(sizes)]
            if first < MARGINAL_SAMPLE:
                marginals.append(step.marginals[: MARGINAL_SAMPLE - first])
        sizes = np.diff(partition.bounds[: MARGINAL_SAMPLE + 1])
        return PartitionPass(total, values, torch.cat(marginals).numpy(), sizes, sampled)

    def _epsilon(self, result: PartitionPass) -> Tensor:
        return self._gradients.of_parameters(self._whole.gradient.minus(result.gradient))

    def _squared_distance(self, step: GroupLosses, mean: Tensor) -> Floats:
        self._check_stop()
        rows = self._gradients.zeros()
        self._gradients.gather(step, rows, 1 / int(step.group.sizes[0]))
        return self._gradients.of_parameters(rows).sub_(mean).square_().sum(1).numpy()

    def _clusters(self, marginals: Floats, sizes: Ints) -> Table:
        levels = list(QUANTILES.values())
        quantiles = np.quantile(marginals, levels, axis=0, method="inverted_cdf", weights=sizes)
        absent = np.average(marginals * sizes[:, None] < 0.5, axis=0, weights=sizes)
        return [
            {"cluster": z, "share": float(share), "absent": float(absent[z])}
            | dict(zip(QUANTILES, quantiles[:, z].tolist(), strict=True))
            for z, share in enumerate(self._whole.marginals[0])
        ]
