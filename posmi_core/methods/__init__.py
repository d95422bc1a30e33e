"""The table of methods: posmi's own, those of installed packages, and those registered by hand.

Each is imported when it is first looked up, and none imports torch until it is loaded.
"""

import re
import threading
import warnings
from collections import UserDict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NoReturn

from pydantic import ConfigDict

from posmi_core.methods.base import Method
from posmi_core.methods.settings import Settings
from posmi_core.support.errors import PosmiError, explain, quote

BUILT_IN = {
    "consensus": "consensus.method:METHOD",
    "universal": "universal.method:METHOD",
    "variational": "network.method:VARIATIONAL",
    "generalized-brown": "network.method:GENERALIZED_BROWN",
    "joint-brown": "network.method:JOINT_BROWN",
    "pretrained": "pretrained.method:METHOD",
    "brown": "rivals.brown:METHOD",
    "kmeans": "rivals.kmeans:METHOD",
    "hmm": "rivals.hmm:METHOD",
    "bayesian-hmm": "rivals.bayesian_hmm:METHOD",
    "feature-hmm": "rivals.feature_hmm:METHOD",
    "anchor-hmm": "rivals.anchor_hmm:METHOD",
    "contrastive-crf": "rivals.contrastive_crf:METHOD",
    "crf-autoencoder": "rivals.crf_autoencoder:CATEGORICAL",
    "gaussian-crf-autoencoder": "rivals.crf_autoencoder:GAUSSIAN",
}

DEFAULT_METHOD = "consensus"
PAPERS_PAIR = "variational", "generalized-brown"  # the objectives that Stratos (2019) compares

IMPORTED = "imported"
"""What a stored run may have as its method, though nothing can be trained by it."""

COMMON_SETTINGS = ("epochs", "batch_size", "iterations", "effort")
"""Any method accepts these, so that one command suits all. One that lacks them says so."""

ENTRY_POINTS = "posmi.methods"


def _import(place: str) -> Method:
    module, _, name = place.partition(":")
    method: Method = getattr(import_module(f"{__name__}.{module}"), name)
    return method


@cache
def offers() -> tuple[EntryPoint, ...]:
    """The methods that installed packages declare. Listing them imports nothing."""
    return tuple(entry_points(group=ENTRY_POINTS))


class _Methods(UserDict[str, Any]):
    """The methods by name. Packages are loaded when it is listed, or lacks a name."""

    def __getitem__(self, name: str) -> Method:
        if name not in self.data:
            packages.load()
        found: Method | str = self.data[name]
        return _import(found) if isinstance(found, str) else found

    def __contains__(self, name: object) -> bool:
        return name in self.data or name in list(self)

    def __iter__(self) -> Iterator[str]:
        packages.load()
        return iter(list(self.data))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


class _Packages:
    """Loads the entry points once. Each names a module, or a function, that registers methods."""

    def __init__(self) -> None:
        self._lock, self._loaded = threading.RLock(), False
        self.loading = threading.local()  # has a `package` while that is registering

    def load(self) -> None:
        with self._lock:
            first, self._loaded = not self._loaded, True
            for offer in offers() if first else ():
                self.loading.package = name = offer.dist.name if offer.dist else offer.name
                try:
                    if callable(loaded := offer.load()):
                        loaded()
                except Exception as error:
                    cause = explain(error)
                    warnings.warn(f"The methods of {name} cannot be loaded. {cause}", stacklevel=2)
                finally:
                    del self.loading.package


packages = _Packages()
METHODS: UserDict[str, Method] = _Methods(BUILT_IN)


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise PosmiError(f"There is no method {quote(name)}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]


class _UnknownSettings(Settings):
    model_config = ConfigDict(extra="allow")


def stored_method(name: str, package: str | None, version: int) -> Method:
    """The method of a run or a model file. One that is absent says so when it is loaded."""
    if name == IMPORTED:
        return _import("imported:METHOD")
    if name in METHODS:
        return METHODS[name]

    def refuse() -> NoReturn:
        raise PosmiError(absence(name, package))

    return Method(name, name, "", _UnknownSettings, refuse, version=version, package=package)


def absence(name: str, package: str | None) -> str | None:
    """What to do about a stored run's method, if it is not in the table."""
    if name == IMPORTED or name in METHODS:
        return None
    if package == "posmi":
        advice = "Install a newer posmi, or the package that offers it."
    elif package and re.fullmatch(r"\w[\w.-]*", package):
        advice = f"It came from the package {package}. Install that where posmi runs."
    else:
        advice = (
            "A Python program registered it. Call register_objective or register_method for it "
            "again, or install a package that offers it."
        )
    return f"The method {quote(name)} is not installed. {advice}"
