"""Warp-wide matrix products: dense or sparse, with or without block scales."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, Self

from xdsl.dialects.builtin import UnitAttr, f32, i16, i32
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_prop_def, prop_def, var_operand_def
from xdsl.parser import Parser

from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import require

from .base import dotted, llvm_nvvm
from .fragments import FP8_AND_SMALLER, INTEGERS, Fragment, expect_fragment, spread_evenly
from .matrix_attributes import (
    BlockScaleFormat,
    BlockScaleFormatAttr,
    MMAB1Op,
    MMAB1OpAttr,
    MMABlockScaleKind,
    MMABlockScaleKindAttr,
    MMAFrag,
    MMAIntOverflow,
    MMAIntOverflowAttr,
    MMAKind,
    MMAKindAttr,
    MMALayout,
    MMALayoutAttr,
    MMAShapeAttr,
    MMATypes,
    ScaleVecSize,
    ScaleVecSizeAttr,
    Shape,
)
from .mma_family import MmaFamilyOp
from .requirements import RequiresSM

_T = MMATypes
_QUAD_PAIRS = Shape(8, 8, 4)
"""The shape in which, with f16, each quarter of the warp computes a product of its own."""


def _m16n8(*depths: int) -> list[Shape]:
    return [Shape(16, 8, k) for k in depths]


_DENSE_SHAPES = {
    _T.F16: [_QUAD_PAIRS, *_m16n8(8, 16)],
    _T.BF16: _m16n8(8, 16),
    _T.TF32: _m16n8(4, 8),
    _T.F64: [Shape(8, 8, 4)],
    **dict.fromkeys((_T.S8, _T.U8), (Shape(8, 8, 16), *_m16n8(16, 32))),
    **dict.fromkeys((_T.S4, _T.U4), (Shape(8, 8, 32), *_m16n8(32, 64))),
    _T.B1: [Shape(8, 8, 128), *_m16n8(128, 256)],
}
_SPARSE_SHAPES = {
    **dict.fromkeys((_T.F16, _T.BF16), _m16n8(16, 32)),
    _T.TF32: _m16n8(8, 16),
    **dict.fromkeys((_T.S8, _T.U8), _m16n8(32, 64)),
    **dict.fromkeys((_T.S4, _T.U4), _m16n8(64, 128)),
    **dict.fromkeys(FP8_AND_SMALLER, _m16n8(64)),
}
_MIXABLE = ({_T.S8, _T.U8}, {_T.S4, _T.U4}, set(FP8_AND_SMALLER))
_METADATA = {"sparseMetadata": [i32], "selector": [i32]}
_SCALES = {"scaleA": [i32, i16, i16], "scaleB": [i32, i16, i16]}


def _accumulators(multiplicand: MMATypes) -> Sequence[MMATypes]:
    if multiplicand in (*INTEGERS, _T.B1):
        return [_T.S32]
    if multiplicand in (_T.F16, *FP8_AND_SMALLER):
        return [_T.F16, _T.F32]
    return [_T.F64 if multiplicand is _T.F64 else _T.F32]


# IRDL numbers operands in the order of the bases, so these go before the family's own.
class _Matrices:
    operandA = var_operand_def()
    operandB = var_operand_def()
    operandC = var_operand_def()


class _Metadata:
    sparseMetadata = operand_def(i32)
    sparsitySelector = operand_def(i32)


class UnscaledMmaOp(MmaFamilyOp):
    SHAPES: ClassVar[Mapping[MMATypes, Sequence[Shape]]]

    int_overflow_behavior = opt_prop_def(MMAIntOverflowAttr, prop_name="intOverflowBehavior")

    @abstractmethod
    def fragment(self, frag: MMAFrag, type: MMATypes) -> Fragment: ...

    def verify_(self) -> None:
        type, _, added, result = self.element_types
        require(
            self.shape.data in self.SHAPES.get(type, ()),
            f"has no {self.shape.data} variant for {type}",
        )
        a, b, c = self.matrices
        accumulators = [self.fragment(MMAFrag.C, each) for each in _accumulators(type)]
        # MLIR 22 asks for half of the registers that these formats need. Its IR is read, but
        # cannot be translated.
        halved = [Fragment(2, i32)] if type in FP8_AND_SMALLER else []
        expect_fragment("A", a.types, self.fragment(MMAFrag.A, type), *halved)
        expect_fragment("B", b.types, self.fragment(MMAFrag.B, type), *halved)
        expect_fragment("C", c.types, *accumulators)
        expect_fragment("its result", self.res.type.fields, *accumulators)
        require(
            added is result or self.shape.data == _QUAD_PAIRS,
            f"cannot add {added} to give {result}",
        )
        require(
            type not in INTEGERS or self.int_overflow_behavior,
            f"needs 'intOverflowBehavior' for {type}",
        )

    def _suffix(self) -> str:
        a, b, _, _ = self.element_types
        if a is not b and not any({a, b} <= mixable for mixable in _MIXABLE):
            raise self._untranslatable(f"cannot multiply {a} by {b}")
        saturates = self.int_overflow_behavior == MMAIntOverflowAttr(MMAIntOverflow.SATFINITE)
        if saturates and a not in INTEGERS:
            raise self._untranslatable(f"cannot saturate a product of {a}")
        return dotted(saturates and "satfinite", self._signature())


class MmaOp(_Matrices, UnscaledMmaOp, op="nvvm.mma.sync"):
    SHAPES = _DENSE_SHAPES

    b1_op = opt_prop_def(MMAB1OpAttr, prop_name="b1Op")
    layout_a = prop_def(MMALayoutAttr, prop_name="layoutA")
    layout_b = prop_def(MMALayoutAttr, prop_name="layoutB")

    def __init__(
        self,
        a: Sequence[SSAValue],
        b: Sequence[SSAValue],
        c: Sequence[SSAValue],
        result_type: StructType,
        shape: Shape,
        types: tuple[MMATypes, MMATypes],
        *,
        layouts: tuple[MMALayout, MMALayout] = (MMALayout.ROW, MMALayout.COL),
        overflow: MMAIntOverflow | None = None,
        b1_op: MMAB1Op | None = None,
    ) -> None:
        super().__init__(
            [a, b, c],
            [result_type],
            shape=MMAShapeAttr(*shape),
            multiplicand_a_ptx_type=types[0],
            multiplicand_b_ptx_type=types[1],
            layout_a=layouts[0],
            layout_b=layouts[1],
            int_overflow_behavior=overflow,
            b1_op=b1_op,
        )

    def fragment(self, frag: MMAFrag, type: MMATypes) -> Fragment:
        length, register = spread_evenly(self.shape.data, frag, type)
        if self.shape.data == _QUAD_PAIRS and type is not _T.F64:
            return Fragment(4 * length if frag is MMAFrag.C else 2, register)
        return Fragment(length, register)

    def verify_(self) -> None:
        super().verify_()
        type, *_ = self.element_types
        require(type is not _T.B1 or self.b1_op, "needs 'b1Op' for b1")
        require(
            (self.layout_a.data, self.layout_b.data) == (MMALayout.ROW, MMALayout.COL)
            or (self.shape.data, type) == (_QUAD_PAIRS, _T.F16),
            "needs A in row layout and B in column layout, except for m8n8k4 of f16",
        )

    def requires(self) -> RequiresSM:
        type, *_ = self.element_types
        shape = self.shape.data
        # PTX has `xor_popc` from sm_75, but LLVM selects it only where it has `and_popc`.
        if type is _T.B1:
            return RequiresSM(80, 71)
        if type is _T.F16 and shape.k < 16:
            return RequiresSM(70, 64) if shape == _QUAD_PAIRS else RequiresSM(75, 65)
        if shape.m == 8 and type is not _T.F64:
            return RequiresSM(75, 65)
        return RequiresSM(80, 70)

    def intrinsic_name(self) -> str:
        if self.element_types[2:] == (_T.F32, _T.F16):
            raise self._untranslatable("cannot add f32 to give f16")
        operation = self.b1_op.data if self.b1_op and self.element_types[0] is _T.B1 else ""
        if operation is MMAB1Op.NONE:
            raise self._untranslatable("needs 'xor_popc' or 'and_popc' as 'b1Op'")
        return llvm_nvvm(
            "mma",
            operation.replace("_", "."),
            self.shape.data,
            self.layout_a,
            self.layout_b,
            self._suffix(),
        )


class MmaSpOp(_Matrices, _Metadata, UnscaledMmaOp, op="nvvm.mma.sp.sync"):
    """A holds half of its elements, and `sparseMetadata` says where they belong."""

    SHAPES = _SPARSE_SHAPES
    CLAUSES = _METADATA

    ordered_metadata = opt_prop_def(UnitAttr, prop_name="orderedMetadata")
    kind = opt_prop_def(MMAKindAttr)

    def __init__(
        self,
        a: Sequence[SSAValue],
        b: Sequence[SSAValue],
        c: Sequence[SSAValue],
        metadata: SSAValue,
        selector: SSAValue,
        result_type: StructType,
        shape: Shape,
        types: tuple[MMATypes, MMATypes],
        *,
        overflow: MMAIntOverflow | None = None,
        ordered_metadata: bool = False,
        kind: MMAKind | None = None,
    ) -> None:
        super().__init__(
            [a, b, c, metadata, selector],
            [result_type],
            shape=MMAShapeAttr(*shape),
            multiplicand_a_ptx_type=types[0],
            multiplicand_b_ptx_type=types[1],
            int_overflow_behavior=overflow,
            ordered_metadata=ordered_metadata,
            kind=kind,
        )

    def fragment(self, frag: MMAFrag, type: MMATypes) -> Fragment:
        length, register = spread_evenly(self.shape.data, frag, type)
        return Fragment(length // 2 if frag is MMAFrag.A else length, register)

    def _is_f8f6f4(self) -> bool:
        """
        Whether the op is of the kind `f8f6f4`. The element types decide, whatever `kind` says.
        """
        a, b, c, _ = self.element_types
        return a in FP8_AND_SMALLER and not ({a, b} <= {_T.E4M3, _T.E5M2} and c is _T.F32)

    def requires(self) -> RequiresSM:
        if self._is_f8f6f4():
            return RequiresSM("120f", 87)
        sm, ptx = (89, 84) if self.element_types[0] in FP8_AND_SMALLER else (80, 71)
        return RequiresSM(sm, 85 if self.ordered_metadata else ptx)

    def intrinsic_name(self) -> str:
        a, b, _ = self.matrices
        if self.element_types[0] in FP8_AND_SMALLER and (len(a), len(b)) != (4, 4):
            raise self._untranslatable("needs 4 x i32 as A and as B for these element types")
        if self._is_f8f6f4() and not self.ordered_metadata:
            raise self._untranslatable("needs 'orderedMetadata' with these element types")
        return llvm_nvvm(
            "mma.sp",
            self.ordered_metadata and "ordered.metadata",
            self.shape.data,
            "row.col",
            self._is_f8f6f4() and "kind.f8f6f4",
            self._suffix(),
        )


class BlockScaling(NamedTuple):
    kind: MMABlockScaleKind
    size: ScaleVecSize
    format: BlockScaleFormat


_SCALINGS = (
    BlockScaling(MMABlockScaleKind.MXF8F6F4, ScaleVecSize.X1, BlockScaleFormat.UE8M0),
    BlockScaling(MMABlockScaleKind.MXF4, ScaleVecSize.X2, BlockScaleFormat.UE8M0),
    BlockScaling(MMABlockScaleKind.MXF4NVF4, ScaleVecSize.X2, BlockScaleFormat.UE8M0),
    BlockScaling(MMABlockScaleKind.MXF4NVF4, ScaleVecSize.X4, BlockScaleFormat.UE4M3),
)


class ScaledMmaOp(MmaFamilyOp):
    """
    A product that first scales blocks of A and B. A scale is its data, a byte id and a thread id.
    """

    IS_SPARSE: ClassVar[bool] = False

    scaleAData = operand_def(i32)
    byteIdA = operand_def(i16)
    threadIdA = operand_def(i16)
    scaleBData = operand_def(i32)
    byteIdB = operand_def(i16)
    threadIdB = operand_def(i16)
    scale_vec_size = prop_def(ScaleVecSizeAttr, prop_name="scaleVecSize")
    block_scale_format = prop_def(BlockScaleFormatAttr, prop_name="blockScaleFormat")
    kind = prop_def(MMABlockScaleKindAttr)

    def __init__(
        self,
        a: Sequence[SSAValue],
        b: Sequence[SSAValue],
        c: Sequence[SSAValue],
        scalars: Sequence[SSAValue],
        shape: Shape,
        types: tuple[MMATypes, MMATypes],
        scaling: BlockScaling,
    ) -> None:
        """`scalars` are the operands after C."""
        super().__init__(
            [a, b, c, *scalars],
            [StructType([f32] * 4)],
            shape=MMAShapeAttr(*shape),
            multiplicand_a_ptx_type=types[0],
            multiplicand_b_ptx_type=types[1],
            kind=scaling.kind,
            scale_vec_size=scaling.size,
            block_scale_format=scaling.format,
        )
        if self.IS_SPARSE:
            self.properties["orderedMetadata"] = UnitAttr()

    def verify_(self) -> None:
        kind, size, format = self.kind.data, self.scale_vec_size.data, self.block_scale_format.data
        require(
            (kind, size, format) in _SCALINGS, f"of kind {kind} has no {size} scale of {format}"
        )
        is_mixed = kind is MMABlockScaleKind.MXF8F6F4
        shape = Shape(16, 8, (32 if is_mixed else 64) * (2 if self.IS_SPARSE else 1))
        require(self.shape.data == shape, f"of kind {kind} needs the shape {shape}")
        a, b, _, _ = self.element_types
        require(
            {a, b} <= set(FP8_AND_SMALLER if is_mixed else [_T.E2M1]),
            f"of kind {kind} cannot multiply {a} by {b}",
        )

    def requires(self) -> RequiresSM:
        is_narrow = self.IS_SPARSE and self.kind.data is not MMABlockScaleKind.MXF8F6F4
        return RequiresSM("120a 121a" if is_narrow else "120f", 88)

    def intrinsic_name(self) -> str:
        fragments = [Fragment(4, i32), Fragment(4 if self.IS_SPARSE else 2, i32), Fragment(4, f32)]
        if [list(matrix.types) for matrix in self.matrices] != [
            each.types for each in fragments
        ] or self.res.type != fragments[2].struct:
            raise self._untranslatable("takes {}, {} and {}, and gives the last".format(*fragments))
        scale = f"scale.{self.scale_vec_size.data[1]}x"
        return llvm_nvvm(
            "mma",
            self.IS_SPARSE and "sp.ordered.metadata",
            "block.scale",
            self.shape.data,
            "row.col",
            self.kind,
            scale,
            self._signature(),
            self.block_scale_format,
        )


class MmaBlockScaleOp(_Matrices, ScaledMmaOp, op="nvvm.mma.block_scale"):
    CLAUSES = _SCALES


class MmaSpBlockScaleOp(_Matrices, _Metadata, ScaledMmaOp, op="nvvm.mma.sp.block_scale"):
    IS_SPARSE = True
    CLAUSES = _METADATA | _SCALES

    ordered_metadata = opt_prop_def(UnitAttr, prop_name="orderedMetadata")

    def verify_(self) -> None:
        super().verify_()
        require(self.ordered_metadata, "needs 'orderedMetadata'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        op = super().parse(parser)
        op.properties.setdefault("orderedMetadata", UnitAttr())
        return op
