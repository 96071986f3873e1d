"""Warp-wide matrix ops whose fragments have no documented layout."""

from collections.abc import Sequence

from xdsl.dialects.builtin import I32, IntegerAttr, f64, i32
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, prop_def, result_def, traits_def, var_operand_def

from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import one_of, require
from xgpu.ir import Convergent

from .base import GENERIC, GLOBAL, SHARED, NVVMOp, dotted, expect_result, llvm_nvvm
from .fragments import HALF_PAIR, Fragment, expect_fragment, spread_evenly
from .matrix_attributes import (
    MMAFrag,
    MMAFragAttr,
    MMALayout,
    MMALayoutAttr,
    MMATypes,
    MMATypesAttr,
    Shape,
)
from .requirements import RequiresSM

_T = MMATypes
_K16 = (Shape(16, 16, 16), Shape(32, 8, 16), Shape(8, 32, 16))
_PRODUCTS: dict[tuple[MMATypes, MMATypes], Sequence[Shape]] = {
    (_T.F16, _T.F16): _K16,
    (_T.F16, _T.F32): _K16,
    (_T.S8, _T.S32): _K16,
    (_T.U8, _T.S32): _K16,
    (_T.TF32, _T.F32): (Shape(16, 16, 8),),
    (_T.F64, _T.F64): (Shape(8, 8, 4),),
}
"""The shapes, by the element types of the multiplicands and of the accumulator."""
_ADDRESS = one_of(GENERIC, GLOBAL, SHARED)


def wmma_products(multiplicand: MMATypes, accumulator: MMATypes) -> Sequence[Shape]:
    return _PRODUCTS.get((multiplicand, accumulator), ())


def wmma_shapes(frag: MMAFrag, type: MMATypes) -> list[Shape]:
    """The products in which a matrix of `type` can be `frag`."""
    return [
        shape
        for (multiplicand, accumulator), shapes in _PRODUCTS.items()
        if type is (accumulator if frag is MMAFrag.C else multiplicand)
        for shape in shapes
    ]


def wmma_fragment(shape: Shape, frag: MMAFrag, type: MMATypes) -> Fragment:
    if type is _T.F16 and frag is not MMAFrag.C:
        return Fragment(8, HALF_PAIR)  # Several lanes hold each element.
    return spread_evenly(shape, frag, type)


def wmma_load_type(shape: Shape, frag: MMAFrag, type: MMATypes) -> Attribute:
    fragment = wmma_fragment(shape, frag, type)
    return f64 if fragment == (1, f64) else fragment.struct


class WMMAOp(NVVMOp):
    m = prop_def(IntegerAttr[I32])
    n = prop_def(IntegerAttr[I32])
    k = prop_def(IntegerAttr[I32])
    traits = traits_def(Convergent())

    @property
    def shape(self) -> Shape:
        return Shape(self.m.value.data, self.n.value.data, self.k.value.data)

    def requires(self) -> RequiresSM:
        if self.shape not in _K16:
            return RequiresSM(80, 70)
        types = {each.data for each in self.properties.values() if isinstance(each, MMATypesAttr)}
        return RequiresSM(70, 61) if types <= {_T.F16, _T.F32} else RequiresSM(72, 63)


class WMMAMemoryOp(WMMAOp):
    """Moves a matrix between memory and the warp. `stride` counts elements."""

    layout = prop_def(MMALayoutAttr)
    eltype = prop_def(MMATypesAttr)

    def _verify_variant(self, frag: MMAFrag) -> None:
        require(
            self.shape in wmma_shapes(frag, self.eltype.data),
            f"has no variant for matrix '{frag}' of {self.shape} with {self.eltype.data} elements",
        )

    def _name(self, action: str) -> str:
        return llvm_nvvm("wmma", self.shape, action, self.layout, "stride", self.eltype)


