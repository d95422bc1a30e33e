"""Arrays that are slow to compute, kept under a name. Losing them only costs time."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

Arrays = dict[str, np.ndarray]


class ArrayCache:
    """A file for each name in a folder; or, without a folder, a dictionary in memory.

    Arrays are only given back under the `version` and the `key` that they were saved with, and a
    name holds only the latest. A disk that is full or read-only keeps nothing, in silence.
    """

    def __init__(self, folder: Path | None = None, version: object = "") -> None:
        self._folder, self._version = folder, version
        self._memory: dict[str, tuple[Arrays, object]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def load(self, name: str, key: object = "") -> Arrays | None:
        if self._folder is None:
            arrays, saved_key = self._memory.get(name, (None, None))
            return arrays if saved_key == key else None
        with suppress(PosmiError):
            arrays, stamp = disk.load_arrays(self._folder / f"{name}.safetensors")
            return arrays if stamp == f"{self._version} {key}" else None
        return None

    def save(self, name: str, arrays: Arrays, key: object = "") -> None:
        if self._folder is None:
            self._memory[name] = arrays, key
            return
        with suppress(OSError, PosmiError):
            self._folder.mkdir(parents=True, exist_ok=True)
            path = self._folder / f"{name}.safetensors"
            disk.save_arrays(path, arrays, f"{self._version} {key}", durable=False)

    def get(self, name: str, compute: Callable[[], Arrays], key: object = "") -> Arrays:
        """Load the arrays, or compute and save them if they are missing."""
        with self._locks.setdefault(name, threading.Lock()):  # lest two threads compute the same
            if (arrays := self.load(name, key)) is None:
                self.save(name, arrays := compute(), key)
        return arrays

    def array(self, name: str, compute: Callable[[], np.ndarray], key: object = "") -> np.ndarray:
        """As `get`, for a single array."""
        return self.get(name, lambda: {"array": compute()}, key)["array"]

    def copy_to(self, other: "ArrayCache") -> None:
        """Save in another cache all that this one holds in memory."""
        for name, (arrays, key) in self._memory.items():
            other.save(name, arrays, key)
