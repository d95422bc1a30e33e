"""Sixteen float32 numbers as one value inside numba kernels.

A row of labels is too short for the compiler to vectorise by itself. The operations of
`support.private_apis.numba_vectors` name the vectors outright, and LLVM splits them to suit any
processor.
Tables that they read are C-ordered float32, and a whole number of vectors wide.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba import njit

from posmi_core.corpus.text import Floats
from posmi_core.support.private_apis.numba_vectors import (
    LANES,
    UNCOUNTED,
    exponent,
    floor,
    larger,
    power_of_two,
)

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function with numba, to run without the GIL and be cached on disk."""
    compiled: F = njit(nogil=True, cache=True, error_model="numpy")(function)
    return compiled


def inline(function: F) -> F:
    """Compile a function into the kernels that call it. It may not allocate arrays."""
    compiled: F = njit(nogil=True, forceinline=True, error_model="numpy", **UNCOUNTED)(function)
    return compiled


def table(rows: int, columns: int) -> Floats:
    """Zeros, padded to whole vectors, with no vector lying across two cache lines."""
    width = -(-columns // LANES) * LANES
    memory = np.zeros(rows * width + LANES, dtype=np.float32)
    start = -memory.ctypes.data // 4 % LANES
    return memory[start : start + rows * width].reshape(rows, width)


@inline
def exp(x: Any) -> Any:
    """e to the power x, to about 3 parts in 10 million, for x from -80 to 80."""
    whole = floor(x * 1.4426950408889634 + 0.5)
    r = x - whole * 0.693359375 + whole * 2.12194440e-4  # ln 2, in two parts
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return series * power_of_two(whole)


def _series(function: Callable[[Floats], Floats], degree: int) -> tuple[float, ...]:
    """The coefficients of a polynomial that is close to a function from 0 to 1."""
    fit = np.polynomial.Chebyshev.interpolate(function, degree, (0, 1))
    return tuple(map(float, fit.convert(kind=np.polynomial.Polynomial).coef))


_LOG, _EXP = _series(lambda x: np.log2(1 + x), 7), _series(np.exp2, 5)


@inline
def raised(x: Any, power: float, most: float) -> Any:
    """x to a power of at most 100, times a factor that depends only on `most`, the largest x.

    The polynomials are summed in pairs, which shortens the wait for the result.
    """
    whole = exponent(x)
    m, c = x * power_of_two(0 - whole) - 1, _LOG
    square = m * m
    low = c[0] + m * c[1] + square * (c[2] + m * c[3])
    high = c[4] + m * c[5] + square * (c[6] + m * c[7])
    y = larger((whole - exponent(most) + low + square * square * high) * power, -120)
    f, e = y - floor(y), _EXP
    square = f * f
    series = e[0] + f * e[1] + square * (e[2] + f * e[3]) + square * square * (e[4] + f * e[5])
    return series * power_of_two(floor(y))
