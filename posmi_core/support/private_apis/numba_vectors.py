"""A vector of sixteen float32 numbers as a type of numba's, for `numerics.lanes`.

numba has no public way to name a vector, so these operations write LLVM's instructions through
its private helpers. There is nothing to fall back on, so a numba that lacks them is refused.
"""

import operator
from importlib import import_module
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from posmi_core.support.errors import PosmiError

RELIED_ON = (
    "cgutils:get_or_insert_function",
    "cgutils:get_item_pointer",
    "cgutils:alloca_once",
    "base:BaseContext.make_array",
    "base:BaseContext.cast",
    "base:BaseContext.get_dummy_value",
)


def has(part: str) -> bool:
    """Whether numba.core has it."""
    module, _, name = part.partition(":")
    try:
        operator.attrgetter(name)(import_module(f"numba.core.{module}"))
    except (ImportError, AttributeError):
        return False
    return True


def check() -> None:
    if missing := [part for part in RELIED_ON if not has(part)]:
        raise PosmiError(
            f"posmi's kernels cannot be compiled by numba {numba.__version__}, which lacks "
            f"{', '.join(missing)}. Install numba 0.68, or upgrade posmi."
        )


check()
cgutils = import_module("numba.core.cgutils")

UNCOUNTED = {"_nrt": False} if has("cpu:CPUTargetOptions._nrt") else {}
"""The option that spares a function the counting of references. Without it, kernels are slower."""

LANES = 16
FAST = ("contract", "reassoc", "arcp", "nnan")
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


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
        source = context.make_array(array)(context, builder, arguments[0])
        start, step = arguments[1:]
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
floor = _unary(VECTOR, lambda builder, x: _call(builder, "floor", _FLOATS, x))
power_of_two = _unary(VECTOR, _two_to)
exponent = _unary(VECTOR, _exponent_of)
