"""Minibatch gradients at fixed weights, by autograd through the objectives that training uses.

A loss is a negated objective. Every method here handles all of `LOSSES` at once, along the
first axis, and after them any registered functions. Gradients are gathered per row of the
classifiers' two tables, in float64.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from posmi_core import objectives
from posmi_core.analysis.bias.partitions import PADDING, BatchGroup, Partition
from posmi_core.analysis.bias.settings import CONTROL
from posmi_core.corpus.text import Ints, Text
from posmi_core.methods.classifiers import Classifiers, Parameters
from posmi_core.objectives import Moments

LOSSES: dict[str, Callable[[Moments], Tensor]] = objectives.OBJECTIVES | {
    CONTROL: lambda batch: -batch.cross_entropy
}
LEAST_LOG = -300.0  # so that a product of two probabilities never rounds to zero
PADDING_LOG = -1e4  # exactly zero as a probability, yet finite
MOST_KEPT = 2**25  # floats of log p; past that, each pass computes them again


class TableGradients(NamedTuple):
    """n gradients with respect to the classifiers' two tables. One not needed has no rows."""

    log_q: Tensor  # (n, V, K)
    context_logits: Tensor  # (n, R, K)

    def minus(self, other: "TableGradients") -> "TableGradients":
        return TableGradients(*(ours - theirs for ours, theirs in zip(self, other, strict=True)))


class GroupLosses(NamedTuple):
    """The objectives and their slopes on the B minibatches of a group."""

    group: BatchGroup
    marginals: Tensor  # (B, K) each one's own mean of q
    values: Tensor  # (n, B) the objectives
    slopes: Sequence[tuple[Tensor | None, ...]]  # of each loss in each of the Moments that it uses

    def only(self, row: int) -> "GroupLosses":
        one, group = slice(row, row + 1), self.group
        return GroupLosses(
            BatchGroup(group.first + row, group.sizes[one], [rows[one] for rows in group.pieces]),
            self.marginals[one],
            self.values[:, one],
            [tuple(x if x is None else x[one] for x in loss) for loss in self.slopes],
        )


