"""Builds the launch of a nest of loops."""

from collections.abc import Sequence
from functools import reduce
from math import inf
from typing import cast

from xdsl.dialects.builtin import AffineMapAttr, FloatAttr, IntegerAttr, UnitAttr
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineBinaryOpExpr, AffineDimExpr, AffineExpr, AffineMap, AffineSymExpr
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.dialects.core import affine, arith, scf
from xgpu.dialects.core.structure import terminator
from xgpu.dialects.utils.constants import constant_attribute, constant_integer
from xgpu.transforms.map_parallel_loops import BLOCKS, MAPPING, THREADS
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op
from xgpu.transforms.utils.loops import inline_reduction, open_for, open_if, parallel_to_for
from xgpu.xdsl_ext.builtin import affine_algebra as algebra

from .nest import Dimension, Level, mappings_of

_D0, _S0, _S1 = AffineDimExpr(0), AffineSymExpr(0), AffineSymExpr(1)
_COUNTER = algebra.add(algebra.mul(_D0, _S0), _S1)

_NEUTRAL: dict[type[Operation], float] = {
    arith.AddfOp: 0,
    arith.AddiOp: 0,
    arith.OrIOp: 0,
    arith.XOrIOp: 0,
    arith.MulfOp: 1,
    arith.MuliOp: 1,
    arith.AndIOp: -1,
    arith.MaximumfOp: -inf,
    arith.MinimumfOp: inf,
}


def build_launch(nest: Sequence[Level]) -> None:
    root = nest[0].loop
    host = Emitter.before(root)
    sizes: dict[gpu.Processor, SSAValue] = dict.fromkeys((*BLOCKS, *THREADS), host.as_index(1))
    for dimension in (d for level in nest for d in level.dimensions if d.processor in sizes):
        sizes[dimension.processor] = _launch_size(host, dimension, root)
    launch = host.op(gpu.LaunchOp([sizes[p] for p in BLOCKS], [sizes[p] for p in THREADS]))
    ids = dict[gpu.Processor, SSAValue](
        zip(sizes, (*launch.block_ids, *launch.thread_ids), strict=True)
    )
    root.detach()
    launch.entry.add_op(root)
    Emitter.at_end(launch.entry, root.location).op(gpu.TerminatorOp())
    # MLIR leaves this mark, and tests that were written for it expect it.
    launch.attributes["SCFToGPU_visited"] = UnitAttr()
    for depth, level in enumerate(nest):
        launch.attributes |= {k: v for k, v in level.loop.attributes.items() if k != MAPPING}
        if level.waits_before:
            Emitter.before(level.loop).op(gpu.BarrierOp())
        if level.has_one_follower:
            _run_rest_once(level.loop, [ids[p] for each in nest[depth:] for p in each.processors])
    for level in nest:
        _distribute(level, ids)
    for loop in [op for op in launch.walk() if isinstance(op, scf.ParallelOp) and mappings_of(op)]:
        del loop.attributes[MAPPING]
        parallel_to_for(loop)


def _compose(expr: AffineExpr, inner: AffineExpr) -> AffineExpr:
    if isinstance(expr, AffineBinaryOpExpr):
        return algebra.BUILDERS[expr.kind](_compose(expr.lhs, inner), _compose(expr.rhs, inner))
    return inner if expr == _D0 else expr


def _apply(emit: Emitter, expr: AffineExpr, *operands: SSAValue) -> SSAValue:
    return emit(affine.ApplyOp(operands, AffineMapAttr(AffineMap(1, 2, (expr,)))))


def _launch_size(host: Emitter, dimension: Dimension, root: Operation) -> SSAValue:
    def on_host(value: SSAValue) -> SSAValue:
        return (
            host.as_index(cast(int, constant_integer(value)))
            if root.is_ancestor(value.owner)
            else value
        )

    upper = on_host(dimension.upper) if dimension.limit is None else host.as_index(dimension.limit)
    trips = algebra.ceil_div(algebra.add(_D0, algebra.mul(_S0, -1)), _S1)
    size = _compose(dimension.mapping.bound.data.results[0], trips)
    return _apply(host, size, upper, on_host(dimension.lower), on_host(dimension.step))


def _distribute(level: Level, ids: dict[gpu.Processor, SSAValue]) -> None:
    loop, counters = level.loop, list[SSAValue]()
    emit = Emitter.before(loop)
    # The bounds are read again, as they may be counters of a loop that is gone by now.
    bounds = zip(level.dimensions, loop.lowerBound, loop.upperBound, loop.step, strict=True)
    for dimension, lower, upper, step in bounds:
        if dimension.processor not in ids:
            emit, counter = open_for(emit, lower, upper, step)
            counters.append(counter)
            continue
        mapped = _compose(dimension.mapping.map.data.results[0], _COUNTER)
        counters.append(_apply(emit, mapped, ids[dimension.processor], step, lower))
        if dimension.limit is not None:
            is_inside = emit(arith.CmpiOp(counters[-1], upper, "slt"))
            emit = open_if(emit, is_inside)
    end = loop.reduce
    inline_block(loop.body.block, counters, emit.point)
    reductions = zip(end.reductions, end.args, loop.initVals, strict=True)
    results = [_reduce(end, *each) for each in reductions]
    replace_op(end, ())
    replace_op(loop, results)


def _reduce(end: scf.ReduceOp, region: Region, value: SSAValue, initial: SSAValue) -> SSAValue:
    body = region.clone()
    last = terminator(body)
    Emitter.before(last).op(gpu.YieldOp(*last.operands))
    replace_op(last, ())
    total = Emitter.before(end)(gpu.AllReduceOp(value, body))
    return (
        total
        if _is_neutral(initial, region.block)
        else inline_reduction(region.block, (initial, total), end)
    )


def _is_neutral(initial: SSAValue, reduction: Block) -> bool:
    first, *others = reduction.ops
    if (
        len(others) != 1
        or set(first.operands) != set(reduction.args)
        or first.results != tuple(others[0].operands)
    ):
        return False
    number = constant_attribute(initial)
    return isa(number, IntegerAttr | FloatAttr) and number.value.data == _NEUTRAL.get(type(first))


def _run_rest_once(loop: scf.ParallelOp, thread_ids: Sequence[SSAValue]) -> None:
    """Move what follows `loop` to after a barrier, and to the first of its threads."""
    block = cast(Block, loop.parent)
    rest: list[Operation] = []
    while (op := loop.next_op) is not None and op is not block.last_op:
        rest.append(block.detach_op(op))
    emit = Emitter(InsertPoint.after(loop), loop.location)
    emit.op(gpu.BarrierOp())
    combined = reduce(lambda a, b: emit(arith.OrIOp(a, b)), thread_ids)
    is_first = emit(arith.CmpiOp(combined, emit.as_index(0), "eq"))
    Rewriter.insert_op(rest, open_if(emit, is_first).point)
