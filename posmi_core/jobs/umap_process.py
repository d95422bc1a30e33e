"""`python -m posmi_core.jobs.umap_process VECTORS POINTS`, as started by `projections`."""

import os
import sys
import warnings
from pathlib import Path

import numpy as np

from posmi_core import disk
from posmi_core.analysis.projection import umap
from posmi_core.compat.lazy_umap import import_umap_lazily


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
