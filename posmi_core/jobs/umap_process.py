"""`python -m posmi_core.jobs.umap_process VECTORS POINTS`, as started by `projections`."""

import inspect
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numba
import numpy as np

from posmi_core import disk
from posmi_core.analysis.projection import umap


def import_umap_lazily() -> None:
    """As they are first imported, umap and its helper compile every function that declares its
    types. That takes a minute, and a layout calls few of them. Without the declarations, numba
    compiles each one when it is called."""
    eager = numba.njit

    def lazy(*arguments: Any, **options: Any) -> Any:
        return eager(*(x for x in arguments if inspect.isfunction(x)), **options)

    with patch.object(numba, "njit", lazy):
        import_module("umap")


def main(source: Path, target: Path) -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # pages come first
    warnings.simplefilter("ignore")
    import_umap_lazily()
    points = umap(disk.load_arrays(source)[0]["vectors"])
    if not np.isfinite(points).all():
        sys.exit("the words are too few or too alike to lay out.")
    disk.save_arrays(target, {"points": points})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