class Gradients:
    """Computes the gradients of every loss on any minibatches of a text."""

    def __init__(
        self,
        classifiers: Classifiers,
        text: Text,
        parameters: Parameters,
        functions: Mapping[str, objectives.Function],
    ) -> None:
        self.names, self._functions = [*LOSSES, *functions], list(functions.values())
        self.text, self._classifiers, self._parameters = text, classifiers, parameters
        self.log_q = classifiers.word_logits.log_softmax(1).clamp_min(LEAST_LOG)  # (V, K)
        self.clusters, self._q = self.log_q.shape[1], self.log_q.exp()
        self._of_q, self._of_p = parameters != "p", parameters not in ("q-output", "q")
        self._kept_log_p = None
        if len(text) * self.clusters <= MOST_KEPT:
            blocks = np.array_split(np.arange(len(text)), len(text) // 10_000 + 1)
            self._kept_log_p = torch.cat([*map(self._log_p, blocks)])

    def zeros(self, count: int = 0) -> TableGradients:
        count = count or len(self.names)
        tables = (self.log_q, self._of_q), (self._classifiers.context_logits, self._of_p)
        return TableGradients(
            *(x.new_zeros(count, len(x) * needed, self.clusters) for x, needed in tables)
        )

    def outputs(self, positions: Ints) -> tuple[Tensor, Tensor]:
        """(B, L, K) log q and log p."""
        flat = positions.ravel().clip(min=0)
        log_q = self.log_q.index_select(0, self._words(flat))
        if self._kept_log_p is None:
            log_p = self._log_p(flat)
        else:
            log_p = self._kept_log_p.index_select(0, torch.from_numpy(flat))
        padding = torch.from_numpy(np.flatnonzero(positions == PADDING))
        log_q[padding] = log_p[padding] = PADDING_LOG
        return log_q.view(*positions.shape, -1), log_p.view(*positions.shape, -1)

    def steps(self, partition: Partition, decay: float = 0) -> Iterator[GroupLosses]:
        """With a decay, each objective is taken at the moving average of the joint table."""
        carried = np.zeros((self.clusters, self.clusters))
        for group in partition.groups(self.clusters):
            pieces = ((rows.shape[1], self.outputs(rows)) for rows in group.pieces)
            padded = objectives.pooled((size, objectives.moments(*x)) for size, x in pieces)
            scale = torch.from_numpy(group.sizes.max() / group.sizes)
            batch = Moments(padded.joint * scale[:, None, None], *(x * scale for x in padded[1:]))
            marginals = batch.q_marginal
            if decay:
                counts = batch.joint.numpy() * group.sizes[:, None, None]
                for table in counts:
                    carried = np.add(table, decay * carried, out=table)
                averages = counts / counts.sum((1, 2), keepdims=True)
                batch = batch._replace(joint=torch.from_numpy(averages))
            with torch.enable_grad():
                leaves = [mean.requires_grad_() for mean in batch]
                values = [objective(batch) for objective in LOSSES.values()]
                slopes = [torch.autograd.grad(-x.sum(), leaves, allow_unused=True) for x in values]
            yield GroupLosses(group, marginals, torch.stack(values).detach(), slopes)

    def gather(self, step: GroupLosses, into: TableGradients, weight: float) -> Tensor:
        """Add each minibatch's gradient, times its size and the weight. Returns (n, B) values."""
        for positions in step.group.pieces:
            flat, (log_q, log_p) = positions.ravel().clip(min=0), self.outputs(positions)
            with torch.enable_grad():
                wanted = (log_q, self._of_q), (log_p, self._of_p)
                leaves = [output.requires_grad_() for output, needed in wanted if needed]
                batch = objectives.moments(log_q, log_p)
            add, scale = self._adder(into, flat, log_p), weight * positions.shape[1]
            for number, slopes in enumerate(step.slopes):
                with torch.enable_grad():
                    used = zip(batch, slopes, strict=True)
                    linear = torch.stack([(x * y).sum() for x, y in used if y is not None])
                    grads = torch.autograd.grad(scale * linear.sum(), leaves, retain_graph=True)
                add(number, grads)
        return torch.cat([step.values, *self._gather_functions(step.group, into, weight)])

    def _gather_functions(
        self, group: BatchGroup, into: TableGradients, weight: float
    ) -> Iterator[Tensor]:
        """A function need not be one of means, so it gets each minibatch whole and unpadded."""
        if not self._functions:
            return
        positions = np.concatenate(group.pieces, axis=1)
        flat, sizes = positions[positions != PADDING], group.sizes.tolist()
        outputs = self.outputs(flat[None])
        add, scales = self._adder(into, flat, outputs[1]), torch.from_numpy(weight * group.sizes)
        for number, function in enumerate(self._functions, len(LOSSES)):
            with torch.enable_grad():
                log_q, log_p = (
                    torch.split(output.requires_grad_()[0], sizes) for output in outputs
                )
                values = torch.stack(
                    [objectives.evaluate(function, *x) for x in zip(log_q, log_p, strict=True)]
                )
                add(
                    number,
                    torch.autograd.grad(-(values * scales).sum(), outputs, materialize_grads=True),
                )
            yield values.detach()[None]

    def _adder(
        self, into: TableGradients, flat: Ints, log_p: Tensor
    ) -> Callable[[int, Sequence[Tensor]], None]:
        """It takes a loss's gradients at these tokens: first in log q, and last in log p."""
        words = self._words(flat)
        places = self._context_rows(flat).T.contiguous() if self._of_p else ()

        def add(number: int, grads: Sequence[Tensor]) -> None:
            if self._of_q:
                into.log_q[number].index_add_(0, words, grads[0].detach().flatten(0, 1))
            if self._of_p:
                d_logits = _of_logits(grads[-1].detach(), log_p.detach().exp()).flatten(0, 1)
                for rows in places:
                    into.context_logits[number].index_add_(0, rows, d_logits)

        return add

    def of_parameters(self, rows: TableGradients) -> Tensor:
        """(n, P) one backward pass through the model."""
        d_logits = _of_logits(rows.log_q, self._q) if self._of_q else rows.log_q
        return self._classifiers.backpropagate(self._parameters, d_logits, rows.context_logits)

    def _words(self, positions: Ints) -> Tensor:
        return torch.from_numpy(self.text.tokens[positions]).long()

    def _context_rows(self, positions: Ints) -> Tensor:
        return torch.from_numpy(self._classifiers.context_rows(positions)).long()

    def _log_p(self, positions: Ints) -> Tensor:
        table, rows = self._classifiers.context_logits, self._context_rows(positions)
        return embedding_bag(rows, table, mode="sum").log_softmax(1).clamp_min(LEAST_LOG)


def _of_logits(gradient: Tensor, probabilities: Tensor) -> Tensor:
    """Carry a gradient back through log_softmax."""
    return torch.addcmul(gradient, probabilities, gradient.sum(-1, keepdim=True), value=-1)
