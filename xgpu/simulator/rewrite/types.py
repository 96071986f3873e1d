"""The host's types for a chip's."""

from xdsl.dialects.builtin import IntegerType, bf16, f16, f32, f64
from xdsl.ir import Attribute

from xgpu.dialects import llvm
from xgpu.simulator import emit
from xgpu.simulator.rules.pointers import Memory, memory_of
from xgpu.support.errors import Error
from xgpu.targets import AMD, Chip

_FLOATS: dict[Attribute, emit.AnyType] = {
    f16: emit.F16,
    bf16: emit.BF16,
    f32: emit.F32,
    f64: emit.F64,
}
_SHORT_POINTER = llvm.PointerType(271)


class HostTypes:
    """Every type keeps its size: AMD's narrow and wide pointers become host types that match."""

    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._converted: dict[Attribute, Attribute] = {}
        self._native: dict[Attribute, emit.AnyType] = {}

    def convert(self, type: Attribute) -> Attribute:
        if (converted := self._converted.get(type)) is None:
            converted = self._converted[type] = self._convert(type)
        return converted

    def _convert(self, type: Attribute) -> Attribute:
        match type:
            case llvm.PointerType():
                return self._pointer(memory_of(type, self._chip))
            case llvm.ArrayType():
                return llvm.ArrayType(type.size, self.convert(type.element_type))
            case llvm.StructType() if not type.is_opaque:
                return llvm.StructType(map(self.convert, type.fields), packed=type.is_packed)
            case llvm.FunctionType() if not type.is_variadic:
                return llvm.FunctionType(map(self.convert, type.inputs), self.convert(type.output))
            case _ if llvm.as_vector(type) is not None and not llvm.is_scalable(type):
                return llvm.with_scalar_type(type, self.convert(llvm.scalar_type(type)))
            case _ if type.__class__ in (IntegerType, llvm.VoidType) or type in _FLOATS:
                return type
            case _:
                raise Error(f"cannot simulate the type {type}")

    def _pointer(self, memory: Memory) -> Attribute:
        match memory:
            case Memory.WORKGROUP | Memory.PRIVATE if self._chip.vendor == AMD:
                return _SHORT_POINTER
            case Memory.RESOURCE:
                return IntegerType(128)
            case Memory.BUFFER:
                return IntegerType(160)
            case _:
                return llvm.PointerType()

    def native(self, converted: Attribute) -> emit.AnyType:
        """A type that `convert` gave, for the builder."""
        if (native := self._native.get(converted)) is None:
            native = self._native[converted] = self._spell(converted)
        return native

    def _spell(self, type: Attribute) -> emit.AnyType:
        if (vector := llvm.as_vector(type)) is not None:
            return emit.vector(vector.element_count(), self.native(vector.element_type))
        match type:
            case llvm.PointerType():
                return emit.SHORT_PTR if type == _SHORT_POINTER else emit.PTR
            case llvm.ArrayType():
                return emit.array(type.size, self.native(type.element_type))
            case llvm.StructType():
                return emit.structure(list(map(self.native, type.fields)), packed=type.is_packed)
            case _:
                return _FLOATS.get(type) or emit.integer(_width(type))

    def layout(self, type: Attribute) -> emit.AnyType:
        """For the size and alignment of one of the chip's types."""
        return self.native(self.convert(type))


def _width(type: Attribute) -> int:
    assert isinstance(type, IntegerType)
    return type.bitwidth
