"""Products of a sparse matrix and a dense table, on any of torch's devices."""

import numpy as np
import torch
from torch import Tensor

from posmi_core.corpus.text import Ints
from posmi_core.numerics.sparse import Sparse

LONGEST_SUM = 48


def to_device(array: np.ndarray, device: str) -> Tensor:
    return torch.from_numpy(array).to(device, copy=True)


class DeviceMatrix:
    """A sparse matrix that multiplies by `embedding_bag`.

    Unlike torch's sparse tensors, that exists on every device, and adds in a fixed order. But a GPU
    gives each sum to one thread, so a long row is summed in pieces, and then the pieces are summed.
    """

    def __init__(self, matrix: Sparse, device: str) -> None:
        columns: Ints = matrix.indices
        starts: Ints = matrix.indptr
        values: Tensor | None = to_device(matrix.data, device)
        self._stages: list[tuple[Tensor, Tensor, Tensor | None]] = []
        while True:
            pieces = (-(-np.diff(starts) // LONGEST_SUM)).clip(min=1)  # for each row
            first_pieces = np.append(0, pieces.cumsum())
            within_row = np.arange(first_pieces[-1]) - np.repeat(first_pieces[:-1], pieces)
            offsets = np.repeat(starts[:-1], pieces) + LONGEST_SUM * within_row
            indices = (to_device(array.astype(np.int32), device) for array in (columns, offsets))
            self._stages.append((next(indices), next(indices), values))
            if len(offsets) == len(pieces):
                break
            columns, starts, values = np.arange(len(offsets)), first_pieces, None

    def __matmul__(self, table: Tensor) -> Tensor:
        """The table may have any number of axes after its rows."""
        sums = table.flatten(1)
        for columns, offsets, values in self._stages:
            sums = torch.embedding_bag(sums, columns, offsets, per_sample_weights=values)[0]
        return sums.view(-1, *table.shape[1:])
