"""`llvm.alloca` as a slot, whose parts are its fields or elements, and the ops that use one."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import gcd
from typing import cast

from typing_extensions import override
from xdsl.dialects.builtin import i8
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.analysis.memory_layout import is_device_code, layout_at
from xgpu.dialects import llvm
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir.slots import AccessesSlot, AllocatesSlot, MentionsSlot, Slot, Split
from xgpu.transforms.utils.editing import Emitter, replace_op

from .bits import Bits
from .parts import Shape, parts_of, shape_of


class _Alloca(AllocatesSlot):
    @override
    def promotable(self, op: Operation) -> Slot | None:
        assert isinstance(op, llvm.AllocaOp)
        return Slot(op.res, op.elem_type) if cast(Block, op.parent).prev_block is None else None

    @override
    def unwritten(self, slot: Slot) -> Operation:
        return llvm.UndefOp(slot.type)

    @override
    def splittable(self, op: Operation) -> Slot | None:
        assert isinstance(op, llvm.AllocaOp)
        is_one_aggregate = constant_integer(op.arraySize) == 1 and parts_of(op.elem_type, op)
        return Slot(op.res, op.elem_type) if is_one_aggregate else None

    @override
    def allocate_part(self, op: Operation, part: int) -> Operation:
        assert isinstance(op, llvm.AllocaOp)
        whole = cast(Shape, shape_of(op.elem_type, op))
        type, offset, _ = whole.parts[part]
        alignment = gcd(op.alignment.value.data if op.alignment else whole.alignment, offset)
        # Accesses may rely on the alignment that the part had, and a GPU traps if it is less.
        is_kept = alignment > layout_at(op).alignment(type) and is_device_code(op)
        space = op.res.type.address_space
        return llvm.AllocaOp(op.arraySize, type, address_space=space, alignment=alignment * is_kept)


class _Access(AccessesSlot):
    """A load or a store, whose last operand is the address."""

    def _type(self, op: Operation, slot: Slot) -> Attribute | None:
        """The type that is accessed, unless the slot's address is itself stored."""
        if op.results:
            return op.results[0].type
        return None if op.operands[0] is slot.pointer else op.operands[0].type

    def _is_volatile(self, op: Operation) -> bool:
        return cast(llvm.LoadOp | llvm.StoreOp, op).volatile_ is not None

    @override
    def can_promote(self, op: Operation, slot: Slot) -> bool:
        type = self._type(op, slot)
        if type is None or self._is_volatile(op):
            return False
        return type == slot.type or Bits(op).fits(type, slot.type)

    @override
    def overwrites(self, op: Operation, slot: Slot) -> bool:
        return not op.results

    @override
    def reads(self, op: Operation, slot: Slot) -> bool:
        if op.results or (stored := op.operands[0].type) == slot.type:
            return bool(op.results)
        return layout_at(op).bits(stored) < layout_at(op).bits(slot.type)

    @override
    def promote(self, op: Operation, slot: Slot, held: SSAValue) -> SSAValue:
        if not op.results:
            return Bits(op).insert(op.operands[0], held)
        op.results[0].replace_all_uses_with(Bits(op).extract(held, op.results[0].type))
        return held

    @override
    def plan_split(self, op: Operation, slot: Slot) -> Split | None:
        first = Slot(slot.pointer, parts_of(slot.type, op)[0].type)
        return None if self._is_volatile(op) or self.stays_within(op, first) is None else Split([0])

    @override
    def split(self, op: Operation, slot: Slot, parts: Mapping[int, SSAValue]) -> None:
        op.operands[len(op.operands) - 1] = parts[0]

    @override
    def stays_within(self, op: Operation, slot: Slot) -> Sequence[Slot] | None:
        if (type := self._type(op, slot)) is None or (shape := shape_of(type, op)) is None:
            return None
        return () if shape.size <= layout_at(op).store_size(slot.type) else None


def _byte_offset(op: llvm.GEPOp) -> int | None:
    """How far the op steps, if that is known and forward."""
    indices = [index for index in op.indices if isinstance(index, int) and index >= 0]
    if len(indices) != len(op.indices) or op.res.type != op.base.type:
        return None
    if (shape := shape_of(type := op.elem_type, op)) is None:
        return None
    offset = sum(indices[:1]) * shape.stride
    for index in indices[1:]:
        if isinstance(type, llvm.StructType):
            type, start, _ = parts_of(type, op)[index]
            offset += start
        elif isinstance(type, llvm.ArrayType):
            offset += index * cast(Shape, shape_of(type := type.element_type, op)).stride
        else:
            return None
    return offset


def _part_at(op: llvm.GEPOp, slot: Slot) -> tuple[int, int, int] | None:
    """The part that the op points into, with the bytes of it before and after that place."""
    if (offset := _byte_offset(op)) is None:
        return None
    parts = parts_of(slot.type, op)
    number = bisect_right(parts, offset, key=lambda part: part.offset) - 1
    before = offset - parts[number].offset
    return (number, before, parts[number].size - before) if before < parts[number].size else None


class _Address(AccessesSlot, MentionsSlot):
    @override
    def can_forget(self, op: Operation) -> bool:
        return all(index == 0 for index in cast(llvm.GEPOp, op).indices)

    @override
    def plan_split(self, op: Operation, slot: Slot) -> Split | None:
        if (found := _part_at(cast(llvm.GEPOp, op), slot)) is None:
            return None
        return Split([found[0]], [Slot(op.results[0], llvm.ArrayType(found[2], i8))])

    @override
    def split(self, op: Operation, slot: Slot, parts: Mapping[int, SSAValue]) -> None:
        assert isinstance(op, llvm.GEPOp)
        number, offset, _ = cast(tuple[int, int, int], _part_at(op, slot))
        step = offset and llvm.GEPOp(parts[number], i8, [offset], no_wrap=op.no_wrap)
        replace_op(op, [Emitter.before(op)(step) if step else parts[number]])

    @override
    def stays_within(self, op: Operation, slot: Slot) -> Sequence[Slot] | None:
        offset = _byte_offset(cast(llvm.GEPOp, op))
        if offset is None or (left := layout_at(op).store_size(slot.type) - offset) <= 0:
            return None
        return [Slot(op.results[0], llvm.ArrayType(left, i8))]


class _DebugAddress(MentionsSlot):
    """A variable that lived in the slot is told each of its values."""

    @override
    def note_value(self, op: Operation, value: SSAValue, point: InsertPoint) -> None:
        assert isinstance(op, llvm.DbgDeclareOp)
        Emitter(point, op.location).op(
            llvm.DbgValueOp(value, op.variable, expression=op.expression)
        )


class _DebugValue(MentionsSlot):
    """A variable that held the slot's address is marked as optimised away."""

    @override
    def forget(self, op: Operation) -> None:
        op.operands[0] = Emitter.before(op)(llvm.UndefOp(op.operands[0].type))


_Alloca().attach(llvm.AllocaOp)
_Access().attach(llvm.LoadOp, llvm.StoreOp)
_Address().attach(llvm.GEPOp)
_DebugAddress().attach(llvm.DbgDeclareOp)
_DebugValue().attach(llvm.DbgValueOp)
MentionsSlot().attach(
    *(llvm.BitcastOp, llvm.AddrSpaceCastOp, llvm.LifetimeStartOp, llvm.LifetimeEndOp),
    *(llvm.InvariantStartOp, llvm.InvariantEndOp),
    *(llvm.LaunderInvariantGroupOp, llvm.StripInvariantGroupOp),
)
