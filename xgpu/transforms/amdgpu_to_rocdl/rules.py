"""The rule set that the other modules fill, and how a rule picks its intrinsic."""

from collections.abc import Sequence
from typing import TypeVar

from xdsl.dialects.builtin import (
    IntegerType,
    f4E2M1FN,
    f6E2M3FN,
    f6E3M2FN,
    f8E4M3FN,
    f8E4M3FNUZ,
    f8E5M2,
    f8E5M2FNUZ,
)
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm, rocdl
from xgpu.dialects.utils import scalar_of
from xgpu.support.errors import Error
from xgpu.targets import Chipset
from xgpu.transforms.conversion import ConversionRewriter, MemRefDescriptor, RuleSet

RULES = RuleSet[[Chipset]]()

GFX90A, GFX942, GFX950 = Chipset(9, 0, 10), Chipset(9, 4, 2), Chipset(9, 5, 0)
GFX1250 = Chipset(12, 5, 0)

_OpT = TypeVar("_OpT", bound=Operation)
_ROCDL_OPS = {op.name: op for op in rocdl.DIALECT.operations}
_FNUZ_WORDS: dict[Attribute, str] = {f8E4M3FNUZ: "fp8", f8E5M2FNUZ: "bf8"}
_OCP_WORDS: dict[Attribute, str] = {
    f8E4M3FN: "fp8",
    f8E5M2: "bf8",
    f6E2M3FN: "fp6",
    f6E3M2FN: "bf6",
    f4E2M1FN: "fp4",
}


def word_for(value: SSAValue, chipset: Chipset) -> str:
    """How the names of intrinsics spell the elements of `value`."""
    element = scalar_of(value)
    if isinstance(element, IntegerType):
        return f"i{element.bitwidth}"
    if llvm.bit_width(element) > 8:
        return str(element)
    words = _OCP_WORDS if chipset >= GFX950 else _FNUZ_WORDS
    if element not in words:
        hint = "gfx942 has the FNUZ kinds of 8-bit float; gfx950 and gfx12 have the OCP kinds"
        raise Error(f"{chipset} has no instructions for {element}", hint=hint)
    return words[element]


def intrinsic(op: Operation, family: type[_OpT], name: str, chipset: Chipset) -> type[_OpT]:
    """The class of `rocdl.<name>`, which `op` cannot be lowered without."""
    found = _ROCDL_OPS.get(f"rocdl.{name}")
    if found is None or not issubclass(found, family):
        raise no_instruction(op)
    require(op, found, chipset)
    return found


def no_instruction(op: Operation) -> Error:
    types = ", ".join(map(str, op.operand_types))
    return Error(f"cannot lower '{op.name}': no instruction has this shape and takes ({types})")


def require(op: Operation, needed: type[Operation], chipset: Chipset) -> None:
    if (chips := needed.get_trait(rocdl.OnlyOn)) and (why := chips.missing_on(str(chipset))):
        raise Error(f"cannot lower '{op.name}': '{needed.name}' {why}")


def address_of(
    rewriter: ConversionRewriter, memref: SSAValue, indices: Sequence[SSAValue]
) -> SSAValue:
    descriptor = MemRefDescriptor.of(rewriter, memref)
    if len(indices) != descriptor.rank:
        raise Error(f"{memref.type} takes {descriptor.rank} indices, not {len(indices)}")
    return descriptor.element_address(rewriter.lowered_all(indices))
