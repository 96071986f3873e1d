"""Moving `mma` fragments to and from shared memory."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import I32, IntegerAttr, i32
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, prop_def, result_def, traits_def, var_operand_def

from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import one_of, require
from xgpu.ir import Convergent

from .base import FROM_BLACKWELL, SHARED, NVVMOp, dotted, expect_result
from .matrix_attributes import (
    LdStMatrixEltType,
    LdStMatrixEltTypeAttr,
    LdStMatrixShapeAttr,
    MMALayout,
    MMALayoutAttr,
)
from .requirements import RequiresSM

_E = LdStMatrixEltType
_PADDED = (_E.B8X16_B6X16_P32, _E.B8X16_B4X16_P64)
_EITHER = (MMALayout.ROW, MMALayout.COL)


class LdStMatrixOp(NVVMOp):
    """Moves 1, 2 or 4 small matrices, whose rows are at the addresses that the lanes give."""

    VARIANTS: ClassVar[Mapping[str, tuple[Sequence[MMALayout], Sequence[LdStMatrixEltType]]]]
    """The layouts and element types of each shape."""
    OVERLOADS = ("ptr",)

    layout = prop_def(MMALayoutAttr)
    shape = prop_def(LdStMatrixShapeAttr)
    elt_type = prop_def(LdStMatrixEltTypeAttr, prop_name="eltType")
    traits = traits_def(Convergent())

    @property
    @abstractmethod
    def matrices(self) -> int: ...

    def verify_(self) -> None:
        shape = self.shape.keyword
        require(shape in self.VARIANTS, f"has the shapes {', '.join(self.VARIANTS)}, not {shape}")
        layouts, types = self.VARIANTS[shape]
        counts = (1, 2) if shape == "m16n16" else (1, 2, 4)
        for what, given, allowed in (
            ("count", self.matrices, counts),
            ("layout", self.layout.data, layouts),
            ("element type", self.elt_type.data, types),
        ):
            require(
                given in allowed,
                f"needs the {what} {' or '.join(map(str, allowed))} for {shape}, not {given}",
            )

    def requires(self) -> RequiresSM:
        return (
            super().requires() if self.shape.keyword == "m8n8" else RequiresSM(FROM_BLACKWELL, 86)
        )

    def intrinsic_name(self) -> str:
        transposed = self.layout.data is MMALayout.COL
        return dotted(
            super().intrinsic_name(),
            "sync.aligned",
            self.shape.keyword,
            f"x{self.matrices}",
            transposed and "trans",
            self.elt_type,
        )


class LdMatrixOp(LdStMatrixOp, op="nvvm.ldmatrix"):
    VARIANTS: ClassVar = {
        "m8n8": (_EITHER, [_E.B16]),
        "m8n16": ([MMALayout.ROW], _PADDED),
        "m16n16": ([MMALayout.COL], [_E.B8, *_PADDED]),
    }

    ptr = operand_def(one_of(SHARED))
    num = prop_def(IntegerAttr[I32])
    res = result_def()
    traits = traits_def(RequiresSM(75, 65))
    assembly_format = "$ptr attr-dict `:` functional-type($ptr, $res)"

    def __init__(
        self,
        ptr: SSAValue,
        num: int,
        layout: MMALayout,
        shape: LdStMatrixShapeAttr,
        elt_type: LdStMatrixEltType,
    ) -> None:
        super().__init__(
            [ptr],
            [self._result_type(num, shape)],
            num=num,
            layout=layout,
            shape=shape,
            elt_type=elt_type,
        )

    @property
    def matrices(self) -> int:
        return self.num.value.data

    @staticmethod
    def _result_type(num: int, shape: LdStMatrixShapeAttr) -> Attribute:
        registers = 2 * num if shape.keyword == "m16n16" else num
        return i32 if registers == 1 else StructType([i32] * registers)

    def verify_(self) -> None:
        super().verify_()
        expect_result(self, self._result_type(self.matrices, self.shape))


class StMatrixOp(LdStMatrixOp, op="nvvm.stmatrix"):
    VARIANTS: ClassVar = {"m8n8": (_EITHER, [_E.B16]), "m16n8": ([MMALayout.COL], [_E.B8])}

    ptr = operand_def(SHARED)
    sources = var_operand_def(i32)
    traits = traits_def(RequiresSM(90, 78))
    assembly_format = "$ptr `,` $sources attr-dict `:` type(operands)"

    def __init__(
        self,
        ptr: SSAValue,
        sources: Sequence[SSAValue],
        layout: MMALayout,
        shape: LdStMatrixShapeAttr,
        elt_type: LdStMatrixEltType,
    ) -> None:
        super().__init__([ptr, sources], layout=layout, shape=shape, elt_type=elt_type)

    @property
    def matrices(self) -> int:
        return len(self.sources)
