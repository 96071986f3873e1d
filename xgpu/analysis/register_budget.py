"""The two bounds that limit a kernel's registers: a number of them, or of resident blocks."""

from typing import NamedTuple

from xdsl.dialects.builtin import IntegerAttr, i1, i32
from xdsl.ir import Operation
from xdsl.utils.hints import isa

from xgpu.support.errors import Error, Location
from xgpu.targets import NVIDIA, Vendor

from .bounds import Limit


class Spellings(NamedTuple):
    """The attributes that can state one bound."""

    portable: str
    nvidia: str
    """It counts the same thing as the portable one."""
    amd: str
    """It counts waves or LLVM's vector registers, which mean nothing on another vendor's chip."""

    def of(self, vendor: Vendor) -> str:
        return self.nvidia if vendor == NVIDIA else self.amd

    def stated(self, kernel: Operation, vendor: Vendor) -> Limit | None:
        """The bound that holds for `vendor`, whose own attribute overrides the others."""
        if vendor == NVIDIA:
            return count(kernel, self.nvidia) or count(kernel, self.portable)
        limit = count(kernel, self.portable) or count(kernel, self.nvidia)
        return None if self.amd in kernel.attributes else limit

    def replace(self, kernel: Operation, value: int) -> None:
        if not 0 < value < 2**31:
            name = self.portable.removeprefix("xgpu.")
            raise Error(f"the option '{name}' cannot be {value}")
        for name in self:
            kernel.attributes.pop(name, None)
        kernel.attributes[self.portable] = IntegerAttr(value, i32)


RESIDENT_BLOCKS = Spellings("xgpu.min_resident_blocks", "nvvm.minctasm", "rocdl.waves_per_eu")
REGISTERS = Spellings("xgpu.max_registers", "nvvm.maxnreg", "rocdl.num_vgpr")
BUDGET_ATTRIBUTES = (*RESIDENT_BLOCKS, *REGISTERS)


def count(kernel: Operation, name: str) -> Limit | None:
    """The number in the attribute `name`. As in LLVM, 0 states nothing."""
    if (value := kernel.attributes.get(name)) is None:
        return None
    if not isa(value, IntegerAttr) or value.type == i1 or not 0 <= value.value.data < 2**31:
        raise Error.at(kernel, f"'{name}' must be a count, not {value}")
    return Limit(value.value.data, f"'{name}'", Location.of(kernel)) if value.value.data else None
