"""Ops that move values between the lanes of a wavefront."""

from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, DictionaryAttr, IntegerAttr, i1, i32
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import VarConstraint, operand_def, opt_prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.types import StructType
from xgpu.ir import Convergent, Uniform, Uniformity

from .availability import FROM_GFX10, GFX950, GFX1250
from .base import AMDGCNOp, immediate


class MbcntOp(AMDGCNOp):
    """Adds to `in1` the number of bits of the mask `in0` that belong to lower lanes."""

    in0 = operand_def(i32)
    in1 = operand_def(i32)
    arg_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    res_attrs = opt_prop_def(ArrayAttr[DictionaryAttr])
    res = result_def(i32)
    traits = traits_def(Pure(), Uniform(Uniformity.VARYING))
    assembly_format = (
        "$in0 `,` $in1 attr-dict `:` `(` type($in0) `,` type($in1) `)` `->` type($res)"
    )

    def __init__(
        self, mask: SSAValue, base: SSAValue, *, res_attrs: ArrayAttr[DictionaryAttr] | None = None
    ) -> None:
        super().__init__(
            operands=[mask, base], result_types=[i32], properties={"res_attrs": res_attrs}
        )


class MbcntLoOp(MbcntOp, op="rocdl.mbcnt.lo"): ...


class MbcntHiOp(MbcntOp, op="rocdl.mbcnt.hi"): ...


class CrossLaneOp(AMDGCNOp):
    """An op whose result in one lane depends on the other lanes."""

    traits = traits_def(Convergent())


class DsSwizzleOp(CrossLaneOp, op="rocdl.ds_swizzle"):
    """Permutes `src` within each 32 lanes, in the pattern that the constant `offset` encodes."""

    src = operand_def(i32)
    offset = operand_def(i32)
    res = result_def(i32)
    assembly_format = (
        "$src `,` $offset attr-dict `:` `(` type($src) `,` type($offset) `)` `->` type($res)"
    )

    def __init__(self, src: SSAValue, offset: SSAValue) -> None:
        super().__init__(operands=[src, offset], result_types=[i32])


class DsBpermuteOp(CrossLaneOp, op="rocdl.ds_bpermute"):
    """Reads `src` from lane `index / 4`."""

    index = operand_def(i32)
    src = operand_def(i32)
    res = result_def(i32)
    assembly_format = (
        "$index `,` $src attr-dict `:` `(` type($index) `,` type($src) `)` `->` type($res)"
    )

    def __init__(self, index: SSAValue, src: SSAValue) -> None:
        super().__init__(operands=[index, src], result_types=[i32])


class BallotOp(CrossLaneOp, op="rocdl.ballot"):
    """The mask of the active lanes in which `pred` holds."""

    pred = operand_def(i1)
    res = result_def(ANY_TYPE)
    assembly_format = "$pred attr-dict `:` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, pred: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[pred], result_types=[type])


class ReadfirstlaneOp(CrossLaneOp, op="rocdl.readfirstlane"):
    """Reads `src` from the lowest active lane."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)
    src = operand_def(T)
    res = result_def(T)
    assembly_format = "$src attr-dict `:` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, src: SSAValue) -> None:
        super().__init__(operands=[src], result_types=[src.type])


class ReadlaneOp(CrossLaneOp, op="rocdl.readlane"):
    """Reads `src0` from lane `src1`, which all lanes must agree on."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)
    src0 = operand_def(T)
    src1 = operand_def(i32)
    res = result_def(T)
    assembly_format = (
        "$src0 `,` $src1 attr-dict `:` `(` type($src0) `,` type($src1) `)` `->` type($res)"
    )
    OVERLOADS = ("res",)

    def __init__(self, src: SSAValue, lane: SSAValue) -> None:
        super().__init__(operands=[src, lane], result_types=[src.type])


class DPPUpdateOp(CrossLaneOp, op="rocdl.update.dpp"):
    """Reads `src` from the lane that `dppCtrl` picks; a lane that is masked off keeps `old`."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)
    old = operand_def(T)
    src = operand_def(T)
    dppCtrl = immediate(i32)
    rowMask = immediate(i32)
    bankMask = immediate(i32)
    boundCtrl = immediate(i1)
    res = result_def(T)
    assembly_format = (
        "attr-dict $old `,` $src `with` $dppCtrl `,` $rowMask `,` $bankMask `,` $boundCtrl"
        " `:` type($src)"
    )
    IMMEDIATES = ("dppCtrl", "rowMask", "bankMask", "boundCtrl")
    OVERLOADS = ("res",)

    def __init__(
        self,
        old: SSAValue,
        src: SSAValue,
        *,
        control: int,
        row_mask: int = 0xF,
        bank_mask: int = 0xF,
        bound_control: bool = False,
    ) -> None:
        properties = {
            "dppCtrl": IntegerAttr(control, i32),
            "rowMask": IntegerAttr(row_mask, i32),
            "bankMask": IntegerAttr(bank_mask, i32),
            "boundCtrl": BoolAttr.from_bool(bound_control),
        }
        super().__init__(operands=[old, src], result_types=[src.type], properties=properties)


class PermlaneOp(CrossLaneOp):
    """Exchanges values between rows of lanes; `fi` lets it fetch from inactive ones."""

    fi = immediate(i1)
    boundControl = immediate(i1)
    IMMEDIATES = ("fi", "boundControl")

    def __init__(
        self,
        *operands: SSAValue,
        type: Attribute,
        fetch_inactive: bool = False,
        bound_control: bool = False,
    ) -> None:
        properties = {
            "fi": BoolAttr.from_bool(fetch_inactive),
            "boundControl": BoolAttr.from_bool(bound_control),
        }
        super().__init__(operands=operands, result_types=[type], properties=properties)


class PermlaneX16Op(PermlaneOp, op="rocdl.permlanex16", on=FROM_GFX10):
    """Reads `src0` from the other row of 16, at the lanes in the nibbles of `src1` and `src2`."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)
    SELECTOR: ClassVar = VarConstraint("SELECTOR", ANY_TYPE)
    old = operand_def(T)
    src0 = operand_def(T)
    src1 = operand_def(SELECTOR)
    src2 = operand_def(SELECTOR)
    res = result_def(T)
    assembly_format = (
        "attr-dict $old `,` $src0 `,` $src1 `,` $src2 `,` $fi `,` $boundControl"
        " `:` type($src0) `,` type($src1)"
    )
    OVERLOADS = ("res",)


class PermlaneSwapOp(PermlaneOp):
    """Swaps the odd rows of `old` with the even rows of `src`, and gives both."""

    PAIR: ClassVar = StructType([i32, i32])
    old = operand_def(i32)
    src = operand_def(i32)
    res = result_def(PAIR)
    assembly_format = (
        "attr-dict $old `,` $src `,` $fi `,` $boundControl"
        " `:` `(` type($old) `,` type($src) `)` `->` short(type($res))"
    )


class Permlane16SwapOp(PermlaneSwapOp, op="rocdl.permlane16.swap", on=f"{GFX950} {GFX1250}"): ...


class Permlane32SwapOp(PermlaneSwapOp, op="rocdl.permlane32.swap", on=GFX950): ...
