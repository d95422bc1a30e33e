"""Imports umap-learn so that it compiles only the code that is called, and for one thread.

A plain import compiles every function that declares its types, and makes a parallel form of each
loop. After an install, the first layout then takes three times as long. This overrides how
umap-learn calls `numba.njit`, so it is only for a process that does nothing else with numba.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numba
from platformdirs import user_cache_path

_njit = numba.njit


def _njit_on_first_call(
    function_or_types: Any = None, *, parallel: bool = False, **options: Any
) -> Callable[..., Any]:
    """`numba.njit`, with no regard to declared types or to `parallel`."""
    decorate: Callable[..., Any] = _njit(**options)
    return decorate(function_or_types) if isfunction(function_or_types) else decorate


@cache
def import_umap() -> ModuleType:
    """Import umap-learn, and cache its compiled code in a separate folder.

    In umap-learn's usual cache, other programs would find this single-threaded code and use it.
    """
    caches = numba.config.CACHE_DIR or user_cache_path("posmi", appauthor=False)
    numba.config.CACHE_DIR = str(Path(caches, "umap-serial"))
    with patch("numba.njit", _njit_on_first_call):
        return import_module("umap")