class WMMALoadOp(WMMAMemoryOp, op="nvvm.wmma.load"):
    OVERLOADS = ("ptr",)

    ptr = operand_def(_ADDRESS)
    stride = operand_def(i32)
    frag = prop_def(MMAFragAttr)
    res = result_def()
    assembly_format = "$ptr `,` $stride attr-dict `:` functional-type($ptr, $res)"

    def __init__(
        self,
        ptr: SSAValue,
        stride: SSAValue,
        shape: Shape,
        frag: MMAFrag,
        eltype: MMATypes,
        layout: MMALayout,
    ) -> None:
        type = wmma_load_type(shape, frag, eltype)
        super().__init__(
            [ptr, stride], [type], **shape._asdict(), frag=frag, eltype=eltype, layout=layout
        )

    def verify_(self) -> None:
        self._verify_variant(self.frag.data)
        expect_result(self, wmma_load_type(self.shape, self.frag.data, self.eltype.data))

    def intrinsic_name(self) -> str:
        return self._name(dotted("load", self.frag))


class WMMAStoreOp(WMMAMemoryOp, op="nvvm.wmma.store"):
    OVERLOADS = ("ptr",)

    ptr = operand_def(_ADDRESS)
    args = var_operand_def()
    stride = operand_def(i32)
    assembly_format = "$ptr `,` $stride `,` $args attr-dict `:` type($ptr) `,` type($args)"

    def __init__(
        self,
        ptr: SSAValue,
        args: Sequence[SSAValue],
        stride: SSAValue,
        shape: Shape,
        eltype: MMATypes,
        layout: MMALayout,
    ) -> None:
        super().__init__([ptr, args, stride], **shape._asdict(), eltype=eltype, layout=layout)

    def verify_(self) -> None:
        self._verify_variant(MMAFrag.C)
        expect_fragment(
            "data", self.args.types, wmma_fragment(self.shape, MMAFrag.C, self.eltype.data)
        )

    def intrinsic_name(self) -> str:
        return self._name("store.d")


class WMMAMmaOp(WMMAOp, op="nvvm.wmma.mma"):
    """`A * B + C`. `eltypeA` is the element type of A and B, and `eltypeB` that of C."""

    args = var_operand_def()
    layout_a = prop_def(MMALayoutAttr, prop_name="layoutA")
    layout_b = prop_def(MMALayoutAttr, prop_name="layoutB")
    eltype_a = prop_def(MMATypesAttr, prop_name="eltypeA")
    eltype_b = prop_def(MMATypesAttr, prop_name="eltypeB")
    res = result_def(StructType)
    assembly_format = "$args attr-dict `:` functional-type($args, $res)"

    def __init__(
        self,
        args: Sequence[SSAValue],
        shape: Shape,
        eltype_a: MMATypes,
        eltype_b: MMATypes,
        layout_a: MMALayout,
        layout_b: MMALayout,
    ) -> None:
        type = wmma_fragment(shape, MMAFrag.C, eltype_b).struct
        super().__init__(
            [args],
            [type],
            **shape._asdict(),
            eltype_a=eltype_a,
            eltype_b=eltype_b,
            layout_a=layout_a,
            layout_b=layout_b,
        )

    def verify_(self) -> None:
        shape, multiplicand, accumulator = self.shape, self.eltype_a.data, self.eltype_b.data
        require(
            shape in wmma_products(multiplicand, accumulator),
            f"has no {shape} variant that multiplies {multiplicand} into {accumulator}",
        )
        a, b, c = map(
            wmma_fragment, [shape] * 3, MMAFrag, (multiplicand, multiplicand, accumulator)
        )
        require(
            list(self.args.types) == [*a.types, *b.types, *c.types],
            f"needs {a}, {b} and {c} as operands",
        )
        expect_result(self, c.struct)

    def intrinsic_name(self) -> str:
        types = (
            dotted(self.eltype_b, self.eltype_b) if self.eltype_a.data is _T.F16 else self.eltype_a
        )
        return llvm_nvvm("wmma", self.shape, "mma", self.layout_a, self.layout_b, types)
