"""The host's types for a chip's."""

from xdsl.dialects.builtin import IntegerType, bf16, f16, f32, f64
from xdsl.ir import Attribute

from xgpu.backend.llvm_ir.types import TypePrinter, mangle
from xgpu.dialects import llvm
from xgpu.dialects.llvm.layout import DataLayout
from xgpu.simulator.emit.values import AnyType, Composite, Float, Int, Ptr, Type, Value
from xgpu.simulator.rules.pointers import Memory, memory_of
from xgpu.support.errors import Error
from xgpu.targets import Chip

_FLOATS = (f16, bf16, f32, f64)
_SHORT_POINTER = llvm.PointerType(271)
"""The 32-bit pointer of x86-64 and AArch64. It is never dereferenced here."""
_MAX_MEMBERS = 4096
"""Arrays in memory can be huge; only small ones are ever taken apart."""


class HostTypes:
    """Converts types, keeping their sizes: narrow and wide pointers get matching ones."""

    def __init__(self, chip: Chip, chip_layout: DataLayout) -> None:
        self._chip_layout = chip_layout
        self._chip, self._layout = chip, DataLayout("p271:32:32-i64:64-i128:128")
        self._converted: dict[Attribute, Attribute] = {}
        self._native: dict[Attribute, AnyType] = {}

    def convert(self, type: Attribute) -> Attribute:
        if (converted := self._converted.get(type)) is None:
            converted = self._converted[type] = self._convert(type)
        return converted

    def convert_stored(self, type: Attribute) -> Attribute:
        """`convert` for a type whose size matters. No host address fits a short pointer."""
        if (
            isinstance(pointer := llvm.scalar_type(type), llvm.PointerType)
            and memory_of(pointer, self._chip) is Memory.HOST
            and self._chip_layout.bits(pointer) == 32
        ):
            raise Error(f"cannot simulate a 32-bit {pointer} in memory or made of an integer")
        return self.convert(type)

    def _convert(self, type: Attribute) -> Attribute:
        match type:
            case llvm.PointerType():
                return self._pointer(type)
            case llvm.ArrayType():
                return llvm.ArrayType(type.size, self.convert_stored(type.element_type))
            case llvm.StructType() if not type.is_opaque:
                return llvm.StructType(map(self.convert_stored, type.fields), packed=type.is_packed)
            case llvm.FunctionType() if not type.is_variadic:
                return llvm.FunctionType(map(self.convert, type.inputs), self.convert(type.output))
            case _ if llvm.as_vector(type) is not None and not llvm.is_scalable(type):
                return llvm.with_scalar_type(type, self.convert(llvm.scalar_type(type)))
            case _ if type.__class__ in (IntegerType, llvm.VoidType) or type in _FLOATS:
                return type
            case _:
                raise Error(f"cannot simulate the type {type}")

    def _pointer(self, type: llvm.PointerType) -> Attribute:
        match memory_of(type, self._chip):
            case Memory.WORKGROUP | Memory.PRIVATE if self._chip_layout.bits(type) == 32:
                return _SHORT_POINTER
            case Memory.RESOURCE:
                return IntegerType(128)
            case Memory.BUFFER:
                return IntegerType(160)
            case _:
                return llvm.PointerType()

    def native(self, converted: Attribute) -> AnyType:
        """The builder's form of a type that `convert` gave."""
        if (native := self._native.get(converted)) is None:
            names = TypePrinter().text(converted), mangle(converted)
            sizes = self._layout.bits(converted), self._layout.alignment(converted)
            native = self._native[converted] = Type(*names, *sizes, *self._kind(converted))
        return native

    def _kind(self, type: Attribute) -> tuple[type[Value], tuple[AnyType, ...]]:
        if (vector := llvm.as_vector(type)) is not None:
            return Composite, (self.native(vector.element_type),) * vector.element_count()
        match type:
            case llvm.ArrayType():
                count = type.size if type.size <= _MAX_MEMBERS else 0
                return Composite, (self.native(type.element_type),) * count
            case llvm.StructType():
                return Composite, tuple(map(self.native, type.fields))
            case llvm.PointerType():
                return Ptr, ()
            case _:
                return Float if type in _FLOATS else Int, ()

    def layout(self, type: Attribute) -> AnyType:
        """The builder's form of one of the chip's types, with its size and alignment."""
        return self.native(self.convert(type))
