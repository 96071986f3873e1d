"""The width of an index, the stack's address space and the sizes of types, for lowering."""

from dataclasses import dataclass, field
from math import prod
from typing import Self

from xdsl.dialects.builtin import (
    ComplexType,
    FixedBitwidthType,
    IndexType,
    IntegerAttr,
    StringAttr,
    VectorType,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import dlti
from xgpu.support.errors import Error
from xgpu.support.integers import ceil_divide, next_power_of_two
from xgpu.targets.vendors import AMD, AMD_DATA_LAYOUT


@dataclass
class DataLayout:
    index_bitwidth: int = 64
    stack_space: int = 0
    sizes: llvm.DataLayout = field(default_factory=llvm.DataLayout)

    @classmethod
    def at(cls, op: Operation) -> Self:
        """
        The layout that the attributes of `op` and of the ops around it give. The innermost wins.
        """
        parent = op.parent_op()
        # A device has its own memory, but it takes indices from the host.
        layout = cls() if parent is None else cls.at(parent)
        if isinstance(op, gpu.ModuleOp):
            layout = cls(layout.index_bitwidth)
            if targets_amd(op):
                layout._read_llvm(AMD_DATA_LAYOUT)
        if isinstance(text := op.attributes.get("llvm.data_layout"), StringAttr):
            try:
                layout._read_llvm(text.data)
            except Error as error:
                raise Error.at(op, error.message) from None
        for attribute in op.attributes.values():
            if isinstance(attribute, dlti.DataLayoutSpecAttr):
                for entry in attribute.entries:
                    layout._read_entry(entry.key, entry.value)
        return layout

    def _read_llvm(self, text: str) -> None:
        """Take what an LLVM data layout string says."""
        self.sizes = llvm.DataLayout(text)
        self.stack_space = self.sizes.stack_space

    def _read_entry(self, key: Attribute, value: Attribute) -> None:
        if isa(value, IntegerAttr):
            if isinstance(key, IndexType):
                self.index_bitwidth = value.value.data
            elif key == StringAttr("dlti.alloca_memory_space"):
                self.stack_space = value.value.data

    def pointer_bitwidth(self, space: int = 0) -> int:
        return self.sizes.pointer_bits(space)


def targets_amd(module: gpu.ModuleOp) -> bool:
    return {target.name for target in module.targets or ()} == {f"{AMD.dialect}.target"}


def padded_bytes(type: Attribute) -> int | None:
    """The bytes that a memref gives to each element of `type`, if that is known."""
    if isinstance(type, IndexType):
        return 8
    if isa(type, ComplexType):
        return 2 * (padded_bytes(type.element_type) or 0)
    if isa(type, VectorType):
        *rows, row = type.get_shape() or (1,)
        element = type.element_type
        bits = element.bitwidth if isinstance(element, FixedBitwidthType) else 64
        return prod(rows) * next_power_of_two(ceil_divide(row * bits, 8))
    if isinstance(type, FixedBitwidthType):
        return next_power_of_two(ceil_divide(type.bitwidth, 8))
    return None
