"""Where things lie in a workspace."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from platformdirs import user_data_path

PACKAGE_PARENT = Path(__file__).resolve().parents[2]


def in_checkout() -> bool:
    return all((PACKAGE_PARENT / name).is_file() for name in ("app.py", "pyproject.toml"))


def default_root() -> Path:
    """POSMI_HOME if it is set, else cache/ in a checkout, else the user's data folder."""
    if home := os.environ.get("POSMI_HOME"):
        return Path(home)
    if in_checkout():
        return PACKAGE_PARENT / "cache"
    return user_data_path("posmi", appauthor=False)


@dataclass(frozen=True)
class Layout:
    root: Path

    @cached_property
    def corpora(self) -> Path:
        return self.root / "corpora"

    @cached_property
    def runs(self) -> Path:
        return self.root / "runs"

    @cached_property
    def grids(self) -> Path:
        return self.root / "grids"

    @cached_property
    def trash(self) -> Path:
        return self.root / "trash"

    def vectors(self, digest: str) -> Path:
        return self.root / "vectors" / f"{digest}.safetensors"

    def dictionary(self, digest: str) -> Path:
        return self.root / "dictionaries" / f"{digest}.json"

    def derived(self, key: str) -> Path:
        """What can be computed again from a run or a corpus, and may be deleted at any time."""
        return self.root / "derived" / key
