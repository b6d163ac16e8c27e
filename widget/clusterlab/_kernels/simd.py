"""Explicit vectors for Numba kernels.

The operations emit generic LLVM vector code, so they need no C compiler and run on any processor.
Vectors support ``+ - * /``; comparisons give masks, which support ``&`` and ``|``. Offsets count
elements from the start of a C-ordered array of any shape, and nothing checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

Vector: TypeAlias = Any
"""A vector's type in a kernel's annotations. Vectors exist only in compiled code."""

Emitter: TypeAlias = Callable[..., Any]
Definition: TypeAlias = tuple[Any, Emitter]
"""What an intrinsic returns: its signature, and a function that emits its code."""

_INT32 = ir.IntType(32)


def _vector_bytes() -> int:
    # The tile keeps 8 vectors in registers. At 64 bytes each they fit only with AVX-512.
    features = config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return 64 if "+avx512f" in features else 32


VECTOR_BYTES = _vector_bytes()


def lane_count(dtype: Any) -> int:
    """How many values of a dtype fill a vector. Kernels ask ``lanes``."""
    return VECTOR_BYTES // np.dtype(dtype).itemsize


class VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.lanes = VECTOR_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Vector({self.lanes} x {dtype})")


class MaskType(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"Mask({lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


@register_model(MaskType)
class _MaskModel(models.PrimitiveModel):
    def __init__(self, manager: Any, mask: MaskType) -> None:
        super().__init__(manager, mask, ir.VectorType(ir.IntType(1), mask.lanes))


def emit_address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [offset])


def emit_load(builder: Any, address: Any, vector: ir.VectorType) -> Any:
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=1)


def emit_splat(builder: Any, value: Any, lanes: int) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, lanes), ir.Undefined)
    first = builder.insert_element(empty, value, _INT32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT32, lanes), None))


def emit_call(builder: Any, name: str, result: Any, arguments: Any, **flags: Any) -> Any:
    """Call the LLVM intrinsic of that name, in the variant for the last argument's vector type."""
    vector = arguments[-1].type
    variant = f"v{vector.count}{vector.element.intrinsic_name}"
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{variant}")
    return builder.call(function, arguments, **flags)


def _pure(signature: Any, emit: Emitter) -> Definition:
    """Define an operation that needs only ``emit(builder, *arguments)``."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def _define_operator(operations: list[Any], operand: type, emit: Emitter, *, compares: bool = False) -> None:
    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, _: Any) -> Any:
            if len(arguments) == 2 and isinstance(arguments[0], operand) and arguments[0] == arguments[1]:
                left: Any = arguments[0]
                return (MaskType(left.lanes) if compares else left)(left, left)
            return None

    for operation in operations:
        infer_global(operation)(Typing)
        lower_builtin(operation, operand, operand)(_pure(None, emit)[1])


def _comparison(symbol: str) -> Emitter:
    return lambda builder, left, right: builder.fcmp_ordered(symbol, left, right)


_define_operator([operator.add, operator.iadd], VectorType, ir.IRBuilder.fadd)
_define_operator([operator.sub, operator.isub], VectorType, ir.IRBuilder.fsub)
_define_operator([operator.mul, operator.imul], VectorType, ir.IRBuilder.fmul)
_define_operator([operator.truediv], VectorType, ir.IRBuilder.fdiv)
_define_operator([operator.lt], VectorType, _comparison("<"), compares=True)
_define_operator([operator.le], VectorType, _comparison("<="), compares=True)
_define_operator([operator.eq], VectorType, _comparison("=="), compares=True)
_define_operator([operator.ne], VectorType, _comparison("!="), compares=True)
_define_operator([operator.and_], MaskType, ir.IRBuilder.and_)
_define_operator([operator.or_], MaskType, ir.IRBuilder.or_)


@intrinsic
def lanes(_: Any, array: Any) -> Definition:
    """How many of an array's values fill a vector, as a compile-time constant."""
    count = VectorType(array.dtype).lanes
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Definition:
    """The vector that starts at an offset."""
    vector = VectorType(array.dtype)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        address = emit_address(context, builder, array, *arguments)
        return emit_load(builder, address, context.get_value_type(vector))

    return vector(array, types.intp), emit


