"""Makes the indices of accesses known to the simulator's checks, before passes flatten them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, FunctionType, IndexType, IntegerAttr, i64
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineMap

from xgpu.analysis.functions import is_kernel
from xgpu.dialects import gpu
from xgpu.dialects.core import affine, arith, func, memref, vector
from xgpu.dialects.utils.constants import constant_attribute
from xgpu.ir import IndexedAccess
from xgpu.transforms.base import DevicePass, ops_within
from xgpu.transforms.fold_alias_ops import place_in_source
from xgpu.transforms.utils.editing import Emitter

CHECK_INDEX = "__xgpu_check_index"
"""Takes an index, its dimension's size and number, and through how many subviews it is reached."""


@dataclass(frozen=True)
class AddIndexChecksPass(DevicePass):
    """Follows each access with calls of `CHECK_INDEX`, which only the simulator defines."""

    name: ClassVar[str] = "gpu-add-index-checks"

    @override
    def run(self, root: Operation) -> None:
        for module in ops_within(root, gpu.ModuleOp):
            _add_checks(module)


def has_indexed_accesses(root: Operation) -> bool:
    return any(map(_access, root.walk()))


def is_index_check(op: Operation) -> bool:
    return isinstance(op, func.CallOp) and op.callee.root_reference.data == CHECK_INDEX


def _add_checks(module: gpu.ModuleOp) -> None:
    is_needed = False
    for op in list(module.walk()):
        if op.next_op is None or (access := _access(op)) is None:
            continue
        emit = Emitter.before(op.next_op)._replace(location=op.location)
        for numbers in _checks(emit, *access):
            arguments = [
                emit(arith.ConstantOp(IntegerAttr(each, i64)))
                if isinstance(each, int)
                else emit(arith.IndexCastOp(each, i64))
                for each in numbers
            ]
            emit.op(func.CallOp(CHECK_INDEX, arguments, []))
            is_needed = True
    if is_needed:
        type = FunctionType.from_lists([i64] * 4, [])
        module.body.block.add_op(func.FuncOp(CHECK_INDEX, type, Region(), "private"))


def _access(op: Operation) -> tuple[SSAValue, Sequence[SSAValue], AffineMap | None] | None:
    if (access := IndexedAccess.find(op)) is not None:
        return access.buffer(op), access.indices(op), access.affine_map(op)
    if isinstance(op, vector.LoadOp | vector.StoreOp):
        return op.base, op.indices, None
    return None


def _is_whole_argument(buffer: SSAValue) -> bool:
    """Whether `buffer` is a kernel's own row, whose ends the simulator knows already."""
    owner, type = buffer.owner, memref.ranked_type(buffer)
    function = owner.parent_op() if isinstance(owner, Block) else None
    is_given = (
        function is not None and is_kernel(function) and function.regions[0].first_block is owner
    )
    return is_given and len(type.shape) == 1 and memref.has_identity_layout(type)


def _checks(
    emit: Emitter, buffer: SSAValue, indices: Sequence[SSAValue], map: AffineMap | None
) -> Iterator[tuple[SSAValue | int, ...]]:
    if _is_whole_argument(buffer):
        return
    if map is not None:
        maps = (AffineMap(map.num_dims, map.num_symbols, (each,)) for each in map.results)
        indices = [emit(affine.ApplyOp(indices, AffineMapAttr(each))) for each in maps]
    depth = 0
    while True:
        shape = memref.static_shape(memref.ranked_type(buffer))
        for axis, (index, size) in enumerate(zip(indices, shape, strict=True)):
            known = constant_attribute(index)
            # A size of 0 is how programs declare dynamic workgroup memory.
            if size == 0 or (
                size and isinstance(known, IntegerAttr) and 0 <= known.value.data < size
            ):
                continue
            if size is None:
                number = emit(arith.ConstantOp(IntegerAttr(axis, IndexType())))
                size = emit(memref.DimOp(buffer, number))
            yield index, size, axis, depth
        found = isinstance(buffer.owner, memref.SubviewOp) and place_in_source(
            emit, buffer, indices
        )
        if not found or _is_whole_argument(found[0]):
            return
        (buffer, indices), depth = found, depth + 1
