import numpy as np
import pytest

from posmi_core.jobs import projections
from posmi_core.support import disk


@pytest.fixture(autouse=True)
def quick_umap(monkeypatch):
    """Most tests need no real layout, nor a job that outlasts them."""

    def compute(vectors, path, job):
        disk.save_arrays(
            path, {"points": np.ascontiguousarray(vectors[:, :2])}, projections.VERSION
        )

    monkeypatch.setattr(projections, "_compute", compute)


@pytest.fixture(autouse=True)
def no_components(monkeypatch):
    """posmi has none, and each visit would search every installed package for them."""
    scan = "streamlit.components.v2.manifest_scanner.scan_component_manifests"
    monkeypatch.setattr(scan, list)
