"""posmi's own Adam and k-means++ beside the libraries': `python -m benchmarks.primitives`."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from timeit import Timer

import numpy as np
import torch
from scipy.sparse import eye_array
from sklearn.cluster import kmeans_plusplus
from threadpoolctl import threadpool_limits

from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.consensus import kernels
from posmi_core.methods.network import compiled
from posmi_core.numerics import lanes
from posmi_core.numerics.seeding import kmeans_plus_plus
from posmi_core.numerics.sparse import canonical

TYPES, ROWS, WIDTH, FEATURES, LABELS = 15_000, 250, 200, 35_000, 16  # about those of utb_sv
Pair = tuple[Callable[[], object], Callable[[], object]]


def embedding_step() -> Pair:
    """The rows that a minibatch of 80 tokens uses."""
    weight, rows = torch.randn(TYPES, WIDTH), torch.randperm(TYPES)[:ROWS].sort().values
    gradient, averages = torch.randn(ROWS, WIDTH), torch.zeros(2, TYPES, WIDTH)
    optimiser: torch.optim.Optimizer = torch.optim.SparseAdam([theirs := weight.clone()])

    def library() -> None:
        theirs.grad = torch.sparse_coo_tensor(
            rows[None], gradient, weight.shape, is_coalesced=True, check_invariants=False
        )
        optimiser.step()

    return partial(compiled.descend, weight, averages, gradient, 9, 0.001, rows), library


def member_step() -> Pair:
    """The kernel also multiplies by the features, which is left out of the library's time."""
    ones, rng = canonical(eye_array(FEATURES)), np.random.default_rng(0)
    gradient, *tables = (lanes.table(FEATURES, LABELS) for _ in range(4))
    gradient[:] = rng.standard_normal(gradient.shape)
    weight = torch.zeros(FEATURES, LABELS)
    weight.grad = torch.from_numpy(gradient)
    optimiser = torch.optim.Adam([weight], weight_decay=1, fused=True)
    sparse, penalties = (ones.indptr, ones.indices, ones.data), np.ones(FEATURES, np.float32)
    weights, means, squares = tables
    return lambda: kernels.ascend(
        *sparse, gradient, penalties, weights, means, squares, 0.001
    ), optimiser.step


def seeding() -> Pair:
    """As a consensus draws three times its clusters, by the plain algorithm on both sides."""
    rng = np.random.default_rng(0)
    vectors = unit_rows(rng.standard_normal((TYPES, 2 * LABELS)))
    counts, size = rng.zipf(2, TYPES).astype(np.float32), 3 * LABELS
    return (
        partial(
            kmeans_plus_plus, lambda row: 2 - 2 * (vectors @ vectors[row]), counts, size, rng, 1e-9
        ),
        partial(kmeans_plusplus, vectors, size, sample_weight=counts, n_local_trials=1),
    )


def milliseconds(work: Callable[[], object]) -> float:
    work()
    return 1_000 * min(Timer(work).repeat(7, 20)) / 20


def import_seconds(module: str) -> float:
    code = f"import scipy.sparse, time; t = time.time(); import {module}; print(time.time() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(2))


def main() -> None:
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for case in (embedding_step, member_step, seeding):
            ours, theirs = map(milliseconds, case())
            print(f"{case.__name__}: {ours:.2f} ms, and the library {theirs:.2f} ms")
    for module in ("torch", "sklearn.cluster"):
        print(f"importing {module}: {import_seconds(module):.1f} s")


if __name__ == "__main__":
    main()
