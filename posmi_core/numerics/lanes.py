"""Sixteen float32 numbers as one value inside numba kernels.

A row of labels is too short for the compiler to vectorise by itself. These operations name
the vectors outright, and LLVM splits them to suit any processor. Tables that they read are
C-ordered float32, and a whole number of vectors wide.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from posmi_core.corpus.text import Floats

LANES = 16
FAST = ("contract", "reassoc", "arcp", "nnan")
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    compiled: F = njit(nogil=True, cache=True, error_model="numpy")(function)
    return compiled


def inline(function: F) -> F:
    """A part of kernels. It may not allocate, which spares it the counting of references."""
    compiled: F = njit(nogil=True, forceinline=True, error_model="numpy", _nrt=False)(function)
    return compiled


def table(rows: int, columns: int) -> Floats:
    """Zeros, padded to whole vectors, with no vector lying across two cache lines."""
    width = -(-columns // LANES) * LANES
    memory = np.zeros(rows * width + LANES, dtype=np.float32)
    start = -memory.ctypes.data // 4 % LANES
    return memory[start : start + rows * width].reshape(rows, width)


class _Vector(types.Type):  # type: ignore[misc]
    pass


VECTOR = _Vector("lanes")
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, arguments, fastmath=FAST)


def _address(context: Any, builder: Any, kind: Any, arguments: Any) -> Any:
    array = context.make_array(kind)(context, builder, arguments[0])
    start = cgutils.get_item_pointer(context, builder, kind, array, list(arguments[1:3]))
    return builder.bitcast(start, _FLOATS.as_pointer())


def _is_table(kind: Any) -> bool:
    return bool((kind.dtype, kind.ndim, kind.layout) == (types.float32, 2, "C"))


def _load(typing: Any, array: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments), align=4)

    return (VECTOR(array, types.intp, types.intp), generate) if _is_table(array) else None


def _store(typing: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, array, arguments), align=4)
        return context.get_dummy_value()

    signature = types.none(array, types.intp, types.intp, VECTOR)
    return (signature, generate) if _is_table(array) else None


def _gather(typing: Any, array: Any, first: Any, stride: Any) -> Any:
    """From a C-ordered int32 array, read flat. Lanes past its end repeat its last."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source, (start, step) = (
            context.make_array(array)(context, builder, arguments[0]),
            arguments[1:],
        )
        last = builder.sub(source.nitems, start.type(1))
        inside = builder.icmp_signed("<=", builder.add(start, start.type(LANES - 1)), last)
        result = cgutils.alloca_once(builder, _INTS)
        adjacent = builder.and_(inside, builder.icmp_signed("==", step, step.type(1)))
        with builder.if_else(adjacent, likely=True) as (at_once, one_by_one):
            with at_once:
                address = builder.bitcast(builder.gep(source.data, [start]), _INTS.as_pointer())
                builder.store(builder.load(address, align=4), result)
            with one_by_one:
                values = _INTS(None)
                for lane in range(LANES):
                    place = builder.add(start, builder.mul(step, step.type(lane)))
                    place = builder.select(builder.icmp_signed("<", place, last), place, last)
                    value = builder.load(builder.gep(source.data, [place]))
                    values = builder.insert_element(values, value, ir.IntType(32)(lane))
                builder.store(values, result)
        return builder.sitofp(builder.load(result), _FLOATS)

    suits = (array.dtype, array.layout) == (types.int32, "C")
    return (VECTOR(array, types.intp, types.intp), generate) if suits else None


def _unary(result: Any, build: Any) -> Any:
    """A function of one vector, or of a number in every lane."""

    def operation(typing: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return build(builder, _spread(context, builder, arguments[0], value))

        return result(value), generate

    return intrinsic(operation)


def _binary(function: Any, build: Any) -> None:
    """Teach a Python operator to take two vectors, or a vector and a number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return build(builder, *(_spread(context, builder, *pair) for pair in pairs))

    type_callable(function)(lambda context: lambda a, b: VECTOR if VECTOR in (a, b) else None)
    for kinds in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
        lower_builtin(function, *kinds)(generate)


def _two_to(builder: Any, whole: Any) -> Any:
    exponent = builder.add(builder.fptosi(whole, _INTS), _INTS([127] * LANES))
    return builder.bitcast(builder.shl(exponent, _INTS([23] * LANES)), _FLOATS)


def _exponent_of(builder: Any, x: Any) -> Any:
    biased = builder.lshr(builder.bitcast(x, _INTS), _INTS([23] * LANES))
    return builder.sitofp(builder.sub(biased, _INTS([127] * LANES)), _FLOATS)


def larger(a: Any, b: Any) -> Any:
    """Lane by lane. For kernels only."""
    raise NotImplementedError


_binary(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=FAST[:1]))
_binary(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=FAST[:1]))
_binary(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=FAST[:1]))
_binary(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_binary(larger, lambda builder, a, b: _call(builder, "maxnum", _FLOATS, a, b))

load, store, gather = intrinsic(_load), intrinsic(_store), intrinsic(_gather)
spread = _unary(VECTOR, lambda builder, x: x)
sqrt = _unary(VECTOR, lambda builder, x: _call(builder, "sqrt", _FLOATS, x))
largest = _unary(types.float32, lambda b, x: _call(b, "vector.reduce.fmax", ir.FloatType(), x))
total = _unary(
    types.float32, lambda b, x: _call(b, "vector.reduce.fadd", ir.FloatType(), ir.FloatType()(0), x)
)
_floor = _unary(VECTOR, lambda builder, x: _call(builder, "floor", _FLOATS, x))
_power_of_two = _unary(VECTOR, _two_to)
_exponent = _unary(VECTOR, _exponent_of)


@inline
def exp(x: Any) -> Any:
    """To about 3 parts in 10 million, for x from -80 to 80."""
    whole = _floor(x * 1.4426950408889634 + 0.5)
    r = x - whole * 0.693359375 + whole * 2.12194440e-4  # ln 2, in two parts
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return series * _power_of_two(whole)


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
    whole = _exponent(x)
    m, c = x * _power_of_two(0 - whole) - 1, _LOG
    square = m * m
    low, high = (
        c[0] + m * c[1] + square * (c[2] + m * c[3]),
        c[4] + m * c[5] + square * (c[6] + m * c[7]),
    )
    y = larger((whole - _exponent(most) + low + square * square * high) * power, -120)
    f, e = y - _floor(y), _EXP
    square = f * f
    series = e[0] + f * e[1] + square * (e[2] + f * e[3]) + square * square * (e[4] + f * e[5])
    return series * _power_of_two(_floor(y))
