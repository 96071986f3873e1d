"""Tells whether a callee's affine ops stay valid for MLIR in the place of a call."""

from collections.abc import Iterator, Mapping, Sequence

from xdsl.dialects.builtin import IndexType
from xdsl.ir import Block, Operation, SSAValue
from xdsl.ir.affine import AffineMap, AffineSet

from xgpu.analysis.functions import is_function
from xgpu.analysis.loop_counters import counters_of
from xgpu.dialects import gpu
from xgpu.dialects.core import affine
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import IndexedAccess, ReadsShape
from xgpu.transforms.loop_invariants import can_run_early

_MAX_DEPTH = 6
_AffineLoop = affine.ForOp | affine.ParallelOp


def keeps_affine_inputs(call: Operation, callee: Operation) -> bool:
    """Any value at the top of a function is a symbol, but not once it is in a loop or a branch."""
    if _is_scope(call.parent_op()) or (entry := callee.regions[0].first_block) is None:
        return True
    passed = dict[SSAValue, SSAValue](zip(entry.args, call.operands, strict=False))
    return all(
        _is_valid(value, position < space.num_dims or _retypes_symbols(op), callee, passed)
        for op in callee.walk()
        for space, operands in _inputs(op)
        for position, value in enumerate(operands)
    )


def _retypes_symbols(op: Operation) -> bool:
    """Whether `canonicalize`, which follows, makes a dimension of a symbol that is a counter."""
    return isinstance(op, affine.ForOp | affine.MapOp | affine.LoadOp | affine.StoreOp)


def _is_scope(op: Operation | None) -> bool:
    return op is not None and (is_function(op) or isinstance(op, gpu.LaunchOp))


def _inputs(op: Operation) -> Iterator[tuple[AffineMap | AffineSet, Sequence[SSAValue]]]:
    if isinstance(op, _AffineLoop):
        yield from (end for each in counters_of(op) for end in (each.lower, each.upper))
    elif isinstance(op, affine.IfOp):
        yield op.condition.data, op.args
    elif isinstance(op, affine.MapOp):
        yield op.map.data, op.operands
    elif isinstance(op, affine.PrefetchOp):
        yield op.map.data, op.indices
    elif isinstance(op, affine.DmaOp):
        yield from ((each.map.data, each.indices) for each in op.split_operands()[0])
    elif (access := IndexedAccess.find(op)) and (map := access.affine_map(op)):
        yield map, access.indices(op)


def _is_valid(
    value: SSAValue,
    is_dimension: bool,
    callee: Operation,
    passed: Mapping[SSAValue, SSAValue],
    depth: int = _MAX_DEPTH,
) -> bool:
    value = passed.get(value, value)
    around = (source := value.owner).parent_op()
    if constant_integer(value) is not None or (around is not callee and _is_scope(around)):
        return True
    if isinstance(source, Block):
        counters = counters_of(around) if isinstance(around, _AffineLoop) else ()
        return is_dimension and any(each.value is value for each in counters)
    if not depth or source.regions or not source.operands or not can_run_early(source):
        return False
    is_dimension &= isinstance(source, affine.ApplyOp)
    return all(
        (isinstance(each.type, IndexType) or ReadsShape.find(source))
        and _is_valid(each, is_dimension, callee, passed, depth - 1)
        for each in source.operands
    )
