"""Fills and copies of slots."""

from collections.abc import Mapping, Sequence
from typing import cast

from typing_extensions import override
from xdsl.dialects.builtin import IntegerAttr, IntegerType
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.analysis.memory_layout import is_device_code, layout_at
from xgpu.dialects import llvm
from xgpu.dialects.utils import unpack_dictionaries
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir.slots import AccessesSlot, Slot, Split
from xgpu.transforms.utils.editing import Emitter

from .bits import Bits
from .parts import parts_of, shape_of

_Bulk = llvm.MemcpyOp | llvm.MemmoveOp | llvm.MemcpyInlineOp | llvm.MemsetOp | llvm.MemsetInlineOp


def _length(op: Operation) -> int | None:
    """The number of bytes, if that is known."""
    given = cast(_Bulk, op).len
    length = constant_integer(given) if isinstance(given, SSAValue) else given.value.data
    return length if length is not None and length >= 0 else None


def _is_volatile(op: Operation) -> bool:
    return bool(cast(_Bulk, op).is_volatile)


def _covers(op: Operation, slot: Slot) -> bool:
    return (shape := shape_of(slot.type, op)) is not None and _length(op) == shape.size


def _repeat(op: Operation, target: SSAValue, source: SSAValue, length: int) -> None:
    """Insert an op like `op`, for other memory."""
    emit, given = Emitter.before(op), cast(_Bulk, op).len
    operands, properties = [target, source], {"isVolatile": op.properties["isVolatile"]}
    if isinstance(given, SSAValue):
        operands.append(emit(llvm.ConstantOp.integer(length, given.type)))
    else:
        properties["len"] = IntegerAttr(length, cast(IntegerType, given.type))
    emit.op(type(op).create(operands=operands, properties=properties))


def _has_padding(type: Attribute, layout: llvm.DataLayout) -> bool:
    """Whether a value of `type` leaves out bits of its memory, which a copy would keep."""
    if isinstance(type, llvm.ArrayType):
        element = type.element_type
        return layout.size(element) > layout.store_size(element) or _has_padding(element, layout)
    if isinstance(type, llvm.StructType):
        has_gaps = sum(map(layout.store_size, type.fields)) < layout.store_size(type)
        return has_gaps or any(_has_padding(field, layout) for field in type.fields)
    return layout.bits(type) % 8 != 0


class _Write(AccessesSlot):
    """The first operand is the memory that is written."""

    @override
    def overwrites(self, op: Operation, slot: Slot) -> bool:
        return op.operands[0] is slot.pointer

    @override
    def stays_within(self, op: Operation, slot: Slot) -> Sequence[Slot] | None:
        length, shape = _length(op), shape_of(slot.type, op)
        if length is None or shape is None or op.operands[1] is slot.pointer:
            return None
        return () if length <= shape.size else None


class _Fill(_Write):
    @override
    def can_promote(self, op: Operation, slot: Slot) -> bool:
        is_number = llvm.as_vector(slot.type) is None and llvm.bit_width(slot.type) > 0
        is_whole = is_number and llvm.bit_width(slot.type) % 8 == 0 and _covers(op, slot)
        return is_whole and not _is_volatile(op)

    @override
    def promote(self, op: Operation, slot: Slot, held: SSAValue) -> SSAValue:
        return Bits(op).repeat(op.operands[1], slot.type)

    @override
    def plan_split(self, op: Operation, slot: Slot) -> Split | None:
        return None if _is_volatile(op) or self.stays_within(op, slot) is None else Split()

    @override
    def split(self, op: Operation, slot: Slot, parts: Mapping[int, SSAValue]) -> None:
        length = cast(int, _length(op))
        for number in sorted(parts):
            if (part := parts_of(slot.type, op)[number]).offset < length:
                _repeat(op, parts[number], op.operands[1], min(part.size, length - part.offset))
        Rewriter.erase_op(op)


class _Copy(_Write):
    def _is_whole(self, op: Operation, slot: Slot) -> bool:
        return op.operands[0] is not op.operands[1] and _covers(op, slot) and not _is_volatile(op)

    def _alignment(self, op: Operation, operand: int) -> int | None:
        """What the copy knows of an operand's alignment, where a misaligned access would trap."""
        if not is_device_code(op):
            return None
        stated = unpack_dictionaries(cast(_Bulk, op).arg_attrs, 2)[operand].get("llvm.align")
        return stated.value.data if isinstance(stated, IntegerAttr) else 1

    @override
    def can_promote(self, op: Operation, slot: Slot) -> bool:
        if not self._is_whole(op, slot):
            return False
        return self.overwrites(op, slot) or not _has_padding(slot.type, layout_at(op))

    @override
    def promote(self, op: Operation, slot: Slot, held: SSAValue) -> SSAValue:
        emit, (target, source) = Emitter.before(op), op.operands[:2]
        if target is slot.pointer:
            return emit(llvm.LoadOp(source, slot.type, alignment=self._alignment(op, 1)))
        emit.op(llvm.StoreOp(held, target, alignment=self._alignment(op, 0)))
        return held

    @override
    def plan_split(self, op: Operation, slot: Slot) -> Split | None:
        if not self._is_whole(op, slot):
            return None
        if self.overwrites(op, slot):
            return Split()
        parts = parts_of(slot.type, op)
        return Split(range(len(parts))) if sum(p.size for p in parts) == _length(op) else None

    @override
    def split(self, op: Operation, slot: Slot, parts: Mapping[int, SSAValue]) -> None:
        emit, is_target = Emitter.before(op), self.overwrites(op, slot)
        for number, own in sorted(parts.items()):
            other = emit(llvm.GEPOp(op.operands[int(is_target)], slot.type, [0, number]))
            target, source = (own, other) if is_target else (other, own)
            _repeat(op, target, source, parts_of(slot.type, op)[number].size)
        Rewriter.erase_op(op)


_Fill().attach(llvm.MemsetOp, llvm.MemsetInlineOp)
_Copy().attach(llvm.MemcpyOp, llvm.MemmoveOp, llvm.MemcpyInlineOp)
