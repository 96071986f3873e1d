"""`memref.alloca` as a slot, whose parts are its elements in row-major order."""

from collections.abc import Mapping
from math import prod
from typing import cast

from typing_extensions import override
from xdsl.dialects.builtin import MemRefType, NoneAttr
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.dialects import gpu
from xgpu.dialects.core import memref, ub
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import IndexedAccess
from xgpu.ir.slots import AccessesSlot, AllocatesSlot, Slot, Split
from xgpu.transforms.utils.editing import Emitter, replace_op

from .parts import MOST_ELEMENTS

_PRIVATE = gpu.AddressSpaceAttr(gpu.AddressSpace.PRIVATE)


def _private_elements(op: Operation) -> int:
    """The number of elements, or 0 if that is unknown, they may overlap, or threads share them."""
    type = memref.ranked_type(op.results[0])
    shape = memref.static_shape(type)
    if None in shape or memref.memory_space(type) not in (None, _PRIVATE):
        return 0
    count = prod(cast(tuple[int, ...], shape))
    return count if count == 1 or memref.has_identity_layout(type) else 0


class _Alloca(AllocatesSlot):
    @override
    def promotable(self, op: Operation) -> Slot | None:
        element = memref.ranked_type(buffer := op.results[0]).element_type
        return Slot(buffer, element) if _private_elements(op) == 1 else None

    @override
    def unwritten(self, slot: Slot) -> Operation:
        return ub.PoisonOp(slot.type)

    @override
    def splittable(self, op: Operation) -> Slot | None:
        buffer = op.results[0]
        return Slot(buffer, buffer.type) if 1 < _private_elements(op) <= MOST_ELEMENTS else None

    @override
    def allocate_part(self, op: Operation, part: int) -> Operation:
        whole = memref.ranked_type(op.results[0])
        type = MemRefType(whole.element_type, [], NoneAttr(), whole.memory_space)
        return memref.AllocaOp.build(operands=[[], []], result_types=[type])


def _element(op: Operation, slot: Slot) -> int | None:
    """The part that an access names, if that is known and exists."""
    access, flat = cast(IndexedAccess, IndexedAccess.find(op)), 0
    if access.buffer(op) is not slot.pointer:
        return None
    sizes = memref.ranked_type(slot.pointer).get_shape()
    for index, size in zip(map(constant_integer, access.indices(op)), sizes, strict=True):
        if index is None or not 0 <= index < size:
            return None
        flat = flat * size + index
    return flat


class _Access(AccessesSlot):
    @override
    def can_promote(self, op: Operation, slot: Slot) -> bool:
        return cast(IndexedAccess, IndexedAccess.find(op)).buffer(op) is slot.pointer

    @override
    def plan_split(self, op: Operation, slot: Slot) -> Split | None:
        return None if (element := _element(op, slot)) is None else Split([element])


class _Load(_Access):
    @override
    def promote(self, op: Operation, slot: Slot, held: SSAValue) -> SSAValue:
        op.results[0].replace_all_uses_with(held)
        return held

    @override
    def split(self, op: Operation, slot: Slot, parts: Mapping[int, SSAValue]) -> None:
        part = parts[cast(int, _element(op, slot))]
        replace_op(op, [Emitter.before(op)(memref.LoadOp(part, []))])


class _Store(_Access):
    @override
    def overwrites(self, op: Operation, slot: Slot) -> bool:
        return True

    @override
    def promote(self, op: Operation, slot: Slot, held: SSAValue) -> SSAValue:
        return op.operands[0]

    @override
    def split(self, op: Operation, slot: Slot, parts: Mapping[int, SSAValue]) -> None:
        part = parts[cast(int, _element(op, slot))]
        Emitter.before(op).op(memref.StoreOp(op.operands[0], part, []))
        Rewriter.erase_op(op)


_Alloca().attach(memref.AllocaOp)
_Load().attach(memref.LoadOp)
_Store().attach(memref.StoreOp)
