"""Fields as buffers."""

from typing import Any, cast

from xdsl.dialects import stencil
from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Attribute, SSAValue
from xdsl.transforms.experimental.convert_stencil_to_ll_mlir import StencilToMemRefType

from xgpu.analysis.aliasing import origin
from xgpu.dialects.core import arith, cf, memref
from xgpu.ir import Allocates, ViewOf
from xgpu.support.errors import Error
from xgpu.transforms.utils.editing import Emitter, replace_op

Bounds = stencil.StencilBoundsAttr

Allocates("field").attach(stencil.AllocOp)
ViewOf("field").attach(stencil.CastOp, stencil.ExternalLoadOp)


def is_field(value: SSAValue) -> bool:
    return isinstance(value.type, stencil.FieldType)


def is_temp(value: SSAValue) -> bool:
    return isinstance(value.type, stencil.TempType)


def stencil_type(value: SSAValue) -> stencil.StencilType[Attribute]:
    return cast(stencil.StencilType[Attribute], value.type)


def bounds_of(value: SSAValue) -> Bounds | None:
    """Those of a field or a temp, unless its type has `?` for them."""
    return bounds if isinstance(bounds := stencil_type(value).bounds, Bounds) else None


def covers(outer: Bounds, inner: Bounds) -> bool:
    return len(outer.lb) == len(inner.lb) and (outer | inner) == outer


def common_part(one: Bounds, other: Bounds) -> Bounds | None:
    ends = list(zip(map(max, one.lb, other.lb), map(min, one.ub, other.ub), strict=True))
    return Bounds.from_bounds(ends) if all(low < high for low, high in ends) else None


def text_of(bounds: Bounds) -> str:
    return "x".join(f"[{low},{high}]" for low, high in zip(bounds.lb, bounds.ub, strict=True))


def converted(emit: Emitter, value: SSAValue, type: Attribute) -> SSAValue:
    """A cast between two types that will be the same memref."""
    return value if value.type == type else emit(UnrealizedConversionCastOp.get([value], [type]))


def as_memref(emit: Emitter, field: SSAValue) -> SSAValue:
    if not is_field(field):
        return field
    return converted(emit, field, StencilToMemRefType(cast(Any, field.type)))


def new_field(emit: Emitter, bounds: Bounds, like: SSAValue) -> SSAValue:
    type = stencil.FieldType(bounds, stencil_type(like).element_type)
    return emit(stencil.AllocOp(result_types=[type]))


def check_cast(op: stencil.CastOp) -> None:
    """Have the host check the sizes that the cast gives a field."""
    if bounds_of(op.result) is None:
        raise Error.at(op, "cannot offload a cast to a field without bounds")
    if bounds_of(op.field) is not None or not op.result.uses:
        return
    emit = Emitter.before(op)
    buffer, shape = as_memref(emit, op.field), stencil_type(op.result).get_shape()
    for dimension, size in enumerate(shape):
        actual = emit(memref.DimOp(buffer, emit.as_index(dimension)))
        message = f"the field's buffer must have the shape {'x'.join(map(str, shape))}"
        emit.op(cf.AssertOp(emit(arith.CmpiOp(actual, emit.as_index(size), "eq")), message))


def lower_external_store(op: stencil.ExternalStoreOp) -> None:
    """xDSL drops it, which is right only if the field came from that buffer."""
    if origin(op.temp) is not origin(op.field):
        if memref.as_ranked(op.field.type) is None:
            raise Error.at(op, f"cannot offload a store of a field to {op.field.type}")
        emit = Emitter.before(op)
        emit.op(memref.CopyOp(as_memref(emit, op.temp), op.field))
    replace_op(op, ())
