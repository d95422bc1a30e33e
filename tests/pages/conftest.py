import pytest


@pytest.fixture(autouse=True)
def no_components(monkeypatch):
    """posmi has none, and each visit would search every installed package for them."""
    scan = "streamlit.components.v2.manifest_scanner.scan_component_manifests"
    monkeypatch.setattr(scan, list)
