"""Reads and writes the first bytes of a value, as an access of another type does in memory."""

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.analysis.memory_layout import is_device_code, is_sized, layout_at
from xgpu.dialects import llvm
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.utils.editing import Emitter


def _is_plain(type: Attribute) -> bool:
    """Whether `type` converts to an integer."""
    return isinstance(type, llvm.PointerType) or (is_sized(type) and llvm.bit_width(type) > 0)


class Bits:
    """Inserts conversions before one op."""

    def __init__(self, op: Operation) -> None:
        self._op, self._layout, self._emit = op, layout_at(op), Emitter.before(op)

    def fits(self, part: Attribute, whole: Attribute) -> bool:
        """Whether `extract` and `insert` take these types."""
        if part == whole or not (_is_plain(part) and _is_plain(whole)):
            return part == whole
        bits = self._layout.bits(part)
        spare = self._layout.bits(whole) - bits
        if self._layout.is_big_endian and (bits % 8 or spare % 8):
            return False
        are_pointers = isinstance(part, llvm.PointerType) and isinstance(whole, llvm.PointerType)
        return spare == 0 if are_pointers else spare >= 0

    def extract(self, whole: SSAValue, type: Attribute) -> SSAValue:
        if whole.type == type:
            return whole
        bits = self._layout.bits(type)
        if not (spare := self._layout.bits(whole.type) - bits):
            return self._reinterpret(whole, type)
        number = self._as_integer(whole)
        if self._layout.is_big_endian:
            number = self._emit(llvm.LShrOp(number, self._constant(spare, number)))
        return self._from_integer(self._emit(llvm.TruncOp(number, IntegerType(bits))), type)

    def insert(self, part: SSAValue, whole: SSAValue) -> SSAValue:
        if part.type == whole.type:
            return part
        bits = self._layout.bits(part.type)
        if not (spare := self._layout.bits(whole.type) - bits):
            return self._reinterpret(part, whole.type)
        old = self._as_integer(whole)
        new = self._emit(llvm.ZExtOp(self._as_integer(part), old.type))
        if self._layout.is_big_endian:
            new = self._emit(llvm.ShlOp(new, self._constant(spare, new)))
        mask = (1 << spare) - 1 if self._layout.is_big_endian else -1 << bits
        kept = self._emit(llvm.AndOp(old, self._constant(mask, old)))
        return self._from_integer(self._emit(llvm.OrOp(kept, new)), whole.type)

    def repeat(self, byte: SSAValue, type: Attribute) -> SSAValue:
        """The integer or float whose every byte is `byte`."""
        bits = self._layout.bits(type)
        if (known := constant_integer(byte)) is not None:
            pattern = int.from_bytes(bytes([known & 0xFF]) * (bits // 8))
            byte = self._emit(llvm.ConstantOp.integer(pattern, IntegerType(bits)))
        elif bits > 8:
            byte, filled = self._emit(llvm.ZExtOp(byte, IntegerType(bits))), 8
            while filled < bits:
                shifted = self._emit(llvm.ShlOp(byte, self._constant(filled, byte)))
                byte, filled = self._emit(llvm.OrOp(byte, shifted)), filled * 2
        return self._from_integer(byte, type)

    def _from_integer(self, number: SSAValue, type: Attribute) -> SSAValue:
        if isinstance(type, llvm.PointerType):
            return self._emit(llvm.IntToPtrOp(number, type))
        return self._bitcast(number, type)

    def _as_integer(self, value: SSAValue) -> SSAValue:
        type = IntegerType(self._layout.bits(value.type))
        if isinstance(value.type, llvm.PointerType):
            return self._emit(llvm.PtrToIntOp(value, type))
        return self._bitcast(value, type)

    def _reinterpret(self, value: SSAValue, type: Attribute) -> SSAValue:
        are_pointers = all(isinstance(each, llvm.PointerType) for each in (value.type, type))
        # On a GPU, a cast between address spaces changes the bits.
        if are_pointers and not is_device_code(self._op):
            return self._emit(llvm.AddrSpaceCastOp(value, type))
        return self._from_integer(self._as_integer(value), type)

    def _bitcast(self, value: SSAValue, type: Attribute) -> SSAValue:
        if value.type != type and isinstance(inner := value.owner, llvm.BitcastOp):
            value = inner.arg
        return value if value.type == type else self._emit(llvm.BitcastOp(value, type))

    def _constant(self, number: int, like: SSAValue) -> SSAValue:
        return self._emit(llvm.ConstantOp.integer(number, like.type))
