"""Imports umap in seconds, where it takes a minute by itself.

As they are first imported, umap and its helper compile every function that declares its types, and
a layout calls few of them. Without the declarations, numba compiles each one when it is called.
"""

import inspect
import sys
from importlib import import_module
from typing import Any
from unittest.mock import patch

import numba

PACKAGES = ("umap", "pynndescent")


def import_umap_lazily() -> int:
    """Returns how many declarations were put off. If umap cannot do without them, none are."""
    eager, put_off = numba.njit, 0

    def lazy(*arguments: Any, **options: Any) -> Any:
        nonlocal put_off
        functions = list(filter(inspect.isfunction, arguments))
        put_off += len(functions) < len(arguments)
        return eager(*functions, **options)

    try:
        with patch.object(numba, "njit", lazy):
            import_module("umap")
    except Exception:
        for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
            del sys.modules[name]
        import_module("umap")
        return 0
    return put_off
