"""The base class of the nvvm ops, and the types and chips that they share."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, cast

from xdsl.dialects.builtin import (
    BoolAttr,
    IntegerAttr,
    IntegerType,
    VectorType,
    i16,
    i32,
    i64,
)
from xdsl.ir import Attribute, Data, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils import IntrinsicOp, one_of, unit_if
from xgpu.support.errors import Error

from .requirements import RequiresSM

GENERIC, GLOBAL, SHARED, CONSTANT, LOCAL, TENSOR, SHARED_CLUSTER = map(
    PointerType, (0, 1, 3, 4, 5, 6, 7)
)
FALSE, TRUE = BoolAttr.from_bool(False), BoolAttr.from_bool(True)
BLACKWELL = "100f 110f"
"""The data-centre chips with tensor memory."""
FROM_BLACKWELL = "100f 110f 120f"
"""The chips with tensor memory, and the consumer chips of their generation."""

_ANY_CHIP = RequiresSM()


def vector(length: int, element: Attribute) -> VectorType[Attribute]:
    return VectorType(element, [length])


def expect_result(op: Operation, type: Attribute, when: str = "") -> None:
    if (given := op.results[0].type) != type:
        raise VerifyException(f"must give {type}{when and ' '}{when}, not {given}")


def dotted(*parts: object) -> str:
    """Join strings and enum attributes with dots, leaving out the parts that are false."""
    return ".".join(
        str(cast(Data[Any], part).data if isinstance(part, Data) else part)
        for part in parts
        if part
    )


def llvm_nvvm(*parts: object) -> str:
    return dotted("llvm.nvvm", *parts)


def flag(value: object) -> BoolAttr:
    return TRUE if value else FALSE


def flagged(value: SSAValue | None, type: IntegerType) -> tuple[SSAValue | Attribute, BoolAttr]:
    """An optional operand as intrinsics take it: itself or zero, and whether it is there."""
    return value or IntegerAttr(0, type), flag(value)


class NVVMOp(IntrinsicOp):
    """An op of the nvvm dialect. One without a memory-effect trait may have any effect."""

    def __init__(
        self,
        operands: Sequence[SSAValue | Sequence[SSAValue] | None] = (),
        result_types: Sequence[Attribute | Sequence[Attribute] | None] = (),
        **properties: Attribute | StrEnum | int | None,
    ) -> None:
        """Properties go by field name. Enums, integers and flags become their attributes."""
        definition = self.get_irdl_definition()
        attributes: dict[str, Attribute | None] = {}
        for field, value in properties.items():
            name, _ = definition.accessor_names[field]
            constraint = definition.properties[name].constr
            if isinstance(value, StrEnum):
                (kind,) = cast(set[type[Data[StrEnum]]], constraint.get_bases())
                value = kind(value)
            elif isinstance(value, bool):
                value = flag(value) if constraint.verifies(TRUE) else unit_if(value)
            elif isinstance(value, int):
                width = next(t for t in (i32, i64, i16) if constraint.verifies(IntegerAttr(0, t)))
                value = IntegerAttr(value, width)
            attributes[name] = value
        super().__init__(operands=operands, result_types=result_types, properties=attributes)

    def requires(self) -> RequiresSM:
        """The chips and the PTX version that have this op, with its attributes and operands."""
        return self.get_trait(RequiresSM) or _ANY_CHIP

    def needs_inline_ptx(self) -> bool:
        """Whether LLVM has no intrinsic for this op, so `convert-nvvm-to-llvm` must lower it."""
        return False

    def _untranslatable(self, problem: str) -> Error:
        """The error for an op that MLIR's verifier accepts, though no intrinsic does."""
        return Error.at(self, f"'{self.name}' op {problem}")

    def _expect_pointer(self, address: SSAValue, *types: PointerType) -> None:
        if address.type not in types:
            raise self._untranslatable(f"takes {one_of(*types).summary}, not {address.type}")


class BareOp(NVVMOp):
    """An instruction without operands or options."""

    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__()