@intrinsic
def load_like(_: Any, like: Any, array: Any, offset: Any) -> Definition:
    """Signed integers or floats from an offset, converted to a vector of the dtype of ``like``."""
    vector = VectorType(like.dtype)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        address = emit_address(context, builder, array, *arguments[1:])
        stored = emit_load(builder, address, ir.VectorType(context.get_value_type(array.dtype), vector.lanes))
        if isinstance(array.dtype, types.Integer):
            convert = builder.sitofp
        else:
            convert = builder.fpext if array.dtype.bitwidth < like.dtype.bitwidth else builder.fptrunc
        return convert(stored, context.get_value_type(vector))

    return vector(like, array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Definition:
    """Write a vector at an offset."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        address = emit_address(context, builder, array, *arguments[:2])
        builder.store(arguments[2], builder.bitcast(address, arguments[2].type.as_pointer()), align=1)

    return types.void(array, types.intp, VectorType(array.dtype)), emit


@intrinsic
def splat(_: Any, like: Any, value: Any) -> Definition:
    """One value in every lane, in the dtype of ``like``: an array or a vector."""
    vector = VectorType(like.dtype)
    return _pure(vector(like, like.dtype), lambda builder, _, value: emit_splat(builder, value, vector.lanes))


@intrinsic
def broadcast(_: Any, array: Any, offset: Any) -> Definition:
    """The value at an offset, in every lane."""
    vector = VectorType(array.dtype)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        value = builder.load(emit_address(context, builder, array, *arguments))
        return emit_splat(builder, value, vector.lanes)

    return vector(array, types.intp), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Definition:
    """Ask for an offset's cache line ahead of its use. The offset may lie past the end."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        address = builder.bitcast(emit_address(context, builder, array, *arguments), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        for_reading, keep_close, as_data = _INT32(0), _INT32(3), _INT32(1)
        builder.call(function, [address, for_reading, keep_close, as_data])

    return types.void(array, types.intp), emit


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Definition:
    """``a * b + c``, as one instruction where the processor has it."""
    return _pure(a(a, a, a), lambda builder, *terms: emit_call(builder, "fmuladd", terms[0].type, terms))


@intrinsic
def sqrt(_: Any, vector: Any) -> Definition:
    return _pure(vector(vector), lambda builder, value: emit_call(builder, "sqrt", value.type, [value]))


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Definition:
    """The smaller value in each lane, or ``b`` where either is NaN."""
    return _pure(a(a, a), lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Definition:
    """The larger value in each lane, or ``b`` where either is NaN."""
    return _pure(a(a, a), lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Definition:
    return _pure(chosen(mask, chosen, chosen), ir.IRBuilder.select)


@intrinsic
def bits(_: Any, mask: Any) -> Definition:
    """A mask as an integer, with lane 0 in the lowest bit."""

    def emit(builder: Any, value: Any) -> Any:
        return builder.zext(builder.bitcast(value, ir.IntType(mask.lanes)), ir.IntType(64))

    return _pure(types.int64(mask), emit)


@intrinsic
def lowest_bit(_: Any, integer: Any) -> Definition:
    """The position of the lowest set bit of a non-zero integer. ``n &= n - 1`` clears it."""
    return _pure(types.int64(types.int64), lambda builder, value: builder.cttz(value, cgutils.true_bit))


@intrinsic
def lane(_: Any, vector: Any, position: Any) -> Definition:
    """The value in one lane."""
    return _pure(vector.dtype(vector, types.intp), ir.IRBuilder.extract_element)


@intrinsic
def lane_sum(_: Any, vector: Any) -> Definition:
    def emit(builder: Any, value: Any) -> Any:
        element = value.type.element
        return emit_call(builder, "vector.reduce.fadd", element, [element(0), value], fastmath=("reassoc",))

    return _pure(vector.dtype(vector), emit)


@intrinsic
def lane_min(_: Any, vector: Any) -> Definition:
    """The smallest lane of a vector that holds no NaN."""

    def emit(builder: Any, value: Any) -> Any:
        return emit_call(builder, "vector.reduce.fmin", value.type.element, [value], fastmath=("nnan",))

    return _pure(vector.dtype(vector), emit)
