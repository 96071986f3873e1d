"""
Runs xDSL's patterns on applies that write to fields. Its pass would drop every location, and spend
most of its time on looking for stencil types in attributes.
"""

from functools import cache
from typing import Any, cast

from xdsl.dialects import stencil
from xdsl.dialects.builtin import FunctionType, ModuleOp, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import Rewriter
from xdsl.transforms.experimental import convert_stencil_to_ll_mlir as patterns

from xgpu.dialects.core import memref, ub
from xgpu.dialects.core.structure import terminator
from xgpu.support.errors import Error
from xgpu.transforms.base import ops_within
from xgpu.transforms.loop_invariants import can_run_early, move_before
from xgpu.transforms.utils.editing import Emitter, fill_locations, replace_op


def convert_stencils(module: ModuleOp) -> None:
    for op in ops_within(module, stencil.ApplyOp):
        _convert_apply(op)
    for op in ops_within(module, stencil.AllocOp):
        _rewrite(patterns.AllocOpToMemRef(), op)
    convert = cache(_converted_type)
    for op in module.walk():
        arguments = (each for region in op.regions for b in region.blocks for each in b.args)
        for value in (*op.results, *arguments):
            if (type := convert(value.type)) != value.type:
                Rewriter.replace_value_with_new_type(value, type)
        if (signature := op.properties.get("function_type")) is not None:
            op.properties["function_type"] = convert(signature)
    for op in list(module.body.walk()):
        _convert_leftover(op)


def _rewrite(pattern: RewritePattern, op: Operation) -> None:
    rewriter, location = PatternRewriter(op), op.location
    rewriter.operation_insertion_handler.append(lambda new: fill_locations(new, location))
    pattern.match_and_rewrite(op, rewriter)


def _convert_apply(op: stencil.ApplyOp) -> None:
    body, end = op.region.block, terminator(op.region)
    _rewrite(patterns.ReturnOpToMemRef({}), end)
    for access in ops_within(op, stencil.AccessOp):
        _rewrite(patterns.AccessOpToMemRef(), access)
    # The first of these may put the body into a new apply.
    for pattern in patterns.ApplyOpFieldSubviews(), patterns.ApplyOpToParallel({}):
        _rewrite(pattern, cast(Operation, body.parent_op()))
    if "unroll" in end.properties:
        _indices_first(body)


def _indices_first(body: Block) -> None:
    """xDSL puts the indices of an unrolled result at the end, even if it is stored earlier."""
    early, first = set[SSAValue](body.args), None
    for op in list(body.ops):
        if op.results and not op.regions and early.issuperset(op.operands) and can_run_early(op):
            early.update(op.results)
            if first is not None:
                move_before(op, first)
        else:
            first = first or op


def _converted_type(type: Attribute) -> Attribute:
    if isinstance(type, FunctionType):
        inputs, outputs = ([*map(_converted_type, each)] for each in (type.inputs, type.outputs))
        return FunctionType.from_lists(inputs, outputs)
    if isinstance(type, stencil.StencilType):
        return patterns.StencilToMemRefType(cast(Any, type))
    return type.elem if isinstance(type, stencil.ResultType) else type


def _convert_leftover(op: Operation) -> None:
    emit = Emitter.before(op)
    match op:
        case stencil.DynAccessOp():
            replace_op(op, [emit(memref.LoadOp(op.temp, op.offset))])
        case stencil.CastOp() | stencil.ExternalLoadOp() if memref.as_any(op.field.type):
            replace_op(op, [emit(memref.CastOp(op.field, op.result.type))])
        case UnrealizedConversionCastOp() if not op.operands:  # a result that is left out
            replace_op(op, [emit(ub.PoisonOp(each.type)) for each in op.results])
        case _ if op.dialect_name() == "stencil":
            raise Error.at(op, f"cannot offload this '{op.name}'")
        case _:
            pass
