"""Adding a researcher's own objective or method to the table."""

import inspect
import re
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from posmi_core.methods import BUILT_IN, IMPORTED, METHODS, custom, offers, packages
from posmi_core.methods.base import Method
from posmi_core.methods.network.method import network_method
from posmi_core.methods.settings import Settings
from posmi_core.support.errors import PosmiError, quote

RESERVED = (*BUILT_IN, IMPORTED, "cross-entropy")


def register_objective(
    name: str, function: Callable[[Any, Any], Any], *, summary: str = "", version: int = 1
) -> Method:
    """Add a method: the paper's network, trained to maximise a function of each minibatch.

    Args:
        name: What `fit`, `train` and `experiment` call it. A second use replaces the first.
        function: Takes log q(z | word) and log p(z | context), two torch tensors of a row per
            token and a column per cluster, and returns one differentiable number.
        summary: A sentence for the lists. By default, the first line of the function's docstring.
        version: Raise it when a package's function changes, so that experiments train anew.

    Returns:
        The new entry of `METHODS`.

    Example:
        >>> def agreement(log_q, log_p):
        ...     return (log_q.exp() * log_p).sum(1).mean()
        >>> posmi.register_objective("agreement", agreement).name
        'agreement'
    """
    return _register(network_method(name, name, summary, function), function, version)


def register_method(
    name: str,
    train: custom.Train,
    predict: custom.Predict | None = None,
    *,
    settings: type[Settings] = Settings,
    summary: str = "",
    version: int = 1,
) -> Method:
    """Add a whole method.

    Args:
        name: What `fit`, `train` and `experiment` call it. A second use replaces the first.
        train: Takes a `Text` and the settings, and returns a cluster for each of `text.words`.
            If it yields one such result after another, it can be watched and stopped.
        predict: For a method that tags in context. `train` then gives a dict of arrays and JSON
            values. This takes that dict and any `Text`, and returns a cluster for each token, or
            a row of probabilities.
        settings: A subclass of `Settings`, whose fields all have defaults.
        summary: A sentence for the lists. By default, the first line of `train`'s docstring.
        version: Raise it when a package's method changes, so that experiments train anew.

    Returns:
        The new entry of `METHODS`.

    Example:
        >>> def by_length(text, settings):
        ...     return [len(word) % settings.clusters for word in text.words]
        >>> posmi.register_method("by-length", by_length).name
        'by-length'
    """
    if not (isinstance(settings, type) and issubclass(settings, Settings)) or any(
        field.is_required() for field in settings.model_fields.values()
    ):
        raise PosmiError("The settings must be a subclass of Settings, with a default for each.")
    if predict is not None and not callable(predict):
        raise PosmiError("predict must be a function.")
    load = partial(custom.implementation, train, predict)
    return _register(Method(name, name, summary, settings, load), train, version)


def _register(method: Method, function: Callable[..., Any], version: int) -> Method:
    name = method.name
    if not isinstance(name, str) or not re.fullmatch(r"[^\W_][\w.-]{0,39}", name):
        raise PosmiError(
            f"A method cannot be called {quote(str(name))}. "
            "Use up to 40 letters, digits and hyphens."
        )
    if name in RESERVED:
        raise PosmiError(f"posmi has a {quote(name)} of its own. Choose another name.")
    if not callable(function):
        raise PosmiError(f"The method {name} needs a function, and got {type(function).__name__}.")
    package = getattr(packages.loading, "package", None) or _offering_package(name, function)
    if package is None:
        packages.load()  # or an installed method of this name would replace it later
    described = inspect.getdoc(function) if inspect.isfunction(function) else None
    METHODS[name] = replace(
        method,
        summary=method.summary or (described or "A registered method.").splitlines()[0],
        version=version,
        package=package,
        registration="" if package else secrets.token_hex(4),
    )
    return METHODS[name]


def _offering_package(name: str, function: Callable[..., Any]) -> str | None:
    """The package that declares this method, in case the user imports it before posmi does."""
    top = str(getattr(function, "__module__", "")).partition(".")[0]
    found = (o.dist for o in offers() if (o.name, o.module.partition(".")[0]) == (name, top))
    return dist.name if (dist := next(found, None)) else None
