"""What lowering needs to know about the target's memory."""

import re
from dataclasses import dataclass, field
from typing import Self

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerAttr,
    StringAttr,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import dlti
from xgpu.targets.vendors import AMD, AMD_DATA_LAYOUT


@dataclass
class DataLayout:
    index_bitwidth: int = 64
    stack_space: int = 0
    pointer_bitwidths: dict[int, int] = field(default_factory=dict[int, int])

    @classmethod
    def at(cls, op: Operation) -> Self:
        """From the attributes of `op` and of the ops around it. The innermost counts most."""
        parent = op.parent_op()
        # A device has its own memory, but it takes indices from the host.
        layout = cls() if parent is None else cls.at(parent)
        if op.name == "gpu.module":
            layout = cls(layout.index_bitwidth)
            if _targets_amd(op):
                layout.read_llvm(AMD_DATA_LAYOUT)
        if isinstance(text := op.attributes.get("llvm.data_layout"), StringAttr):
            layout.read_llvm(text.data)
        for attribute in op.attributes.values():
            if isinstance(attribute, dlti.DataLayoutSpecAttr):
                for entry in attribute.entries:
                    layout._read_entry(entry.key, entry.value)
        return layout

    def read_llvm(self, text: str) -> None:
        """Take what an LLVM data layout string says."""
        self.stack_space, self.pointer_bitwidths = 0, {}
        for part in text.split("-"):
            if pointer := re.match(r"p[a-z]*(\d{0,8}):(\d{1,8})", part):
                self.pointer_bitwidths[int(pointer[1] or 0)] = int(pointer[2])
            elif stack := re.fullmatch(r"A(\d{1,8})", part):
                self.stack_space = int(stack[1])

    def _read_entry(self, key: Attribute, value: Attribute) -> None:
        if isa(value, IntegerAttr):
            if isinstance(key, IndexType):
                self.index_bitwidth = value.value.data
            elif key == StringAttr("dlti.alloca_memory_space"):
                self.stack_space = value.value.data
        elif isinstance(key, llvm.PointerType) and isa(value, DenseIntOrFPElementsAttr):
            self.pointer_bitwidths[key.address_space] = int(next(iter(value.get_values())))

    def pointer_bitwidth(self, space: int = 0) -> int:
        return self.pointer_bitwidths.get(space) or self.pointer_bitwidths.get(0, 64)


def _targets_amd(module: Operation) -> bool:
    targets = module.get_attr_or_prop("targets")
    if not isa(targets, ArrayAttr[Attribute]):
        return False
    return {target.name for target in targets} == {f"{AMD.dialect}.target"}
